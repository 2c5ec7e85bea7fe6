"""What a page looks like: a wall, a sign-in form, a parked domain, a shell, or a notice that nothing is there."""

import re
from collections.abc import Iterator
from functools import lru_cache

from provenance.model.addresses import site
from provenance.model.web import Reply, Sign
from provenance.model.words import count_words
from provenance.pages import vendors, wording
from provenance.pages.content import Content

# Words of prose. Articles mention captchas and sales too, so wording counts only where there is little else.
NOTICE = 60
LONG_NOTICE = 250
_TITLE_PARTS = re.compile(r" [|·•–—:»-]{1,2} |[|_｜]")


def read_signs(content: Content, reply: Reply) -> tuple[Sign, ...]:
    return tuple(dict.fromkeys(_signs(content, reply)))


def _signs(content: Content, reply: Reply) -> Iterator[Sign]:
    names = [*_TITLE_PARTS.split(content.title), *content.headings[:3]]
    if any(_says_only_missing(name) for name in names):
        yield Sign.HEADED_MISSING
    if site(reply.url) == "github.com" and any(wording.REPOSITORY_ARCHIVED.match(b.shown) for b in content.blocks):
        yield Sign.ARCHIVED
    if _sent_to_a_seller(reply, content):
        yield Sign.PARKED
    prose = content.prose_words
    if prose >= LONG_NOTICE:
        return
    own = [block for block in content.blocks if not block.furniture]
    said = "\n".join([content.title, *(block.shown for block in own if block.linked < 0.5)])[:5000]
    words = sum(block.words for block in own)
    blank = words < 3 and not content.has_media

    marks = vendors.WALL_MARKS + (vendors.BLANK_WALL_MARKS if blank else ())
    if vendors.WALL_TITLE.match(content.title) or any(mark in content.markup for mark in marks):
        yield Sign.WALL
    if _is_parked(content, reply, said, words):
        yield Sign.PARKED
    if wording.WALL_WORDING.search(said) or (blank and wording.WALL_WORDING.search(content.noscript)):
        yield Sign.WALL_WORDING
    sent_to_sign_in = reply.hops and wording.SIGN_IN_ADDRESS.search(reply.url)
    if sent_to_sign_in or (prose < NOTICE and words < 200 and _asks_to_sign_in(content, said)):
        yield Sign.SIGN_IN
    if prose < 2 * NOTICE and wording.NOT_FOUND.search(said):
        yield Sign.SAYS_MISSING
    if prose < NOTICE and wording.PLACEHOLDER_WORDING.search(said):
        yield Sign.PLACEHOLDER
    waiting = content.has_empty_mount or wording.LOADING.search(said)
    if content.has_script and (blank or (waiting and prose < 15 and words < 40)):
        yield Sign.SHELL
    elif blank and not content.title:
        yield Sign.PLACEHOLDER
    if content.acts_by_itself and sum(block.linked > 0 for block in content.blocks) <= 2:
        yield Sign.BARE_AND_SCRIPTED


@lru_cache(maxsize=1024)
def _says_only_missing(heading: str) -> bool:
    """True of "404 – Page not found", and not of "Page not found: a history of link rot"."""
    if len(heading) > 120 or not wording.NOT_FOUND.search(heading):
        return False
    return not wording.NOT_FOUND_FILLER.sub("", wording.NOT_FOUND.sub(" ", heading))


def _asks_to_sign_in(content: Content, said: str) -> bool:
    return content.has_password_field or wording.SIGN_IN_WORDING.search(said) is not None


def _sent_to_a_seller(reply: Reply, content: Content) -> bool:
    if not reply.hops or vendors.DOMAIN_SELLERS.search(first := reply.hops[0].url):
        return False
    return bool(vendors.DOMAIN_SELLERS.search(reply.url)) and site(first) in f"{reply.url} {content.title}".lower()


def _is_parked(content: Content, reply: Reply, said: str, words: int) -> bool:
    if any(mark in content.markup for mark in vendors.PARKING_MARKS):
        return True
    if words < 10 and vendors.PARKING_SCRIPT.search(content.markup):
        return True
    if words < 10 and any(vendors.DOMAIN_SELLERS.search(frame) for frame in content.frames):
        return True
    host = site(reply.url)
    domain = re.sub(r"^ww\d+\.", "", host)
    named_after_domain = content.title.lower().removeprefix("www.") in (host, domain)
    if wording.FOR_SALE.search(said):
        about_itself = domain in said.lower() or "this domain" in said.lower()
        return about_itself or count_words(said) < 25
    if content.prose_words >= NOTICE:
        return False
    # Real sites live at ww2.* too, so the redirect needs a second sign.
    if reply.hops and domain != host and domain == site(reply.hops[0].url):
        return named_after_domain or words < 5 or wording.PARKING_LINKS.search(said) is not None
    return named_after_domain and wording.PARKING_LINKS.search(said) is not None
