"""Putting what other people's files cite into the chronicle's shape. The values keep their real places."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from provenance.model.records import EventKind
from provenance.records.tree import Document, Entry, Node, text_of

_NEXT_ADDRESS = re.compile(r"[;,]?(?<!\s)\s++(?=https?://)")


class Entries:
    """Gathers a document's entries. Those with one id are one event, as the rows of a table may be."""

    def __init__(self, document: Document, kind: EventKind = "entry") -> None:
        document.kind = kind
        self.document = document
        self._events: dict[str, Entry] = {}
        self._keys: dict[str, Node] = {}

    def add(self, key: Node | None, citations: Sequence[Node], written: Node, **described: Node | None) -> Entry:
        """One with no key goes by its first address, and never by its position, which any edit above would change."""
        if citations and not text_of(key):
            key = copy_of(citations[0].value["url"])
        event = self._events.get(text_of(key)) if citations else None
        if event is None:
            event = Entry(mapping(0, id=key, sources=constant([]), **described).value, written)
            if not citations and self.document.kind == "entry":
                self.document.unlinked.append(event)
                return event
            self._events[text_of(key)] = event
            self.document.events.append(event)
        event.value["sources"].value += citations
        return event

    def insist_on_unique(self, key: Node | None) -> None:
        """For formats in which others refer to an entry by its key."""
        if key and text_of(key) and (first := self._keys.setdefault(text_of(key), key)) is not key:
            line = self.document.line(first.start)
            self.document.fault(key.start, f"the key {text_of(key)} is also used on line {line}")


def citation(name: str, url: Node, *, within: Node | None = None, type: str = "", **fields: Node | None) -> Node:
    """`within` is the YAML or JSON collection that holds the values, whose style an edit has to follow."""
    node = mapping(url.start, id=constant(name), url=url, type=constant(type), **fields)
    if within:
        node.style, node.shared = within.style, within.shared
    return node


def mapping(start: int, **children: Node | None) -> Node:
    return Node({name: child for name, child in children.items() if child}, start, start, None)


def constant(value: Any) -> Node:
    return Node(value, 0, 0, None)


def copy_of(node: Node) -> Node:
    return Node(node.value, node.start, node.end, node.style)


def each_address(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The spans of the addresses in a field, which may hold several, without the space around them."""
    cuts = [start, *(place for cut in _NEXT_ADDRESS.finditer(text, start, end) for place in cut.span()), end]
    for first, last in zip(cuts[::2], cuts[1::2], strict=True):
        if written := text[first:last].lstrip():
            yield last - len(written), last - len(written) + len(written.rstrip())
