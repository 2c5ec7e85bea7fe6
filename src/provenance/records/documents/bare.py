"""Addresses that stand in running text, with no markup round them."""

import re
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any

from provenance.records.documents.placeholders import NAME, TEMPLATE
from provenance.records.tree import Span
from provenance.text.words import UNSPACED

# What ends an address, or comes right before one: punctuation that the linkifier would take in, such as the `","`
# between two cells, and a letter of a script that is written without spaces.
_LIKE_A_SPACE = re.compile(f'[，。；：！？、（）【】《》「」“”«»—…\u200b]|"(?=,)|[{UNSPACED}](?=https?://)')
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
    ends = {start + first: start + last for first, last in _linkified(stretch)}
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
    for word in _WORD.finditer(_LIKE_A_SPACE.sub(" ", stretch)):
        if len(word[0]) > _LONGEST_WORD:
            continue
        with _LINKIFYING:
            matches = _linkifier(needs_scheme="www." not in word[0]).match(word[0])
        for match in matches or ():
            if match.schema or match.raw.startswith("www."):
                first = word.start() + match.index
                yield first, first + len(match.raw.rstrip("_\\:*"))


@cache
def _linkifier(*, needs_scheme: bool) -> Any:
    from linkify_it import LinkifyIt

    options = {"fuzzy_email": False, "fuzzy_link": not needs_scheme, "fuzzy_ip": False}
    return LinkifyIt({"//": None, "mailto:": None}, options)
