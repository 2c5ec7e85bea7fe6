"""The links in a paragraph, and the targets that its references name."""

import bisect
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from provenance.records.documents.bare import bare_addresses
from provenance.records.documents.links import Link, Links
from provenance.records.formats.rst.lines import Line
from provenance.records.tree import Span
from provenance.text.urls import as_address, is_web

_LITERAL = r"``(?P<literal>\S(?:(?!``).)*+)``+"  # ``code``
_ROLE = r"(?<![:.+-]):(?P<role>[\w.+:-]{1,60}):"
_PHRASE = rf"(?:{_ROLE})?`(?P<phrase>[^\s`](?:[^`\\]|\\.)*+)`(?P<mark>__?)?"  # :role:`words`, `words`_ or `words`__
_NAME = r"[^\W_]++(?:[-._+][^\W_]++)*+|\|[^|\s][^|]*+\|"  # a-word or |a substitution|
_REFERENCE = rf"""(?<![^\s(\["'])(?P<name>{_NAME})(?P<name_mark>__?)(?![\w/])"""  # name_ or name__
_EMPHASIS = r"(?<!\S)\*\*?(?=\S)|(?<![\s\\])\*\*?(?![\w/*]|\.\w)"  # the stars before a word, or after one
_FOOTNOTE = r"\[[\w#*.-]++\]_"
_BEFORE_CODE = r"(?<=:):\Z"  # a paragraph's closing `::` is shown as one colon
_MARKUP = re.compile(
    rf"(?<![a-zA-Z\d\\])(?:{_LITERAL}|{_PHRASE})|{_REFERENCE}|{_EMPHASIS}|{_FOOTNOTE}|{_BEFORE_CODE}", re.S
)
_EMBEDDED = re.compile(r"(?<!\\)<\s*+((?:[^<>\\]|\\.)++)>\Z", re.S)  # the <address> that ends a phrase
_CODE_ROLES = ("", "code", "literal", "samp", "file", "command", "kbd", "math")
_BETWEEN_CELLS = re.compile(r'("[^"]*")|,')  # of a csv-table: a comma that is not in quotes
_ESCAPE_OR_SPACE = re.compile(r"\\(\S)|\\?\s")


class Passage:
    """Some lines as one text. Those of a table's cell lie apart in the file."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.text = "\n".join(line.text for line in lines)
        self._starts = list(accumulate((len(line.text) + 1 for line in lines[:-1]), initial=0))

    def in_file(self, start: int, end: int) -> Span:
        first, last = (bisect.bisect(self._starts, place) - 1 for place in (start, end))
        return self.lines[first].start + start - self._starts[first], self.lines[last].start + end - self._starts[last]

    def link(self, span: Span, style: str, used_at: int) -> Link:
        """An address may be wrapped at any place."""
        url = _ESCAPE_OR_SPACE.sub(r"\1", self.text[slice(*span)])
        is_boxed = self.lines[bisect.bisect(self._starts, span[0]) - 1].is_boxed
        goes_on = self.text.startswith("\\ |", span[1])  # with a substitution
        return Link(url, self.in_file(*span), f"{style}, boxed" if is_boxed else style, used_at, goes_on)


class InlineLinks(Links):
    """Places in the prose count the text that has been read, since cells are not read in the file's order."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.place = 0
        self.first_uses: dict[str, int] = {}  # the place of the first reference to each target, by its name
        self.anonymous_uses: list[int] = []
        self.csv_end = 0  # where the latest csv-table ends in the file

    def add_paragraph(self, lines: Sequence[Line], *, in_cell: bool) -> None:
        """The cells of a row are read as one paragraph."""
        passage, done = Passage(lines), 0
        if lines[0].start < self.csv_end:
            passage.text = _BETWEEN_CELLS.sub(lambda part: part[1] or " ", passage.text)
        for markup in _MARKUP.finditer(passage.text):
            self._add_text(passage, done, markup.start())
            self._add_markup(passage, markup)
            done = markup.end()
        self._add_text(passage, done, len(passage.text))
        self.place += len(passage.text) + 1
        if in_cell:
            self.prose.add(self.place - 1, " ")
        else:
            self.prose.end_block(self.place - 1)

    def _add_text(self, passage: Passage, start: int, end: int) -> None:
        self.prose.add(self.place + start, passage.text[start:end])
        for span in bare_addresses(passage.text, start, end):
            link = passage.link(span, "bare", self.place + span[0])
            url = f"http://{link.url}" if link.url.startswith("www.") else link.url
            self.add(replace(link, url=url, is_bare=True))

    def _add_markup(self, passage: Passage, markup: re.Match[str]) -> None:
        here, span = self.place + markup.start(), passage.in_file(*markup.span())
        words = markup["literal"] or markup["phrase"] or (markup["name"] or "").strip("|")
        mark, role = markup["mark"] or markup["name_mark"], (markup["role"] or "").lower()
        address = markup.span("phrase")
        if embedded := markup["phrase"] and _EMBEDDED.search(passage.text, *address):
            words, address = passage.text[address[0] : embedded.start()].rstrip(), embedded.span(1)
        self.prose.add(here, words)
        if role in ("doi", "arxiv"):  # not Sphinx's own, but many projects define them
            if is_web(as_address(identifier := f"{role}:{passage.text[slice(*address)]}")):
                self.add_identifier(identifier, passage.in_file(*address), here)
        elif embedded and (mark or role == "download"):
            self.add(passage.link(address, "embedded", here))
            self.first_uses.setdefault(normal_name(embedded[1].removesuffix("_")), here)  # it may name a target
        elif mark == "__":
            self.anonymous_uses.append(here)
        elif mark:
            self.first_uses.setdefault(normal_name(words), here)
        # A link that lacks its underscore is named as unread, and so is an address in a role that we do not know.
        if mark or (role in _CODE_ROLES and (role or not embedded)):
            self.left_out.append(span)


def normal_name(written: str) -> str:
    """Case and spacing do not matter in the name of a target."""
    return " ".join(written.strip("`").replace("\\", "").lower().split())
