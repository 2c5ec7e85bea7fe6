"""Jupyter notebooks: the Markdown cells, each by itself."""

import json
import re
from array import array
from contextlib import suppress
from dataclasses import replace

from provenance.files.textfile import MAX_BYTES, Unreadable
from provenance.model.report import Step
from provenance.records.documents.links import document_citing
from provenance.records.formats import markdown
from provenance.records.formats.markdown.reader import MarkdownLinks
from provenance.records.interface import Format, ReadOptions, Splice
from provenance.records.tree import Document, Node, Span

_DECODER = json.JSONDecoder(strict=False, parse_int=str)
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"', re.S)
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")  # each spells one character
_ENDS_AN_ADDRESS = re.compile(r"\\[nrt]")  # or the note on an unread one would show the next line with it
_PASTED_IMAGE = re.compile(r";base64,[\w+/=]+")


def parse(text: str, name: str, options: ReadOptions) -> Document:
    """Where the JSON is broken, the cells before the break are read, and the addresses after it are named as unread."""
    notebook = _Notebook(text)
    with suppress(ValueError, RecursionError):
        notebook.walk(_next_value(text, 0))
        notebook.read_to = len(text)
    citations: list[Node] = []
    left_out, done, size = [], 0, 0
    for start, end, is_first in notebook.sources:
        size += len(_PASTED_IMAGE.sub("", text[start:end]))
        if size > MAX_BYTES:
            raise Unreadable(f"has more Markdown than the limit of {MAX_BYTES >> 20} MB")
        cell = _Cell(text, start, end, is_first=is_first)
        citations += cell.links.citations(cell.in_file)
        left_out += [(done, start), *((cell.in_file(first), cell.in_file(last)) for first, last in cell.links.left_out)]
        left_out += map(re.Match.span, _ENDS_AN_ADDRESS.finditer(text, start, end))
        done = end
    return document_citing(text, name, citations, [*left_out, (done, notebook.read_to)])


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    splices = markdown.edit(document, event, step)
    return [replace(splice, text=json.dumps(splice.text, ensure_ascii=False)[1:-1]) for splice in splices]


class _Notebook:
    """Finds where the Markdown stands. Outputs and code are skipped by the JSON decoder, at the speed of C."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.sources: list[tuple[int, int, bool]] = []  # each one's span, and whether it is the first cell
        self.read_to = 0

    def walk(self, start: int) -> int:
        """Through a list or an object that may hold cells, or be one. Gives its end."""
        text, place = self.text, start + 1
        if text.startswith("[", start):
            while not text.startswith("]", place := _next_value(text, place)):
                place = self.walk(place)
            return place + 1
        if not text.startswith("{", start):
            raise ValueError("not a notebook")
        kind, source = None, None
        while not text.startswith("}", place := _next_value(text, place)):
            key, place = _DECODER.raw_decode(text, place)
            first = _next_value(text, place)
            if key in ("cells", "worksheets"):  # nbformat 3 has its cells in worksheets
                place = self.walk(first)
                continue
            value, place = _DECODER.raw_decode(text, first)
            if key == "cell_type":
                kind = value
            elif key == "source":
                source = first, place
        if source and kind in ("markdown", "heading"):
            self.sources.append((*source, not self.read_to))
        self.read_to = place
        return place + 1


class _Cell:
    """The links of a cell's source, which is one string or a list of them."""

    def __init__(self, text: str, start: int, end: int, *, is_first: bool) -> None:
        self._text = text
        self._starts = array("I")  # where each character of the Markdown begins in the file
        pieces = []
        for string in _STRING.finditer(text, start, end):
            pieces.append(_DECODER.decode(string[0]))
            self._place_characters(string.span(1))
        self._starts.append(end)
        source = "".join(pieces).encode(errors="replace").decode()  # an escape can spell half a surrogate pair
        self.links = MarkdownLinks(source, is_top=is_first)
        self._ends = {link.span[1] for link in self.links.found}

    def in_file(self, offset: int) -> int:
        if offset not in self._ends:
            return self._starts[offset]
        last = self._starts[offset - 1]  # the character after an address may be in the next string
        escape = _ESCAPE.match(self._text, last)
        return escape.end() if escape else last + 1

    def _place_characters(self, string: Span) -> None:
        place, end = string
        for escape in _ESCAPE.finditer(self._text, place, end):
            self._starts.extend(range(place, escape.start() + 1))
            place = escape.end()
        self._starts.extend(range(place, end))


def _next_value(text: str, place: int) -> int:
    between = _BETWEEN_VALUES.match(text, place)
    return between.end() if between else place


JUPYTER = Format((".ipynb",), parse, edit)
