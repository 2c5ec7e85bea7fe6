"""Addresses that stand in running text, with no markup round them."""

import re
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any

from provenance.records.documents.placeholders import TEMPLATE
from provenance.records.tree import Span
from provenance.text.words import UNSPACED

# What ends an address, or comes right before one, in scripts that are written without spaces.
_LIKE_A_SPACE = re.compile(f"[，。；：！？、（）【】《》「」“”]|[{UNSPACED}](?=https?://)")
# The linkifier stops at template syntax, and what comes before it is no address that anybody meant.
_TEMPLATE_TO_THE_END = re.compile(rf"[.:?=&$_-]{{0,3}}(?:{TEMPLATE})(?:{TEMPLATE}|[\w/.:?=&#$%~+-]){{0,500}}(?<![.:?])")
_LINKIFYING = threading.Lock()  # the linkifier keeps its place in a text, so threads take turns


def bare_addresses(text: str, start: int, end: int) -> Iterator[Span]:
    """Those in one stretch of a text, which begin with a scheme or `www.`. Template syntax may carry one past it."""
    stretch = text[start:end]
    if "://" not in stretch and "www." not in stretch:
        return
    with _LINKIFYING:
        matches = _linkifier().match(_LIKE_A_SPACE.sub(" ", stretch))
    done = start
    for match in matches or ():
        first = start + match.index
        if first >= done and (match.schema or match.raw.startswith("www.")):
            last = first + len(match.raw.rstrip("_\\"))
            template = _TEMPLATE_TO_THE_END.match(text, last)
            done = template.end() if template else last
            yield first, done


@cache
def _linkifier() -> Any:
    from linkify_it import LinkifyIt

    return LinkifyIt({"//": None, "mailto:": None}, {"fuzzy_email": False, "fuzzy_link": True, "fuzzy_ip": False})
