"""New values written the way that their neighbours in the file are."""

import json
import re
from functools import lru_cache
from typing import Any

import yaml

from provenance.records.tree import Node

PROPERTIES = re.compile(r"(?:[&!]\S*\s+)*")  # an anchor or a tag, which belongs to the node and stays
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_COMMENT = re.compile(r"(?<![ \t])[ \t]++#[^\r\n]*")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class Style:
    """How one YAML or JSON file quotes, indents and ends its lines."""

    def __init__(self, text: str, *, is_json: bool) -> None:
        self.text = text
        self.is_json = is_json
        line_end = re.search(r"\r\n?|\n", self.text)
        self.newline = line_end[0] if line_end else "\n"
        self._escapes_unicode = self.text.isascii() and re.search(r"\\u[0-9a-fA-F]{4}", self.text) is not None
        self._escapes_slash = is_json and ":\\/\\/" in text

    def column(self, offset: int) -> int:
        line_feed = self.text.rfind("\n", 0, offset)
        return offset - max(line_feed, self.text.rfind("\r", line_feed + 1, offset)) - 1

    def indentation(self, offset: int) -> str:
        line = self.text[offset - self.column(offset) : offset]
        return line[: len(line) - len(line.lstrip())]

    def scalar(self, value: str, like: Node | None, *, in_flow: bool) -> str:
        style = like.style if like else None
        if self.is_json or style == '"' or _UNPRINTABLE.search(value):
            return self._double_quoted(value)
        if style != "'":
            # A bare date is a date to YAML, so it is written bare only where the old one was.
            bare_date = like and not style and _DATE.fullmatch(value) and _DATE.match(str(like.value))
            if bare_date or _is_plain(value, in_flow=in_flow):
                return value
        return "'" + value.replace("'", "''") + "'"

    def flow(self, value: Any, like: Node | None, indent: str = "", unit: str = "") -> str:
        """Bracketed. Spacing is copied from `like`; without one, `unit` is the step of indentation, if any."""
        if not isinstance(value, dict):
            return self.scalar(value, like, in_flow=True)
        opening, colon, comma, closing = "", ": ", ", ", ""
        if unit:
            opening, closing = self.newline + indent + unit, self.newline + indent
            comma = "," + opening
        if like and like.style == "flow" and len(children := own_children(like)) > 1:
            first, second = children[0], children[1]
            assert first.key and second.key
            opening = self.gap(self.text.index("{", like.start) + 1, first.key.start)
            colon, comma = self.gap(first.key.end, first.start), self.gap(first.end, second.key.start)
            closing = self.gap(children[-1].end, like.end - 1)
        members = [
            key + colon + self.flow(child, model, indent + unit, unit)
            for key, child, model in self._members(value, like, in_flow=True)
        ]
        return "{" + opening + comma.join(members) + closing + "}"

    def block(self, value: dict[str, Any], like: Node | None, column: int) -> str:
        """A block mapping whose first key goes at the cursor, which is at `column`."""
        lines = []
        for key, child, model in self._members(value, like, in_flow=False):
            if not isinstance(child, dict):
                lines.append(f"{key}: {self.scalar(child, model, in_flow=False)}")
            elif model and model.style == "flow":
                lines.append(f"{key}: {self.flow(child, model)}")
            else:
                keys = [inner.key for inner in own_children(model)] if model else []
                deeper = max(self.column(keys[0].start), column + 1) if keys and keys[0] else column + 2
                lines.append(f"{key}:{self.newline}{' ' * deeper}{self.block(child, model, deeper)}")
        return (self.newline + " " * column).join(lines)

    def gap(self, start: int, end: int) -> str:
        """The punctuation and spacing between two nodes, without its comments or the blank lines that they leave."""
        return re.sub(r"(?:\r?\n[ \t]*)+(?=\r?\n)", "", _COMMENT.sub("", self.text[start:end]))

    def _members(
        self, value: dict[str, Any], like: Node | None, *, in_flow: bool
    ) -> list[tuple[str, Any, Node | None]]:
        models: dict[str, Node] = like.value if like and isinstance(like.value, dict) else {}
        members = []
        for name in [*(name for name in models if name in value), *(name for name in value if name not in models)]:
            model = models.get(name)
            members.append((self.scalar(name, model and model.key, in_flow=in_flow), value[name], model))
        return members

    def _double_quoted(self, value: str) -> str:
        # YAML has no surrogate pairs, so only JSON can escape everything.
        escape = self._escapes_unicode and (self.is_json or max(value, default="") <= "\uffff")
        quoted = _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=escape))
        return quoted.replace("/", "\\/") if self._escapes_slash else quoted


@lru_cache(maxsize=1)
def style_of(text: str, *, is_json: bool) -> Style:
    """Finding it out takes a pass over the text, which one file's many edits share."""
    return Style(text, is_json=is_json)


def own_children(mapping: Node) -> list[Node]:
    """The values written inside a mapping, as against those that an alias or a merge brings."""
    children = mapping.value.values() if isinstance(mapping.value, dict) else ()
    return [child for child in children if mapping.start <= child.start < mapping.end]


def _is_plain(value: str, *, in_flow: bool) -> bool:
    try:
        return bool(yaml.safe_load(f"[{value}]" if in_flow else f"- {value}") == [value])
    except (yaml.YAMLError, ValueError, RecursionError):
        return False
