"""Addresses that stand in running text, with no markup round them."""

import re
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any

from provenance.records.documents.placeholders import NAME, TEMPLATE
from provenance.records.tree import Span
from provenance.text.words import UNSPACED

# What ends an address, or comes right before one, and which the linkifier would take in.
_LIKE_A_SPACE = re.compile(
    r"[，。；：！？、（）【】《》「」“”‘«»—…\u200b]"
    r"|’(?=s?(?!\w))"  # a closing quote or a possessive, but not that in Moore’s_law
    r'|"(?=,)'  # between two cells
    r"|&(?:nb|en|em|thin)sp;|&(?:gt|quot);(?!\w)"  # some DOIs have `>` within them
    r"|(?<![\w/])_++(?=https?://)"  # emphasis
    rf"|[,;|{UNSPACED}](?=https?://)"  # a list, or a script, that is written without spaces
)
_PUNCTUATION = ".,;:!?*\\"
_OPENS_EMPHASIS = re.compile(r"(?<![\w/\\-])_")
# The linkifier is slow, so it is given only the words that may hold an address.
_WORD = re.compile(r"(?<!\S)\S*?(?:://|www\.)\S*")
# Its time is quadratic in a word's length. Servers need not take an address that is longer than this (RFC 9110).
_LONGEST_WORD = 8000
# It stops at template syntax, and what comes before that is no address that anybody meant.
_START = re.compile(r"(?<![a-z0-9])(?:https?://|(?<![./@-])www\.)", re.I)
_PLAIN = r"[\w/.:?=#$%~+@,;-]|\\_|\\?&(?!lt;)|\(\w*\)"
_BLANK = rf"{TEMPLATE}|(?:\\<|&lt;){NAME}(?:\\?>|&gt;)"  # Markdown and HTML escape the brackets
_TEMPLATED = re.compile(rf"(?:{_PLAIN}){{1,500}}+({_BLANK})(?:{_BLANK}|{_PLAIN}){{0,500}}(?:(?<![.:?,;])|(?<=&gt;))")
_LINKIFYING = threading.Lock()  # the linkifier builds its patterns as it goes, so threads take turns


def bare_addresses(text: str, start: int, end: int) -> list[Span]:
    """Those in one stretch of a text, which begin with a scheme or `www.`. Template syntax may carry one past it."""
    stretch = text[start:end]
    if "://" not in stretch and "www." not in stretch:
        return []
    ends = {start + first: _end(text, start + first, start + last) for first, last in _linkified(stretch)}
    done = start
    for begun in _START.finditer(text, start, end):
        if begun.start() >= done and (whole := _TEMPLATED.match(text, begun.start())) and whole.start(1) <= end:
            ends[whole.start()] = done = whole.end()
    spans: list[Span] = []
    for first, last in sorted(ends.items()):
        if not spans or first >= spans[-1][1]:
            spans.append((first, last))
    return spans


def _linkified(stretch: str) -> Iterator[Span]:
    for word in _WORD.finditer(_LIKE_A_SPACE.sub(lambda gap: " " * len(gap[0]), stretch)):
        if len(word[0]) > _LONGEST_WORD:
            continue
        with _LINKIFYING:
            matches = _linkifier(needs_scheme="www." not in word[0]).match(word[0])
        for match in matches or ():
            if match.schema or match.raw.startswith("www."):
                yield word.start() + match.index, word.start() + match.last_index


def _end(text: str, first: int, last: int) -> int:
    """The linkifier keeps the full stop in "(see ….)". An underscore may end a user's name, or else an emphasis."""
    address = text[first:last].rstrip(_PUNCTUATION)
    if address.endswith("_") and _OPENS_EMPHASIS.search(text, max(0, first - 500), first):
        address = address.rstrip(f"_{_PUNCTUATION}")
    return first + len(address)


@cache
def _linkifier(*, needs_scheme: bool) -> Any:
    from linkify_it import LinkifyIt

    options = {"fuzzy_email": False, "fuzzy_link": not needs_scheme, "fuzzy_ip": False}
    return LinkifyIt({"//": None, "mailto:": None}, options)
