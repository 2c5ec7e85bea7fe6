"""What a page says of the work that it shows: that there is one, and that it has been taken back."""

import json
import re
from collections.abc import Iterator

from provenance.pages.blocks import HEADINGS
from provenance.pages.content import Content
from provenance.text.marks import Mark, mark_in_banner, mark_in_title

_KIND_OF_WORK = re.compile(
    r"(?:books?|video|music)(?:\.\w+)?|audiobook|movie|tv\w+|music\w+|video(?:game|object)|\w*episode|\w*artwork"
    r"|painting|play|shortstory|creativework|thesis|dataset|\w*article|blogposting",
    re.I,
)
_ABOUT_RETRACTING = re.compile(r"retract|withdraw", re.I)
_OTHER_WORKS = re.compile(r"references|bibliography|cited by|(?:related|similar|recommended|citing) \w+", re.I)


def describes_a_work(content: Content) -> bool:
    """In a paper's metadata, Open Graph or JSON-LD. Templates give every page Open Graph's "article"."""
    kinds = [content.meta.get("og:type", "").replace("article", ""), *_linked_types(content)]
    return content.is_of_a_paper or any(map(_KIND_OF_WORK.fullmatch, kinds))


def taken_back(content: Content) -> Mark | None:
    """By a mark in its title, or by a banner. A notice or a report quotes such banners about other papers."""
    titles = [content.meta.get("citation_title", ""), content.title, *content.headings[:1]]
    if marked := next(filter(None, map(mark_in_title, titles)), None):
        return marked
    if _ABOUT_RETRACTING.search(titles[0] or titles[-1]):
        return None
    lists_others = False
    for block in content.blocks:
        if block.tag in HEADINGS:
            lists_others = _OTHER_WORKS.fullmatch(block.shown) is not None
        if not block.boilerplate and not lists_others and (mark := mark_in_banner(block.shown)):
            return mark
        if block.is_paragraph and not content.is_of_a_paper:
            break  # on other pages a banner stands above the text
    return None


def _linked_types(content: Content) -> Iterator[str]:
    """Of the outermost items only, since an error page may list other works."""
    for script in content.linked_data:
        try:
            data = json.loads(script)
        except (ValueError, RecursionError):
            continue
        for item in _as_list(data.get("@graph", data) if isinstance(data, dict) else data):
            if isinstance(item, dict):
                yield from (kind[:50] for kind in _as_list(item.get("@type")) if isinstance(kind, str))


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
