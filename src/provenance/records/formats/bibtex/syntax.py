"""A BibTeX file as entries whose fields know where they stand. bibtexparser finds the blocks."""

import logging
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from provenance.records.tree import Derived, Document, Node, Span

MAX_EXPANDED = 100_000  # characters that @strings may make of one value
# BibLaTeX's comments, and entries that are commented out. A wrapped address may begin a line with %20.
_COMMENT = re.compile(r"""(?m)(?:^|(?<=[}"],))[ \t]*%(?![0-9][0-9A-Fa-f]|[A-F][0-9A-F])[^\n]*""")
_MARK = re.compile(r'\\.|[{}"]', re.S)
_WORD = re.compile(r'[^\s#{}"=,]+')
_JOIN = re.compile(r"\s*#\s*")
_LINK_FIELD = re.compile(r"(?im)(?:^|,)[ \t]*(?:url|doi|eprint|howpublished|note|addendum)[ \t]*=")
_FIELD = re.compile(r"""=\s*[{"]""")
_NAME = re.compile(r"[\w:.+/-]+")
_OPENING = re.compile(r"\w\s*\{[^\s={}]+,")
_HEAD = re.compile(r"(?m)^[ \t]*@\s*([\w-]+)\s*(?=[{(])")
# bibtexparser knows no hyphen in a type, and takes @commentary for a @comment.
_MISREAD_TYPE = re.compile(r"(?:comment|string|preamble).|\w*-", re.I)
_NEXT_HEAD = re.compile(r"(?<=.)@\w*[ \t]*\Z", re.S)
_ENTRY_START = re.compile(r"(?m)^(?=[ \t]*@)")
_ENDS_QUOTED = re.compile(r'(=\s*"[^"\n]*)\\(?="\s*[,})])')
_BACKSLASH = "\ufdd0"  # a noncharacter, which stands in for a backslash that escapes nothing


@dataclass(frozen=True, slots=True)
class BibEntry:
    """Type and field names are in lower case. A value's span is inside its braces or quotes."""

    type: str
    key: Node
    fields: list[tuple[str, Node]]
    written: Node  # the same as a mapping, which has the first of a repeated field

    def values_of(self, name: str) -> list[Node]:
        return [value for field, value in self.fields if field == name]


class _Broken(Exception):
    def __init__(self, offset: int, message: str) -> None:
        self.offset, self.message = offset, message


def read_entries(document: Document, needed: Collection[str], with_links: Collection[str]) -> Iterator[BibEntry]:
    """A broken entry is a fault of the document. So is one in which a `needed` field is repeated or undefined.

    Comments, @strings and all fields but those `with_links` are left out on purpose.
    """
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # it logs what it also returns
    text = re.sub(r"\r(?!\n)", "\n", document.text)
    document.left_out += map(re.Match.span, _COMMENT.finditer(text))
    text = _HEAD.sub(_plain_head, _COMMENT.sub(lambda match: " " * len(match[0]), text))
    text = "".join(map(_hide_final_backslashes, _ENTRY_START.split(text)))
    strings: dict[str, str] = {}
    end = 0
    for found in parse_string(text, parse_stack=[]).blocks:
        block = getattr(found, "ignore_error_block", None) or found  # a repeated key or field
        raw = block.raw or ""
        if isinstance(block, model.ParsingFailedBlock):
            raw = _NEXT_HEAD.sub("", raw)  # one that is cut off takes in the start of the next
        previous_end, start = end, text.find(raw, end)
        end = start + len(raw)
        try:
            if isinstance(block, model.Entry):
                entry = _entry(text, start, block, strings, needed)
                document.left_out += _other_fields(entry, with_links)
                yield entry
            elif isinstance(block, model.ParsingFailedBlock):
                if "=" in raw or text[start - 1 : start] in "\n":
                    cause = getattr(block.error, "abort_reason", "").strip().rstrip(".")
                    raise _Broken(start, f"is not a whole entry ({cause}); look for a missing comma, brace or quote")
            elif not isinstance(block, model.ImplicitComment) or _is_comment(document, text, previous_end, end):
                document.left_out.append((start, end))
            if isinstance(block, model.String):
                position = text.index(block.value, text.index("=", start))
                strings[block.key.lower()] = _value(text, position, block.value, block.key, strings, ()).value
        except _Broken as broken:
            document.fault(broken.offset, broken.message)


def _plain_head(head: re.Match[str]) -> str:
    """The start of an entry as bibtexparser needs it, at the same length. BibTeX allows any space round the type."""
    kind = "x" if _MISREAD_TYPE.match(head[1]) else head[1]
    return f"{head[0].partition('@')[0]}@{kind}".ljust(len(head[0]))


def _hide_final_backslashes(entry: str) -> str:
    r"""BibTeX ends `{D:\papers\}` at its brace, and bibtexparser does not.

    An entry that is whole without its escaped braces is left alone, since people also write a lone `\{`.
    """
    if entry.count("{") - entry.count("\\{") > entry.count("}") - entry.count("\\}"):
        entry = re.sub(r"\\(?=[{}])", _BACKSLASH, entry)
    return _ENDS_QUOTED.sub(rf"\1{_BACKSLASH}", entry)


def _is_comment(document: Document, text: str, start: int, end: int) -> bool:
    """Whether the text between entries is meant as one. A link's field that has fallen out of its entry is a fault."""
    stray = _LINK_FIELD.search(text, start, end)
    field = stray or _FIELD.search(text, start, end)
    if field is None:
        return True
    # An entry whose @ was taken away is meant to be a comment.
    if _OPENING.search(document.text, start, field.end()) and "@" not in text[start : field.start()]:
        return True
    if stray:
        raise _Broken(stray.end(), "this field is outside any entry; look above it for a brace too many")
    return False


def _other_fields(entry: BibEntry, with_links: Collection[str]) -> Iterator[Span]:
    """A name with a space in it is a slip, and no field of the user's own. A piece of a joined value is no address."""
    for name, value in entry.fields:
        if (name not in with_links and _NAME.fullmatch(name)) or isinstance(value, Derived):
            yield value.start, value.end


def _entry(text: str, start: int, block: Any, strings: Mapping[str, str], needed: Collection[str]) -> BibEntry:
    fields: list[tuple[str, Node]] = []
    first: dict[str, Node] = {}
    position = text.find(",", start) if block.fields else start
    for field in block.fields:
        name_end = text.index(field.key, position) + len(field.key)
        position = text.index(field.value, text.index("=", name_end) + 1)
        spelled = field.key.rpartition("\n")[2].strip()
        name = spelled.lower()
        value = _value(text, position, field.value, name, strings, needed)
        value.key = Node(spelled, name_end - len(spelled), name_end, None)
        if first.setdefault(name, value).value != value.value and name in needed:
            raise _Broken(position, f"{block.key} has `{name}` twice")
        fields.append((name, value))
        position += len(field.value)
    key = Node(block.key, start, start, None)
    return BibEntry(block.entry_type.lower(), key, fields, Node(first, start, position, None))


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
    value = "".join(pieces).replace(_BACKSLASH, "\\")
    if len(pieces) == 1 and raw[0] in '{"':
        return Node(value, start + 1, start + len(raw) - 1, raw[0])
    return Derived(value, start, f"`{name}` is made of @strings or has no braces", start + len(raw))


def _closing(raw: str, start: int) -> int:
    """Just past the brace or quote that closes the one at `start`."""
    depth = 0
    for mark in _MARK.finditer(raw, start + 1):
        if mark[0] == ("}" if raw[start] == "{" else '"') and not depth:
            return mark.end()
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
    return len(raw)
