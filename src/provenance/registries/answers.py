"""What the registries' JSON interfaces have in common."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from provenance.model.registries import Absent, Unavailable
from provenance.model.web import Response

JSON = "application/json"
T = TypeVar("T")


def understood(registry: str, response: Response, read: Callable[[Any], T]) -> T | Unavailable:
    """A reply in a shape that we do not expect is an outage, however it is numbered."""
    if not response.ok:
        return Unavailable(registry, response.failure_text)
    try:
        return read(json.loads(response.body))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        return Unavailable(registry, "its reply was not in the usual form")


def found(registry: str, response: Response, read: Callable[[Any], T]) -> T | Absent | Unavailable:
    return Absent() if response.status in (404, 410) else understood(registry, response, read)


def text(value: Any) -> str:
    return " ".join(str(value or "").encode(errors="replace").decode().split())[:1000]
