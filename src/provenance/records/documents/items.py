"""The list item or table row that a place in a document is in."""

import bisect
from dataclasses import dataclass

from provenance.records.documents.prose import Prose


@dataclass(slots=True)
class _Item:
    start: int
    outer: "_Item | None"
    end: int | None = None
    first_inner: int | None = None


class Items:
    """Their edges are given in the file's order."""

    def __init__(self) -> None:
        self._edges = [0]
        self._from_edge: list[_Item | None] = [None]

    def open(self, offset: int) -> None:
        outer = self._from_edge[-1]
        if outer and outer.first_inner is None:
            outer.first_inner = offset
        self._pass(offset, _Item(offset, outer))

    def close(self, offset: int) -> None:
        if item := self._from_edge[-1]:
            item.end = offset
            self._pass(offset, item.outer)

    def text_at(self, offset: int, prose: Prose) -> str:
        """With the head of the item above it, since links are often listed below their title."""
        item = self._from_edge[bisect.bisect(self._edges, offset) - 1]
        if item is None or item.end is None:
            return ""
        head = prose.between(item.outer.start, item.outer.first_inner or item.start) if item.outer else ""
        return f"{head} {prose.between(item.start, item.end)}".strip()

    def _pass(self, offset: int, item: _Item | None) -> None:
        self._edges.append(max(offset, self._edges[-1]))
        self._from_edge.append(item)
