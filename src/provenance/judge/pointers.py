"""What a citation points at within a page: its quotes, and the section that its fragment names."""

import re
from urllib.parse import unquote

from provenance.model.records import Citation, CitedUrl, Decisions
from provenance.model.web import Page
from provenance.text.quotes import DIRECTIVE, Quote, quotes_in_address
from provenance.text.urls import split
from provenance.text.volatile import strip_volatile
from provenance.text.words import checksum, short_hash

# A route or a setting that a script reads, a place that browsers and forges supply, line numbers, and the long number
# of a comment, which is often loaded later.
_LINES = r"(?:l|lines?-?)\d[\dlc:,-]*|\d+-\d+"
_NAMES_NO_ELEMENT = re.compile(rf"^[/!?]|=|^(?:top|readme|[\w-]+-ov-file|{_LINES})$|\d{{7}}$", re.I)
_FORGE_PREFIX = "user-content-"  # GitHub and GitLab put it before a document's ids, and their script leaves it out


def quotes_of(citation: Citation, decisions: Decisions) -> tuple[Quote, ...]:
    pinned = (*citation.quotes, *decisions.quoted.get(citation.address, ()))
    return tuple(dict.fromkeys([*quotes_in_address(citation.url), *map(Quote, pinned)]))


def anchor_of(citation: Citation) -> str | None:
    """The cited fragment, if it should be some element's id."""
    anchor = split(citation.url).fragment.partition(DIRECTIVE)[0]
    return anchor if anchor and not _NAMES_NO_ELEMENT.search(unquote(anchor)) else None


def ids_for(anchor: str) -> list[str]:
    """The ids at which a browser would stop."""
    name = unquote(anchor)
    return [anchor, name, _FORGE_PREFIX + name, _FORGE_PREFIX + name.lower(), name.removeprefix(_FORGE_PREFIX)]


def as_anchor(element_id: str) -> str:
    return element_id.removeprefix(_FORGE_PREFIX)


def lacks_anchor(page: Page, anchor: str) -> bool:
    """Where headings have no ids, a script may add them, so nothing can be said."""
    return bool(page.anchors) and not any(checksum(name) in page.anchors for name in ids_for(anchor))


def pointers_id(cited: CitedUrl, decisions: Decisions) -> str:
    """A name for all that is pointed at in a page. Empty if nothing is."""
    pointers = {*_anchors(cited), *map(repr, _quotes(cited, decisions))}
    return short_hash(*sorted(pointers)) if pointers else ""


def quotes_a_date_or_count(cited: CitedUrl, decisions: Decisions) -> bool:
    """Readings leave such numbers out, so only the page itself can show whether the quote is still there."""
    quotes = map(str, _quotes(cited, decisions))
    return any(strip_volatile(quote) != strip_volatile(quote, is_data=True) for quote in quotes)


def pointed_at(cited: CitedUrl, page: Page, decisions: Decisions) -> tuple[object, ...]:
    """What else makes a text new for these citations: a quote may stand in a part that is not watched."""
    missing = [lacks_anchor(page, anchor) for anchor in _anchors(cited)]
    return page.other_text if _quotes(cited, decisions) else b"", *missing


def _quotes(cited: CitedUrl, decisions: Decisions) -> list[Quote]:
    return [quote for citation in cited.citations for quote in quotes_of(citation, decisions)]


def _anchors(cited: CitedUrl) -> list[str]:
    return [anchor for citation in cited.citations if (anchor := anchor_of(citation))]
