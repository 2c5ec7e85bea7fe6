"""The JSON report, written a citation at a time so that a large one is never whole in memory."""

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
            yield (b"," if start else b"[") + adapter.dump_json(value[start : start + _BATCH])[1:-1]
        yield b"]"
    yield b"\n}\n"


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
