"""One step of a patch as the smallest edit of a YAML or JSON text."""

import re
from typing import Any

from provenance.model.report import Step
from provenance.records.interface import Refused, Splice, target
from provenance.records.style import PROPERTIES, Style, own_children, style_of
from provenance.records.tree import Document, Node

_REST_OF_LINE = re.compile(r"[^\r\n]*")
_BLOCK_HEADER = re.compile(r"[|>][^\r\n]*\s+")


def splices(document: Document, event: Node, step: Step, *, is_json: bool) -> list[Splice]:
    file_style = style_of(document.text, is_json=is_json)
    *_, parent, node = target(event, step)
    if step.op == "replace":
        return [_replace(file_style, node, step.value, in_flow=parent.style == "flow")]
    if not isinstance(node.value, list):
        raise Refused(f"{step.path} is not a list")
    if not node.value:
        return _begin_list(file_style, event, parent, node, step.value)
    return _append_flow(file_style, node, step.value) if node.style else [_append_block(file_style, node, step.value)]


def _replace(file_style: Style, node: Node, value: str, *, in_flow: bool) -> Splice:
    text = file_style.text
    if isinstance(node.value, dict | list):
        raise Refused("the value to replace is not a single value")
    properties = PROPERTIES.match(text, node.start, node.end)
    start = properties.end() if properties else node.start
    if node.style in ("|", ">") and (header := _BLOCK_HEADER.match(text, start, node.end)):
        end = start + len(text[start : node.end].rstrip())
        if node.value.endswith("\n"):  # such a block would add a line end to the value
            return Splice(start, end, file_style.scalar(value, None, in_flow=False))
        return Splice(header.end(), end, value)
    spelled = file_style.scalar(value, node, in_flow=in_flow)
    if node.end > start:
        return Splice(start, node.end, spelled)
    # An empty value stands right after its colon, perhaps before a space that was left for it.
    return Splice(start, start + text.startswith((" \n", " \r"), start), f" {spelled}")


def end_of_line(text: str, offset: int) -> int:
    """After any comment on the line where a node ends. A block scalar's end lies past its last line."""
    while text[offset - 1].isspace():
        offset -= 1
    rest = _REST_OF_LINE.match(text, offset)
    return rest.end() if rest else offset


def _append_block(file_style: Style, entries: Node, value: dict[str, Any]) -> Splice:
    text, last = file_style.text, entries.value[-1]
    # The list's own start may be an anchor or a tag on the line before.
    dash = re.compile(r"(?m)^[ ]*- ").search(text, entries.start - file_style.column(entries.start))
    column = len(dash[0]) - 2 if dash else file_style.column(entries.start)
    if last.style == "flow":
        inner, entry = max(file_style.column(last.start), column + 2), file_style.flow(value, last)
    else:
        keys = [child.key for child in own_children(last) if child.key]
        inner = file_style.column(keys[0].start) if keys else column + 2
        entry = file_style.block(value, last, inner)
    end = end_of_line(text, entries.end)
    return Splice(end, end, f"{file_style.newline}{' ' * column}{'-'.ljust(inner - column)}{entry}")


def _append_flow(file_style: Style, entries: Node, value: dict[str, Any]) -> list[Splice]:
    text, last = file_style.text, entries.value[-1]
    entry = file_style.flow(value, last)
    if len(entries.value) > 1:
        comma = file_style.gap(entries.value[-2].end, last.start)
    else:
        opening = file_style.gap(text.index("[", entries.start) + 1, last.start)
        comma = "," + (opening or ("" if ',"' in text[last.start : last.end] else " "))
    end = end_of_line(text, last.end)
    if end >= entries.end or not comma.startswith((",\n", ",\r")):
        return [Splice(last.end, last.end, comma + entry)]
    # The new entry goes on a line of its own, below whatever comment the last one has.
    if text[last.end : end].lstrip().startswith(","):
        return [Splice(end, end, f"{comma[1:]}{entry},")]
    return [Splice(last.end, end, f",{text[last.end : end]}{comma[1:]}{entry}")]


def _begin_list(file_style: Style, event: Node, parent: Node, entries: Node, value: dict[str, Any]) -> list[Splice]:
    """An empty list has no entry to copy, so the style comes from around it."""
    assert entries.key
    text, key = file_style.text, entries.key
    if parent.style == "flow":
        indent = file_style.indentation(key.start)
        on_own_line = file_style.column(key.start) == len(indent)
        unit = indent.removeprefix(file_style.indentation((parent.key or parent).start)) if on_own_line else ""
        entry = file_style.flow(value, None, indent + unit, unit)
        spelled = f"[{file_style.newline}{indent}{unit}{entry}{file_style.newline}{indent}]" if unit else f"[{entry}]"
        return [Splice(entries.start, entries.end, spelled)]
    sources = event.get("sources")
    offset = 0
    if sources and sources.key and not sources.style:
        offset = max(0, file_style.column(sources.start) - file_style.column(sources.key.start))
    column, end = file_style.column(key.start) + offset, end_of_line(text, entries.end)
    entry = f"{file_style.newline}{' ' * column}- {file_style.block(value, None, column + 2)}"
    return [Splice(text.index(":", key.end) + 1, end, text[entries.end : end] + entry)]
