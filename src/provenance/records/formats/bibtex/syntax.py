"""A BibTeX file as entries whose fields know where they stand. bibtexparser finds the blocks."""

import logging
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from provenance.records.tree import Derived, Document, Node

MAX_EXPANDED = 100_000  # characters that @strings may make of one value
# BibLaTeX's comments, and entries that are commented out. A wrapped address may begin a line with %20.
_COMMENT = re.compile(r"""(?m)(?:^|(?<=[}"],))[ \t]*%(?![0-9][0-9A-Fa-f]|[A-F][0-9A-F])[^\n]*""")
_MARK = re.compile(r'\\.|[{}"]', re.S)
_WORD = re.compile(r'[^\s#{}"=,]+')
_JOIN = re.compile(r"\s*#\s*")
_LINK_FIELD = re.compile(r"(?im)^[ \t]*(?:url|doi|eprint|howpublished)\s*=")
_OPENING = re.compile(r"\w\s*\{[^\s={}]+,")


@dataclass(frozen=True, slots=True)
class BibEntry:
    """Type and field names are in lower case. A value's span is inside its braces or quotes."""

    type: str
    key: Node
    fields: dict[str, Node]


class _Broken(Exception):
    def __init__(self, offset: int, message: str) -> None:
        self.offset, self.message = offset, message


def read_entries(document: Document, needed: Collection[str]) -> Iterator[BibEntry]:
    """A broken entry is a fault of the document. So is one in which a `needed` field is repeated or undefined."""
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # it logs what it also returns
    text = _COMMENT.sub(lambda match: " " * len(match[0]), re.sub(r"\r(?!\n)", "\n", document.text))
    strings: dict[str, str] = {}
    end = 0
    for found in parse_string(text, parse_stack=[]).blocks:
        block = getattr(found, "ignore_error_block", None) or found  # a repeated key or field
        raw = block.raw or ""
        previous_end, start = end, text.find(raw, end)
        end = start + len(raw)
        try:
            if isinstance(block, model.Entry):
                yield _entry(text, start, block, strings, needed)
            elif isinstance(block, model.String):
                position = text.index(block.value, text.index("=", start))
                strings[block.key.lower()] = _value(text, position, block.value, block.key, strings, ()).value
            elif isinstance(block, model.ParsingFailedBlock) and ("=" in raw or text[start - 1 : start] in "\n"):
                cause = getattr(block.error, "abort_reason", "").strip().rstrip(".")
                raise _Broken(start, f"is not a whole entry ({cause}); look for a missing comma, brace or quote")
            elif isinstance(block, model.ImplicitComment):
                stray = _LINK_FIELD.search(text, start, end)
                # An entry whose @ was taken away is meant to be a comment.
                if stray and not _OPENING.search(document.text, previous_end, stray.start()):
                    raise _Broken(stray.end(), "this field is outside any entry; look above it for a brace too many")
        except _Broken as broken:
            document.fault(broken.offset, broken.message)


def _entry(text: str, start: int, block: Any, strings: Mapping[str, str], needed: Collection[str]) -> BibEntry:
    fields: dict[str, Node] = {}
    position = start
    for each in block.fields:
        position = text.index(each.value, text.index("=", text.index(each.key, position) + len(each.key)) + 1)
        name = each.key.rpartition("\n")[2].strip().lower()
        value = _value(text, position, each.value, name, strings, needed)
        if fields.setdefault(name, value).value != value.value and name in needed:
            raise _Broken(position, f"{block.key} has `{name}` twice")
        position += len(each.value)
    return BibEntry(block.entry_type.lower(), Node(block.key, start, start, None), fields)


def _value(text: str, start: int, raw: str, name: str, strings: Mapping[str, str], needed: Collection[str]) -> Node:
    pieces, position, size = [], 0, 0
    while position < len(raw):
        word = _WORD.match(raw, position)
        end = word.end() if word else _closing(raw, position)
        if word and not word[0][0].isdigit() and word[0].lower() not in strings and name in needed:
            raise _Broken(start, f"`{name}` is neither in braces nor a @string that is defined above")
        pieces.append(strings.get(word[0].lower(), word[0]) if word else raw[position + 1 : end - 1])
        if (size := size + len(pieces[-1])) > max(MAX_EXPANDED, len(raw)):
            raise _Broken(start, f"`{name}` expands past the limit of {MAX_EXPANDED:,} characters")
        joined = _JOIN.match(raw, end)
        if not joined and end < len(raw):
            # bibtexparser takes the next field for a part of this one, and so would lose it in silence.
            raise _Broken(start + end, f"a comma is missing after `{name}`")
        position = joined.end() if joined else end
    if len(pieces) == 1 and raw[0] in '{"':
        return Node(pieces[0], start + 1, start + len(raw) - 1, raw[0])
    return Derived("".join(pieces), start, f"`{name}` is made of @strings or has no braces")


def _closing(raw: str, start: int) -> int:
    """Just past the brace or quote that closes the one at `start`."""
    depth = 0
    for mark in _MARK.finditer(raw, start + 1):
        if mark[0] == ("}" if raw[start] == "{" else '"') and not depth:
            return mark.end()
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
    return len(raw)
