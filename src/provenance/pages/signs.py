"""What a page looks like: a wall, a sign-in form, a parked domain, a shell, or a notice that nothing is there."""

import re
from collections.abc import Iterator
from functools import lru_cache

from provenance.model.web import Response, Sign
from provenance.pages import phrases, vendors
from provenance.pages.blocks import Block
from provenance.pages.content import Content
from provenance.text import count_words
from provenance.urls import site

# Words of prose. Articles mention captchas and sales too, so wording counts only where there is little else.
NOTICE = 60
LONG_NOTICE = 250
_DOMAIN_FIRST = re.compile(r"(?:[\w-]+\.)+[a-z]{2,12}\b", re.I)
_TITLE_PARTS = re.compile(r" [|·•–—:»-]{1,2} |[|_｜]")


def read_signs(content: Content, response: Response) -> tuple[Sign, ...]:
    return tuple(dict.fromkeys(_signs(content, response)))


def _signs(content: Content, response: Response) -> Iterator[Sign]:
    own = [block for block in content.blocks if not block.boilerplate]
    stated = bool(phrases.NOT_FOUND.search(content.title)) or any(_is_missing_line(block) for block in own[:40])
    if any(map(_says_only_missing, [*_TITLE_PARTS.split(content.title), *content.headings[:3]])):
        yield Sign.HEADED_MISSING
    elif stated:
        yield Sign.SAYS_MISSING
    if any(phrases.FOR_SALE.search(name) for name in (content.title, *content.headings)):
        yield (
            Sign.PARKED if _DOMAIN_FIRST.match(content.title) and _is_about_itself(content, response) else Sign.FOR_SALE
        )
    if site(response.url) == "github.com" and any(phrases.REPOSITORY_ARCHIVED.match(b.shown) for b in content.blocks):
        yield Sign.ARCHIVED
    if _sent_to_a_seller(response, content):
        yield Sign.PARKED
    if content.prose_words < LONG_NOTICE:
        signs = _signs_of_a_notice(content, response, own)
        # Error pages carry their site's banners about cookies and old browsers.
        yield from (sign for sign in signs if not (stated and sign is Sign.WALL_WORDING))


def _is_about_itself(content: Content, response: Response) -> bool:
    return site(response.url) in content.title.lower() or content.prose_words < 2 * NOTICE


def _signs_of_a_notice(content: Content, response: Response, own: list[Block]) -> Iterator[Sign]:
    prose, words = content.prose_words, sum(block.words for block in own)
    said = "\n".join([content.title, *(block.shown for block in own if block.linked < 0.5)])[:5000]
    # A front page of nothing but teasers is not blank.
    blank = words < 3 and not content.has_media and sum(b.words for b in content.blocks if b.words > 10) < 2 * NOTICE
    missing = prose < 2 * NOTICE and phrases.NOT_FOUND.search(said) is not None

    marks = vendors.WALL_MARKS + (vendors.BLANK_WALL_MARKS if blank else ())
    if vendors.WALL_TITLE.match(content.title) or any(mark in content.markup for mark in marks):
        yield Sign.WALL
    if _is_parked(content, response, said, words):
        yield Sign.PARKED
    if phrases.FOR_SALE.search(said):
        yield Sign.FOR_SALE
    # The longer the text, the more of a wall's phrases it has to hold.
    demands = {match[0].lower() for match in phrases.WALL_WORDING.finditer(said + content.noscript * blank)}
    if len(demands) * 90 > count_words(said):
        yield Sign.WALL_WORDING
    asks = phrases.SIGN_IN_WORDING.search(said) or (content.has_password_field and not missing)
    if (response.hops and not missing and phrases.SIGN_IN_ADDRESS.search(response.url)) or (asks and prose < NOTICE):
        yield Sign.SIGN_IN
    waiting = content.has_empty_mount or phrases.LOADING.search(said)
    if missing:
        yield Sign.SAYS_MISSING
    elif content.has_script and (blank or (waiting and prose < 15 and words < 40)):
        yield Sign.SHELL
    elif (blank and not words) or (prose < NOTICE and phrases.PLACEHOLDER_WORDING.search(said)):
        yield Sign.PLACEHOLDER
    # An error page keeps the site's links; a gate has next to none, and something that opens it.
    bare = sum(block.linked > 0 for block in content.blocks) <= 2 and len(content.blocks) < 30
    if (bare and content.acts_by_itself) or phrases.GATE_WORDS.search(said):
        yield Sign.GATELIKE


def _is_missing_line(block: Block) -> bool:
    return 2 <= block.words <= 12 and block.tag not in ("pre", "li", "tr") and _says_only_missing(block.shown)


@lru_cache(maxsize=1024)
def _says_only_missing(heading: str) -> bool:
    """True of "404 – Page not found", and not of "Page not found: a history of link rot"."""
    if len(heading) > 120 or not phrases.NOT_FOUND.search(heading):
        return False
    return not phrases.NOT_FOUND_FILLER.sub("", phrases.NOT_FOUND.sub(" ", heading))


def _sent_to_a_seller(response: Response, content: Content) -> bool:
    if not response.hops or vendors.DOMAIN_SELLERS.search(first := response.hops[0].url):
        return False
    return (
        bool(vendors.DOMAIN_SELLERS.search(response.url)) and site(first) in f"{response.url} {content.title}".lower()
    )


def _is_parked(content: Content, response: Response, said: str, words: int) -> bool:
    if any(mark in content.markup for mark in vendors.PARKING_MARKS):
        return True
    if words < 10 and vendors.PARKING_SCRIPT.search(content.markup):
        return True
    if words < 10 and any(vendors.DOMAIN_SELLERS.search(frame) for frame in content.frames):
        return True
    host = site(response.url)
    domain = re.sub(r"^ww\d+\.", "", host)
    named_after_domain = _DOMAIN_FIRST.fullmatch(_TITLE_PARTS.split(content.title)[0].strip()) is not None
    if content.prose_words >= NOTICE:
        return False
    if phrases.FOR_SALE.search(said):
        return domain in said.lower() or "this domain" in said.lower() or count_words(said) < 40
    # Real sites live at ww2.* too, so the redirect needs a second sign.
    if response.hops and domain != host and domain == site(response.hops[0].url):
        return named_after_domain or words < 5 or phrases.PARKING_LINKS.search(said) is not None
    return named_after_domain and phrases.PARKING_LINKS.search(said) is not None
