"""YAML, built from the parser's events, since libyaml's own composer overflows the C stack on deep input."""

import re
from functools import partial
from typing import Any

import yaml

from provenance.files.textfile import Unreadable, likely_slip
from provenance.records.interface import Format, ReadOptions
from provenance.records.splice import splices
from provenance.records.tables import as_events_or_table
from provenance.records.tree import MAX_DEPTH, TOO_DEEP, Document, Node, TreeBuilder

MAX_ALIASED_NODES = 100_000

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_RECORD_KEYS = [re.compile(rf"(?im)(?:^[ \t-]*+|[\"'{{]|, ){key}[\"']?[ \t]*:") for key in ("id", "sources")]


def looks_like_records(text: str) -> bool:
    """In YAML or JSON, and even if it does not parse."""
    return all(key.search(text) for key in _RECORD_KEYS)


def parse(text: str, name: str, options: ReadOptions) -> Document:
    return as_events_or_table(yaml_tree(text), options.fields)


def yaml_tree(text: str) -> TreeBuilder:
    document = Document(text)
    builder = TreeBuilder(document)
    try:
        _grow_yaml(builder, _LOADER(document.text))
    except yaml.MarkedYAMLError as error:
        line = document.line(error.problem_mark.index) if error.problem_mark else 1
        if "nesting depth" in str(error.problem):  # newer versions of libyaml have a limit of their own
            raise Unreadable(TOO_DEEP, line) from None
        cause = f"{error.problem} {error.context or ''}".strip()
        raise Unreadable(f"is not valid YAML: {cause}{likely_slip(document.text, line)}", line) from None
    except yaml.reader.ReaderError as error:
        line = document.text.encode()[: error.position].count(b"\n") + 1
        raise Unreadable(f"is not valid YAML: {error.reason}", line) from None
    return builder


def _grow_yaml(builder: TreeBuilder, loader: Any) -> None:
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


def _resolve(builder: TreeBuilder, alias: Node, target: Node | None, allowance: int) -> int:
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
                raise builder.refuse(TOO_DEEP, alias)
            children = node.value.values() if isinstance(node.value, dict) else node.value
            pending.extend((child, depth + 1) for child in children)
    return size


def _merge(mapping: Node) -> None:
    merged = mapping.value.pop("<<")
    for source in merged.value if isinstance(merged.value, list) else [merged]:
        for name, child in source.value.items() if isinstance(source.value, dict) else ():
            if name not in mapping.value:
                mapping.value[name], child.shared = child, True


YAML = Format((".yaml", ".yml"), parse, partial(splices, is_json=False), looks_like_records, in_folders=True)
