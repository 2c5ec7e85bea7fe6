"""JSON, and JSON Lines."""

import json
import re
from functools import partial

from provenance.files.textfile import Unreadable, likely_slip
from provenance.records.interface import Format, ReadOptions
from provenance.records.splice import splices
from provenance.records.tables import as_events_or_table
from provenance.records.tree import LINE_END, TOO_DEEP, Document, Node, TreeBuilder

_JSON_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\[\]]|[^\s,:{}\[\]]+')
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{\]])')
_NOT_SPACE = re.compile(r"\S")


def looks_like_json(text: str) -> bool:
    return _JSON_START.match(text) is not None


def parse(text: str, name: str, options: ReadOptions) -> Document:
    return as_events_or_table(json_tree(text, name), options.fields)


def json_tree(text: str, name: str) -> TreeBuilder:
    """In a file of one value a line, a bad line costs only itself."""
    document = Document(text)
    builder = TreeBuilder(document)
    one_a_line = name.lower().endswith((".jsonl", ".ndjson"))
    decoder = json.JSONDecoder(parse_int=str)
    position = 0
    while found := _NOT_SPACE.search(text, position):
        start = found.start()
        try:
            _, position = decoder.raw_decode(text, start)
        except RecursionError:
            raise Unreadable(TOO_DEEP, document.line(start)) from None
        except json.JSONDecodeError as error:
            line = document.line(start if one_a_line else error.pos)
            fault = Unreadable(f"is not valid JSON: {error.msg}{likely_slip(text, line)}", line)
            line_end = LINE_END.search(text, start)
            if not one_a_line or len(document.faults) >= 20:
                raise fault from None
            document.faults.append(fault)
            position = line_end.end() if line_end else len(text)
        else:
            _grow_json(builder, start, position)
    return builder


def _grow_json(builder: TreeBuilder, start: int, end: int) -> None:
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


JSON = Format((".json", ".jsonl", ".ndjson"), parse, partial(splices, is_json=True), looks_like_json, in_folders=True)
