"""The blocks of a text, told apart by their marks and their indentation."""

import re
from collections.abc import Sequence
from dataclasses import replace

from provenance.records.documents.links import Link
from provenance.records.formats.rst.inline import InlineLinks, Passage, normal_name
from provenance.records.formats.rst.lines import BORDER, Line, end_of_block, end_of_table, lines_of, rows_of

# What may come before a block's text on its first line. After `loose` ones, the next lines set the indentation.
_MARK = re.compile(
    r"(?:(?P<item>[-*+•‣⁃]|\(?(?:\d+|#|[a-z])[.)])|\||(?P<loose>:(?![: ])(?:[^:`]|:(?![\s`]|$))++:"
    r"|\.\.\s++(?:\[[\w#*.-]++\]|(?:\|[^|]++\|\s++)?(?P<directive>\w[\w.+:-]*?) ?::)))(?:\s+|$)"
)
_CODE = re.compile(
    r"(?:.*[-:])?(?:code|sourcecode|literal|literalinclude|console|doctest|ipython3?|math|plot|raw)(?:-.*)?|codeblock"
    r"|test(?:code|output|setup|cleanup)|jupyter-.*|(?:command|program)-output|prompt|shell|include|meta"
    r"|graphviz|(?:di)?graph|mermaid|uml|tikz|productionlist|http:example"
)
_MEDIA = ("image", "figure", "thumbnail", "video", "youtube", "vimeo", "iframe")
_TARGET = re.compile(r"(?:\.\.\s+_(`[^`]+`|(?:[^:\\]|\\.|:(?!\s))++) ?:|__)\s+(.+)", re.S)
_IMAGE_TARGET = re.compile(r"^:target:\s+(.+(?:\n(?!:).+)*)", re.M)
_EXPLICIT = re.compile(r"(?:\.\.|__)(?:\s|$)")
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1{2,}+$|[-=~^]{1,2}$")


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
            if directive in _MEDIA or _CODE.fullmatch(directive):
                end = end_of_block(lines, first + 1, indent, over_blanks=directive not in _MEDIA)
                return self._leave_out(lines, first, end, _IMAGE_TARGET if directive in _MEDIA else None)
            if mark["item"]:
                items.append(indent)
                self.items.open(self.place)
            done, is_loose = mark.end(), bool(mark["loose"])
            if not is_loose:
                indent += len(mark[0].expandtabs())
        line = lines[first] = line._replace(text=line.text[done:], start=line.start + done)
        if not line.text:
            return first + 1
        if line.text.startswith(">>>"):
            return self._leave_out(lines, first, end_of_block(lines, first + 1, indent - 1, over_blanks=False))
        if _EXPLICIT.match(line.text):
            end = end_of_block(lines, first + 1, indent, over_blanks=False)
            if target := _TARGET.match((passage := Passage(lines[first:end])).text):
                self._add_target(normal_name(target[1] or "_"), passage, target.span(2))
                return end
            is_empty = passage.text == ".."  # such a comment does not take in the quotation after it
            return self._leave_out(lines, first, end if is_empty else end_of_block(lines, end, indent))
        return self._add_paragraph(lines, first, indent, is_loose=is_loose, in_cell=in_cell)

    def _add_paragraph(self, lines: list[Line], first: int, indent: int, *, is_loose: bool, in_cell: bool) -> int:
        end = first + 1
        if is_loose and end < len(lines) and lines[end].text and lines[end].indent > indent:
            is_loose = bool(_MARK.match(lines[end].text) or _EXPLICIT.match(lines[end].text))
            indent = indent if is_loose else lines[end].indent
        while not is_loose and end < len(lines) and lines[end].text and lines[end].indent == indent:
            if _ADORNMENT.match(lines[end].text):
                break
            end += 1
        self.add_paragraph(lines[first:end], " " if in_cell else "\n")
        if not lines[end - 1].text.endswith("::"):
            return end
        code = next((number for number in range(end, len(lines)) if lines[number].text), None)
        if code is None:
            return end
        if lines[code].indent > indent:
            return self._leave_out(
                lines, code, end_of_block(lines, code, lines[code].indent - 1 if is_loose else indent)
            )
        if code > end and lines[code].indent == indent and lines[code].text[0] in "$>%#!|":  # quoted, not indented
            return self._leave_out(lines, code, end_of_block(lines, code, indent - 1, over_blanks=False))
        return end

    def _add_target(self, name: str, passage: Passage, span: tuple[int, int]) -> None:
        self._targets.append((name, passage.link(span, "target", self.place)))
        self.prose.add(self.place, name.strip("_"))  # all that is said of it, unless something refers to it
        self.place += len(name) + 1
        self.prose.end_block(self.place - 1)

    def _leave_out(self, lines: list[Line], first: int, end: int, but: re.Pattern[str] | None = None) -> int:
        self.left_out += [(line.start, line.start + len(line.text)) for line in lines[first:end] if "://" in line.text]
        if but and (target := but.search((passage := Passage(lines[first:end])).text)):
            self._add_target("", passage, target.span(1))
        return end
