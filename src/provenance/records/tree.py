"""A file as a tree of values that know where they stand in its text."""

import bisect
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from provenance.files.textfile import Unreadable
from provenance.model.records import EventKind

MAX_DEPTH = 100
TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH} levels"
_INDEX = re.compile(r"0|[1-9][0-9]{0,8}")
LINE_END = re.compile(r"\r\n?|\n")
Span = tuple[int, int]


class Node:
    """A value and its span. `style` is a scalar's quote or block mark, or "flow" for a bracketed collection.

    Plain YAML scalars stay strings, so that a date or `yes` means what its field says and not what YAML guesses.
    """

    __slots__ = ("end", "key", "shared", "start", "style", "value")

    def __init__(self, value: Any, start: int, end: int, style: str | None) -> None:
        self.value = value
        self.start = start
        self.end = end
        self.style = style
        self.key: Node | None = None
        self.shared = False

    def get(self, name: str) -> "Node | None":
        return self.value.get(name) if isinstance(self.value, dict) else None

    def find(self, name: str) -> "Node | None":
        """The same however `field_name` lets it be spelled, and through nested mappings if the name has dots."""
        if not isinstance(self.value, dict) or name in self.value:
            return self.get(name)
        children: dict[str, Node] = {field_name(str(key)): child for key, child in self.value.items()}
        outer, _, inner = field_name(name).partition(".")
        return children.get(field_name(name)) or (children[outer].find(inner) if inner and outer in children else None)

    def trail(self, pointer: str) -> "list[Node] | None":
        """The nodes from this one to the one that a JSON Pointer names, if there is one."""
        trail = [self]
        for name in pointer.split("/")[1:]:
            node = trail[-1]
            in_list = isinstance(node.value, list) and _INDEX.fullmatch(name) and int(name) < len(node.value)
            if (child := node.value[int(name)] if in_list else node.get(name)) is None:
                return None
            trail.append(child)
        return trail

    def data(self) -> Any:
        if isinstance(self.value, dict):
            return {name: child.data() for name, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.data() for child in self.value]
        return self.value


class Derived(Node):
    """A value that is made from the text and does not stand in it, so that it cannot be edited."""

    __slots__ = ("why",)

    def __init__(self, value: str, start: int, why: str, end: int = 0) -> None:
        super().__init__(value, start, max(start, end), None)
        self.why = why


class Entry(Node):
    """An entry in the shape of an event. `written` is the mapping of its fields as the file has them."""

    __slots__ = ("takes_doi", "written")

    def __init__(self, value: dict[str, Node], written: Node) -> None:
        super().__init__(value, written.start, written.start, None)
        self.written = written
        self.takes_doi = False  # it has none, and there is room for one


def text_of(node: Node | None) -> str:
    return "" if node is None or node.value is None or isinstance(node.value, dict | list) else str(node.value).strip()


def items_of(node: Node | None) -> list[Node]:
    return node.value if node and isinstance(node.value, list) else []


def one_or_many(node: Node | None) -> list[Node]:
    """The items of a list, or the one value that is written in its place."""
    if node is None or node.value is None:
        return []
    return node.value if isinstance(node.value, list) else [node]


@dataclass
class Document:
    """A parsed file: its events in the chronicle's shape, and the faults that cost only a part of it."""

    text: str
    events: list[Node] = field(default_factory=list)
    faults: list[Unreadable] = field(default_factory=list)
    kind: EventKind = "event"
    unlinked: list[Node] = field(default_factory=list)  # entries that cite nothing, in the same shape
    left_out: list[Span] = field(default_factory=list)  # on purpose: code, comments, fields that we do not read

    @property
    def is_empty(self) -> bool:
        return not (self.events or self.unlinked or self.faults)

    def fault(self, offset: int, message: str) -> None:
        self.faults.append(Unreadable(message, self.line(offset)))

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(map(re.Match.end, LINE_END.finditer(self.text)))

    def line(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset) + 1


class TreeBuilder:
    """Grows a tree from a parser's tokens, without recursion."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.roots: list[Node] = []
        self.repeated_keys: list[Unreadable] = []
        self.conflicting_keys: list[Unreadable] = []  # those of them whose values differ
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
            self.key = node
        else:
            if earlier := parent.value.get(self.key.value):
                self.repeated_keys.append(self.refuse(f"has the key {self.key.value!r} twice", self.key))
                self.conflicting_keys += self.repeated_keys[-1:] if earlier.value != node.value else []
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


def field_name(spelled: str) -> str:
    """`Accessed At` and `accessed-at` are `accessed_at`."""
    return spelled.strip().lower().replace(" ", "_").replace("-", "_")
