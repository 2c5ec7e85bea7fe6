"""YAML and JSON as one tree whose nodes know where they stand in the text."""

import bisect
import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import yaml

from provenance.textfile import Unreadable, likely_slip

MAX_DEPTH = 100
MAX_ALIASED_NODES = 100_000

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_JSON_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\[\]]|[^\s,:{}\[\]]+')
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{\]])')
_NOT_SPACE = re.compile(r"\S")
_LINE_END = re.compile(r"\r\n?|\n")
_TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH} levels"


class Node:
    """`style` is a scalar's quote or block mark, or "flow" for a bracketed collection.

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
    text: str
    suffix: str
    is_json: bool
    roots: list[Node] = field(default_factory=list)
    bad_lines: list[Unreadable] = field(default_factory=list)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [match.end() for match in _LINE_END.finditer(self.text)]

    def line(self, offset: int) -> int:
        if len(self.text) < 20_000 and "\r" not in self.text:
            return self.text.count("\n", 0, offset) + 1
        return bisect.bisect_right(self._line_starts, offset) + 1


def looks_like_json(text: str) -> bool:
    return _JSON_START.match(text) is not None


def parse(text: str, suffix: str) -> Document:
    suffix = suffix.lower()
    is_json = suffix in (".json", ".jsonl", ".ndjson") or (suffix not in (".yaml", ".yml") and looks_like_json(text))
    document = Document(text, suffix, is_json)
    if is_json:
        _parse_json(document, one_a_line=suffix in (".jsonl", ".ndjson"))
    else:
        _parse_yaml(document)
    return document


class _Builder:
    """Grows the tree without recursion: libyaml's own composer overflows the C stack on deep input."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.open_nodes = [Node(document.roots, 0, 0, None)]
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
            raise self.refuse(_TOO_DEEP, node)
        self.add(node)
        self.open_nodes.append(node)

    def close(self, end: int) -> Node:
        node = self.open_nodes.pop()
        if node.style:  # a block collection ends with its last value, before any comments that follow
            node.end = end
        self.open_nodes[-1].end = node.end
        return node


def _parse_json(document: Document, *, one_a_line: bool) -> None:
    text, position, decoder = document.text, 0, json.JSONDecoder(parse_int=str)
    while found := _NOT_SPACE.search(text, position):
        start = found.start()
        try:
            _, position = decoder.raw_decode(text, start)
        except RecursionError:
            raise Unreadable(_TOO_DEEP, document.line(start)) from None
        except json.JSONDecodeError as error:
            line = document.line(start if one_a_line else error.pos)
            fault = Unreadable(f"is not valid JSON: {error.msg}{likely_slip(text, line)}", line)
            line_end = _LINE_END.search(text, start)
            if not one_a_line or len(document.bad_lines) >= 20:
                raise fault from None
            document.bad_lines.append(fault)
            position = line_end.end() if line_end else len(text)
        else:
            _grow_json(_Builder(document), start, position)


def _grow_json(builder: _Builder, start: int, end: int) -> None:
    for match in _JSON_TOKEN.finditer(builder.document.text, start, end):
        token = match[0]
        if token in ("{", "["):
            builder.open(Node({} if token == "{" else [], *match.span(), "flow"))
        elif token in ("}", "]"):
            builder.close(match.end())
        elif token[0] != '"':
            builder.add(Node(json.loads(token) if len(token) < 100 else token, *match.span(), None))
        elif "\\" in token:
            # An escape can spell half a surrogate pair, which no report could be written with.
            builder.add(Node(json.loads(token).encode(errors="replace").decode(), *match.span(), '"'))
        else:
            builder.add(Node(token[1:-1], *match.span(), '"'))


def _parse_yaml(document: Document) -> None:
    try:
        _grow_yaml(_Builder(document), _LOADER(document.text))
    except yaml.MarkedYAMLError as error:
        line = document.line(error.problem_mark.index) if error.problem_mark else 1
        if "nesting depth" in str(error.problem):  # newer versions of libyaml have a limit of their own
            raise Unreadable(_TOO_DEEP, line) from None
        cause = f"{error.problem} {error.context or ''}".strip()
        raise Unreadable(f"is not valid YAML: {cause}{likely_slip(document.text, line)}", line) from None
    except yaml.reader.ReaderError as error:
        line = document.text.encode()[: error.position].count(b"\n") + 1
        raise Unreadable(f"is not valid YAML: {error.reason}", line) from None


def _grow_yaml(builder: _Builder, loader: Any) -> None:
    anchors: dict[str, Node] = {}
    aliased = 0
    for event in iter(loader.get_event, None):
        kind = type(event)
        if kind is yaml.ScalarEvent:
            value = None if not event.style and event.value in _NULLS else event.value
            node = Node(value, event.start_mark.index, event.end_mark.index, event.style)
            builder.add(node)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            empty: Any = {} if kind is yaml.MappingStartEvent else []
            node = Node(empty, event.start_mark.index, event.end_mark.index, "flow" if event.flow_style else None)
            builder.open(node)
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            closed = builder.close(event.end_mark.index)
            if kind is yaml.MappingEndEvent and "<<" in closed.value:
                _merge(closed)
            continue
        elif kind is yaml.AliasEvent:
            node = Node(None, event.start_mark.index, event.end_mark.index, None)
            aliased += _resolve(builder, node, anchors.get(event.anchor), MAX_ALIASED_NODES - aliased)
            builder.add(node)
            continue
        else:
            continue
        if event.anchor:
            anchors[event.anchor] = node


def _resolve(builder: _Builder, alias: Node, target: Node | None, allowance: int) -> int:
    """Points an alias at its target, and returns the number of nodes that it expands to."""
    if target is None or target in builder.open_nodes:
        raise builder.refuse("has an alias with no finished anchor before it", alias)
    alias.value, alias.shared, target.shared = target.value, True, True
    size, pending = 0, [(target, len(builder.open_nodes))]
    while pending:
        node, depth = pending.pop()
        size += 1
        if size > allowance:
            raise builder.refuse(f"has aliases that expand past the limit of {MAX_ALIASED_NODES:,} values", alias)
        if isinstance(node.value, dict | list):
            if depth > MAX_DEPTH:
                raise builder.refuse(_TOO_DEEP, alias)
            children = node.value.values() if isinstance(node.value, dict) else node.value
            pending.extend((child, depth + 1) for child in children)
    return size


def _merge(mapping: Node) -> None:
    merged = mapping.value.pop("<<")
    for source in merged.value if isinstance(merged.value, list) else [merged]:
        for name, child in source.value.items() if isinstance(source.value, dict) else ():
            if name not in mapping.value:
                mapping.value[name], child.shared = child, True
