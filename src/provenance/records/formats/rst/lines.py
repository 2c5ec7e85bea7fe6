"""The lines of a text, and of each cell of a table that is drawn in it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# Of a grid table, +---+---+, or of a simple one, === ===.
BORDER = re.compile(r"\+[-=][-=+]*\+$|=+(?: +=+)+$")


class Line(NamedTuple):
    """Without the space round it, so a blank one has no text."""

    text: str
    start: int
    indent: int
    is_boxed: bool = False  # its width matters: it is a title, or in a cell that has an edge on its right


def _line(written: str, start: int, *, is_boxed: bool = False) -> Line:
    margin = len(written) - len(written.lstrip())
    return Line(written.strip(), start + margin, len(written[:margin].expandtabs()), is_boxed)


def lines_of(text: str) -> list[Line]:
    return [_line(match[1], match.start()) for match in re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", text)]


def end_of_block(lines: Sequence[Line], first: int, indent: int, *, over_blanks: bool = True) -> int:
    """The number of the next line that is indented no further than `indent`."""
    while first < len(lines) and (lines[first].indent > indent if lines[first].text else over_blanks):
        first += 1
    return first


def end_of_table(lines: Sequence[Line], first: int) -> int:
    """A grid ends at a blank line, and a simple table at one that follows a border."""
    top = lines[first]
    for number in range(first + 1, len(lines)):
        line = lines[number]
        is_closed = top.text[0] == "+" or BORDER.match(lines[number - 1].text)
        if (line.text and line.indent < top.indent) or (not line.text and is_closed):
            return number
    return len(lines)


def rows_of(table: Sequence[Line]) -> Iterator[list[list[Line]]]:
    """Each row's cells, and each cell's lines."""
    top, is_grid = table[0], table[0].text[0] == "+"
    edges: set[int] = set()  # the columns at which a border has been divided
    cells: dict[int, list[Line]] = defaultdict(list)  # of this row, by their left edge
    for line in table:
        is_border = BORDER.match(line.text)
        if is_border or (not is_grid and line.text and line.indent == top.indent):
            yield list(cells.values())
            cells.clear()
        if is_border:
            edges.update(line.indent + edge.start() for edge in re.finditer(r"\+| =", line.text))
        elif line.text:
            for column, part in _parts(line, edges, "|+" if is_grid else " "):
                cells[column].append(part)
        elif cells:  # in a simple table, only the last column is likely to hold paragraphs
            cells[next(reversed(cells))].append(line)
    yield list(cells.values())


def _parts(line: Line, edges: set[int], dividers: str) -> Iterator[tuple[int, Line]]:
    """Each with the column at which its cell begins. A cell may span an edge, and a wide character takes two."""
    written = " " * line.indent + line.text
    start = line.start - line.indent
    first = edge = column = 0
    for place, character in enumerate(written):
        if column in edges and character in dividers:
            yield edge, _line(written[first:place], start + first, is_boxed=True)
            first, edge = place + 1, column
        column += 2 if unicodedata.east_asian_width(character) in "WF" else 1
    yield edge, _line(written[first:], start + first)
