"""A file as a tree of values that know where they stand in its text."""

import bisect
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from provenance.textfile import Unreadable

MAX_DEPTH = 100
TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH} levels"
LINE_END = re.compile(r"\r\n?|\n")


class Node:
    """A value and its span. `style` is a scalar's quote or block mark, or "flow" for a bracketed collection.

    Plain YAML scalars stay strings, so that a date or `yes` means what its field says and not what YAML guesses.
    """

    __slots__ = ("end", "key", "shared", "start", "style", "value")

    def __init__(self, value: Any, start: int, end: int, style: str | None) -> None:
        self.value, self.start, self.end, self.style = value, start, end, style
        self.key: Node | None = None
        self.shared = False

    def get(self, name: str) -> "Node | None":
        return self.value.get(name) if isinstance(self.value, dict) else None

    def data(self) -> Any:
        if isinstance(self.value, dict):
            return {name: child.data() for name, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.data() for child in self.value]
        return self.value


@dataclass
class Document:
    """A parsed file: its events in the chronicle's shape, and the faults that cost only a part of it."""

    text: str
    events: list[Node] = field(default_factory=list)
    faults: list[Unreadable] = field(default_factory=list)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [match.end() for match in LINE_END.finditer(self.text)]

    def line(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset) + 1


def listed_events(roots: list[Node]) -> list[Node]:
    """Each root is an event, a list of them, or a mapping that lists them under `events`."""
    events = []
    for root in roots:
        listed = (root.get("sources") is None and root.get("events")) or root
        if isinstance(listed.value, list):
            events += listed.value
        elif listed.value is not None:
            events.append(listed)
    return events


class TreeBuilder:
    """Grows a tree from a parser's tokens, without recursion."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.roots: list[Node] = []
        self.open_nodes = [Node(self.roots, 0, 0, None)]
        self.key: Node | None = None

    def refuse(self, message: str, node: Node) -> Unreadable:
        return Unreadable(message, self.document.line(node.start))

    def add(self, node: Node) -> None:
        parent = self.open_nodes[-1]
        if type(parent.value) is list:
            parent.value.append(node)
        elif self.key is None:
            if isinstance(node.value, dict | list):
                raise self.refuse("has a list or a mapping as a key", node)
            if node.value in parent.value:
                raise self.refuse(f"has the key {node.value!r} twice", node)
            self.key = node
        else:
            parent.value[self.key.value] = node
            node.key, self.key = self.key, None
        parent.end = node.end

    def open(self, node: Node) -> None:
        if len(self.open_nodes) > MAX_DEPTH:
            raise self.refuse(TOO_DEEP, node)
        self.add(node)
        self.open_nodes.append(node)

    def close(self, end: int) -> Node:
        node = self.open_nodes.pop()
        if node.style:  # a block collection ends with its last value, before any comments that follow
            node.end = end
        self.open_nodes[-1].end = node.end
        return node
