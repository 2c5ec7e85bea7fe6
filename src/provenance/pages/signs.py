"""What a page looks like: a wall, a sign-in form, a parked domain, a shell, or a notice that nothing is there."""

import re
from collections.abc import Iterator
from functools import cached_property

from provenance.model.web import Response, Sign
from provenance.pages import notices, phrases, vendors, works
from provenance.pages.blocks import HEADINGS
from provenance.pages.content import LONG_NOTICE, NOTICE, Content
from provenance.pages.forwarding import is_forwarding_stub
from provenance.pages.layout import MOSTLY_LINKS
from provenance.text.urls import site
from provenance.text.words import count_words

WORDS_A_WALL_PHRASE = 90  # the longer the text, the more of a wall's phrases it has to hold
_DOMAIN = re.compile(r"(?:[\w-]+\.)+[a-z]{2,12}\b", re.I)
_TITLE_PARTS = re.compile(r" [|·•–—:»-]{1,2} |[|_｜]")
_COMMENT = re.compile(r"<!--.{0,1000}?-->", re.S)


def read_signs(content: Content, response: Response) -> tuple[Sign, ...]:
    page = _Page(content, response)
    signs = [*page.missing(), *page.removed(), *page.for_sale(), *page.of_known_sites()]
    # Articles mention captchas and sales too, so most wording counts only where there is little else.
    if content.prose_words < LONG_NOTICE:
        signs += [*page.walls(), *page.stand_ins()]
    return tuple(dict.fromkeys(signs))


class _Page:
    def __init__(self, content: Content, response: Response) -> None:
        self.content = content
        self.response = response
        self.own = [block for block in content.blocks if not block.boilerplate]
        self.prose = content.prose_words
        self.names = [*_TITLE_PARTS.split(content.title), *content.headings[:3]]

    @cached_property
    def words(self) -> int:
        return sum(block.words for block in self.own)

    @cached_property
    def said(self) -> str:
        return "\n".join([self.content.title, *(b.shown for b in self.own if b.linked < MOSTLY_LINKS)])[:5000]

    @cached_property
    def is_blank(self) -> bool:
        teasers = sum(block.words for block in self.content.blocks if block.words > 10)
        return self.words < 3 and not self.content.has_media and teasers < 2 * NOTICE

    @cached_property
    def states_missing(self) -> bool:
        """In its title, or in a line that says nothing else."""
        lines = (b.shown for b in self.own[:40] if 2 <= b.words <= 12 and b.tag not in ("pre", "li", "tr"))
        return bool(notices.NOT_FOUND.search(self.content.title)) or any(map(notices.says_only_missing, lines))

    @cached_property
    def mentions_missing(self) -> bool:
        return self.prose < 2 * NOTICE and notices.NOT_FOUND.search(self.said) is not None

    @cached_property
    def is_shell(self) -> bool:
        content = self.content
        is_waiting = (
            (content.has_empty_mount or phrases.LOADING.search(self.said)) and self.prose < 15 and self.words < 40
        )
        return content.has_script and bool(self.is_blank or is_waiting)

    def missing(self) -> Iterator[Sign]:
        if name := next(filter(notices.says_only_missing, self.names), None):
            yield Sign.HEADED_MISSING
            lines = [block.shown for block in self.own[:40] if block.tag not in HEADINGS]
            if works.describes_a_work(self.content):
                yield Sign.DESCRIBES_A_WORK
                lines = [line.replace(name, "") for line in lines]  # its blurb may name it
            if any(map(notices.NOT_FOUND.search, lines)):
                yield Sign.SAYS_MISSING
        elif self.states_missing or self.mentions_missing:
            yield Sign.SAYS_MISSING

    def removed(self) -> Iterator[Sign]:
        if self.content.kind == "html" and (mark := works.taken_back(self.content)):
            yield Sign(mark)
        if any(map(notices.ABOUT_A_REMOVAL.search, self.content.headings[:1] or self.names)):
            yield Sign.HEADED_AS_NOTICE
        if self.prose < 2 * NOTICE:
            text = self.said
        else:  # a tombstone may repeat a whole abstract, below a heading that gives it away
            text = "\n".join(name for name in self.names if count_words(name) <= 8 and self.prose < LONG_NOTICE)
        if notices.REMOVED.search(text):
            yield Sign.SAYS_REMOVED

    def of_known_sites(self) -> Iterator[Sign]:
        url = self.response.url
        if site(url) == "github.com" and any(phrases.REPOSITORY_ARCHIVED.match(b.shown) for b in self.content.blocks):
            yield Sign.ARCHIVED
        if self.response.hops and vendors.DELETED_DOI.search(url):
            yield Sign.DELETED_DOI

    def for_sale(self) -> Iterator[Sign]:
        content = self.content
        if any(phrases.FOR_SALE.search(name) for name in (content.title, *content.headings)):
            is_about_itself = site(self.response.url) in content.title.lower() or self.prose < 2 * NOTICE
            # A blog that is named after its domain has that name above each post, and after each post's title.
            heading = set(content.headings[:1]).difference(_TITLE_PARTS.split(content.title)[1:])
            is_headed_by_domain = self.prose < 2 * NOTICE and site(self.response.url) in heading
            yield (
                Sign.PARKED
                if (_DOMAIN.match(content.title) and is_about_itself) or is_headed_by_domain
                else Sign.FOR_SALE
            )
        if self._was_sent_to_a_seller():
            yield Sign.PARKED
        if self.prose < LONG_NOTICE:
            if self._has_parking_marks() or self._reads_as_parked():
                yield Sign.PARKED
            if phrases.FOR_SALE.search(self.said):
                yield Sign.FOR_SALE

    def walls(self) -> Iterator[Sign]:
        content, response = self.content, self.response
        marks = vendors.WALL_MARKS + (vendors.BLANK_WALL_MARKS if self.is_blank else ())
        if vendors.WALL_TITLE.match(content.title) or any(mark in content.markup for mark in marks):
            yield Sign.WALL
        text = self.said + (content.noscript if self.is_blank else "")
        demands = {match[0].lower() for match in phrases.WALL_WORDING.finditer(text)}
        if response.ok and self.is_shell:
            demands = {d for d in demands if phrases.SCREENS_VISITORS.search(d) or not phrases.NEEDS_SCRIPTS.search(d)}
        # Error pages carry their site's banners about cookies and old browsers.
        if len(demands) * WORDS_A_WALL_PHRASE > count_words(self.said) and not self.states_missing:
            yield Sign.WALL_WORDING
        if not response.ok and phrases.FOR_ROBOTS.search(" ".join([text, *_COMMENT.findall(content.markup)[:20]])):
            yield Sign.FOR_ROBOTS
        asks = phrases.SIGN_IN_WORDING.search(self.said) or (content.has_password_field and not self.mentions_missing)
        sent_to_sign_in = response.hops and not self.mentions_missing and phrases.SIGN_IN_ADDRESS.search(response.url)
        if sent_to_sign_in or (asks and self.prose < NOTICE):
            yield Sign.SIGN_IN
        # An error page keeps the site's links; a gate has next to none, and something that opens it.
        is_bare = sum(block.linked > 0 for block in content.blocks) <= 2 and len(content.blocks) < 30
        if (is_bare and content.acts_by_itself) or phrases.GATE_WORDS.search(self.said):
            yield Sign.GATELIKE

    def stand_ins(self) -> Iterator[Sign]:
        """Pages that hold nothing yet."""
        content = self.content
        if self.mentions_missing:
            return
        if is_forwarding_stub(content):
            yield Sign.FORWARDS
        if self.is_shell:
            yield Sign.SHELL
        elif (self.is_blank and not self.words) or (
            self.prose < NOTICE and phrases.PLACEHOLDER_WORDING.search(self.said)
        ):
            yield Sign.PLACEHOLDER

    def _was_sent_to_a_seller(self) -> bool:
        hops, url = self.response.hops, self.response.url
        if not hops or vendors.DOMAIN_SELLERS.search(hops[0].url) or not vendors.DOMAIN_SELLERS.search(url):
            return False
        return site(hops[0].url) in f"{url} {self.content.title}".lower()

    def _has_parking_marks(self) -> bool:
        content = self.content
        if any(mark in content.markup for mark in vendors.PARKING_MARKS):
            return True
        leads_to_a_seller = any(map(vendors.DOMAIN_SELLERS.search, content.frames))
        return self.words < 10 and (leads_to_a_seller or vendors.PARKING_SCRIPT.search(content.markup) is not None)

    def _reads_as_parked(self) -> bool:
        if self.prose >= NOTICE or self.content.own_words >= LONG_NOTICE:
            return False
        said, hops = self.said, self.response.hops
        host = site(self.response.url)
        domain = re.sub(r"^ww\d+\.", "", host)
        if phrases.FOR_SALE.search(said):
            return domain in said.lower() or "this domain" in said.lower() or count_words(said) < 40
        named_after_domain = _DOMAIN.fullmatch(self.names[0].strip()) is not None
        has_parking_links = phrases.PARKING_LINKS.search(said) is not None
        # Real sites live at ww2.* too, so that redirect needs a second sign.
        if hops and domain != host and domain == site(hops[0].url):
            return named_after_domain or has_parking_links or self.words < 5
        return named_after_domain and has_parking_links
