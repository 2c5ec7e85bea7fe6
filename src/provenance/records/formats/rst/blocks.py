"""The blocks of a text, told apart by their marks and their indentation."""

import re
from collections.abc import Sequence
from dataclasses import replace

from provenance.records.documents.links import Link
from provenance.records.formats.rst.inline import InlineLinks, Passage, normal_name
from provenance.records.formats.rst.lines import BORDER, Line, end_of_block, end_of_table, lines_of, rows_of

_BULLET = r"[-*+•‣⁃]|\(?(?:\d+|#|[a-z])[.)]"  # or an item's number: 1. or #. or (a)
_FIELD = r":(?![: ])(?:[^:`]|:(?![\s`]|$))++:"  # :name:
_FOOTNOTE = r"\.\.\s++\[[\w#*.-]++\]"  # .. [1]
_DIRECTIVE = r"\.\.\s++(?:\|[^|]++\|\s++)?(?P<directive>\w[\w.+:-]*?) ?::"  # .. name:: or .. |substitution| name::
# What may come before a block's text on its first line. After a loose one, the next line sets the indentation.
_MARK = re.compile(rf"(?:(?P<item>{_BULLET})|\||(?P<loose>{_FIELD}|{_FOOTNOTE}|{_DIRECTIVE}))(?:\s+|$)")
# The directives that hold no prose. The first line takes in names such as `code-block` and `parsed-literal`.
_CODE = re.compile(
    r"(?:.*[-:])?(?:code|sourcecode|literal|literalinclude|console|doctest|ipython3?|math|plot|raw)(?:-.*)?|codeblock"
    r"|test(?:code|output|setup|cleanup)|jupyter-.*|(?:command|program)-output|prompt|shell|include|meta"
    r"|graphviz|(?:di)?graph|mermaid|uml|tikz|productionlist|http:example"
)
# Those whose first line is code, and whose body is prose.
_SIGNATURE = re.compile(r"(?:\w+:)?(?:function|(?:class|static)?method|class|data|attribute|option|envvar)")
_MEDIA = ("image", "figure", "thumbnail", "video", "youtube", "vimeo", "iframe")
_IMAGE_TARGET = re.compile(r"^:target:\s+(?P<address>.+(?:\n(?!:).+)*)", re.M)
_TARGET_OR_COMMENT = re.compile(r"(?:\.\.|__)(?:\s|$)")
_TARGET_NAME = r"`[^`]+`|(?:[^:\\]|\\.|:(?!\s|\Z))++"
# `.. _name: address`, or `__ address`. A label for the place where it stands has no address.
_TARGET = re.compile(rf"(?:\.\.\s+_(?P<name>{_TARGET_NAME}) ?:|__)(?:\s|\\\s|\Z)++(?P<address>.*)", re.S)
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1{2,}+$|[-=~^]{1,2}$")  # one sign, repeated under or over a title


class RstLinks(InlineLinks):
    """A directive that is not known to hold code or media is read as text, as most of Sphinx's are."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._targets: list[tuple[str, Link]] = []  # each with its name, which is "_" for an anonymous one
        self._add_blocks(lines_of(text), in_cell=False)
        anonymous = iter(self.anonymous_uses)
        for name, link in self._targets:
            used_at = next(anonymous, None) if name == "_" else self.first_uses.get(name)
            self.add(link if used_at is None else replace(link, used_at=used_at))

    def _add_blocks(self, lines: list[Line], *, in_cell: bool) -> None:
        number = 0
        items: list[int] = []  # the indentation of the bullets of the open ones
        while number < len(lines):
            line = lines[number]
            while items and line.text and line.indent <= items[-1]:
                items.pop()
                self.items.close(self.place)
            if not line.text or _ADORNMENT.match(line.text):
                number += 1
            elif BORDER.match(line.text) and not in_cell:
                first, number = number, end_of_table(lines, number)
                self._add_table(lines[first:number])
            else:
                number = self._add_block(lines, number, items, in_cell=in_cell)
        for _ in items:
            self.items.close(self.place)

    def _add_table(self, table: Sequence[Line]) -> None:
        for row in rows_of(table):
            self.items.open(self.place)
            for cell in row:
                self._add_blocks(cell, in_cell=True)
            self.items.close(self.place)
            self.prose.end_block(self.place)

    def _add_block(self, lines: list[Line], first: int, items: list[int], *, in_cell: bool) -> int:
        """Returns the number of the line after it."""
        line, done, is_loose = lines[first], 0, False
        indent = line.indent  # the block's other lines lie to the right of this, or at it for a plain paragraph
        while mark := _MARK.match(line.text, done):
            directive = (mark["directive"] or "").lower()
            if _CODE.fullmatch(directive):
                return self._leave_out(lines, first, end_of_block(lines, first + 1, indent))
            if directive in _MEDIA:  # a figure's caption comes after a blank line
                end = end_of_block(lines, first + 1, indent, over_blanks=False)
                if target := _IMAGE_TARGET.search((options := Passage(lines[first:end])).text):
                    self._add_target("", options, target.span("address"))
                return self._leave_out(lines, first, end)
            if _SIGNATURE.fullmatch(directive):
                return self._leave_out(lines, first, first + 1)
            if directive == "csv-table" and line.start >= self.csv_end:
                self.csv_end = lines[end_of_block(lines, first + 1, indent) - 1].start + 1
            if mark["item"]:
                items.append(indent)
                self.items.open(self.place)
            done, is_loose = mark.end(), bool(mark["loose"])
            if not is_loose:
                indent += len(mark[0].expandtabs())
        line = lines[first] = line._replace(text=line.text[done:], start=line.start + done)
        if not line.text:
            return first + 1
        if line.text.startswith(">>>"):  # a session of Python
            return self._leave_out(lines, first, end_of_block(lines, first + 1, indent - 1, over_blanks=False))
        if _TARGET_OR_COMMENT.match(line.text):
            return self._add_target_or_comment(lines, first, indent)
        if is_loose and (body := lines[first + 1 : first + 2]) and _carries_on(body[0], indent):
            indent, is_loose = body[0].indent, False
        end = first + 1 if is_loose else _end_of_paragraph(lines, first, indent)
        if end < len(lines) and _ADORNMENT.match(lines[end].text):
            lines[end - 1] = lines[end - 1]._replace(is_boxed=True)
        self.add_paragraph(lines[first:end], in_cell=in_cell)
        if lines[end - 1].text.endswith("::"):
            return self._leave_out(lines, end, _end_of_literal(lines, end, indent, is_loose=is_loose))
        return end

    def _add_target_or_comment(self, lines: list[Line], first: int, indent: int) -> int:
        end = end_of_block(lines, first + 1, indent, over_blanks=False)
        passage = Passage(lines[first:end])
        if target := _TARGET.match(passage.text):
            self._add_target(normal_name(target["name"] or "_"), passage, target.span("address"))
            return end
        is_empty = passage.text == ".."  # such a comment does not take in the quotation after it
        return self._leave_out(lines, first, end if is_empty else end_of_block(lines, end, indent))

    def _add_target(self, name: str, passage: Passage, span: tuple[int, int]) -> None:
        self._targets.append((name, passage.link(span, "target", self.place)))
        self.prose.add(self.place, name.strip("_"))  # all that is said of it, unless something refers to it
        self.place += len(name) + 1
        self.prose.end_block(self.place - 1)

    def _leave_out(self, lines: list[Line], first: int, end: int) -> int:
        self.left_out += [(line.start, line.start + len(line.text)) for line in lines[first:end] if "://" in line.text]
        return end


def _carries_on(line: Line, indent: int) -> bool:
    """Whether a line carries on the text that follows a loose mark, and begins no block of its own."""
    return (
        bool(line.text) and line.indent > indent and not (_MARK.match(line.text) or _TARGET_OR_COMMENT.match(line.text))
    )


def _end_of_paragraph(lines: Sequence[Line], first: int, indent: int) -> int:
    for number in range(first + 1, len(lines)):
        line = lines[number]
        if not line.text or line.indent != indent or _ADORNMENT.match(line.text):
            return number
    return len(lines)


def _end_of_literal(lines: Sequence[Line], first: int, indent: int, *, is_loose: bool) -> int:
    """For the code that follows `::`. It is indented, or else each of its lines begins with a sign such as `$`."""
    code = next((number for number in range(first, len(lines)) if lines[number].text), None)
    if code is None:
        return first
    if lines[code].indent > indent:
        return end_of_block(lines, code, lines[code].indent - 1 if is_loose else indent)
    if code > first and lines[code].indent == indent and lines[code].text[0] in "$>%#!|":
        return end_of_block(lines, code, indent - 1, over_blanks=False)
    return first
