"""The JSON report, written a citation at a time so that a large one is never whole in memory."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import fields, replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from provenance.errors import InputError
from provenance.judge.choices import choices_of
from provenance.model.report import Report

_BATCH = 500
# As JSON spells them. An escaped backslash is matched too, so that what follows it is not taken for an escape.
_CONTROL = re.compile(rb"\\(?:\\|u00[01].|[bf])|\x7f|\xc2[\x80-\x9f]")


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def render_json(report: Report) -> Iterator[bytes]:
    opening = b"{"
    for field in fields(report):
        kind: Any = field.type
        value, adapter = getattr(report, field.name), _adapter(kind)
        yield b'%s\n"%s": ' % (opening, field.name.encode())
        opening = b","
        if not isinstance(value, tuple) or not value:
            yield adapter.dump_json(value)
            continue
        for start in range(0, len(value), _BATCH):
            items = adapter.dump_json(value[start : start + _BATCH])[1:-1]
            # A patch tests for values just as they are recorded, and `vet` refuses to write a control character.
            yield (b"," if start else b"[") + (items if field.name == "suggestions" else _without_controls(items))
        yield b"]"
    yield b"\n}\n"


def _without_controls(json: bytes) -> bytes:
    if not any(first in json for first in b"\\\x7f\xc2"):  # far quicker to look for
        return json
    return _CONTROL.sub(lambda match: match[0] if match[0] == b"\\\\" else b" ", json)


def compressed(report: Report) -> bytes:
    compressor = zlib.compressobj(1)
    return b"".join(compressor.compress(part) for part in render_json(report)) + compressor.flush()


def parse_report(content: bytes | str, name: str) -> Report:
    try:
        report: Report = _adapter(Report).validate_json(content)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise InputError(f"{name} is not a provenance report: {where}{': ' * bool(where)}{fault['msg']}") from None
    return replace(report, choices=report.choices or choices_of(report))  # earlier releases wrote none


def report_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **_adapter(Report).json_schema()}
