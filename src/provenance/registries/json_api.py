"""What the registries' JSON interfaces have in common."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from provenance.model.registries import Absent, Unavailable
from provenance.model.web import Response
from provenance.net.client import RequestOptions
from provenance.text.words import plain_line

AS_JSON = RequestOptions(accept="application/json")
T = TypeVar("T")


def read_json(registry: str, response: Response, read: Callable[[Any], T]) -> T | Unavailable:
    """What `read` makes of the body. A body in a shape that we do not expect is an outage, whatever its status."""
    if not response.ok:
        return Unavailable(registry, response.failure_text)
    try:
        return read(json.loads(response.body))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        return Unavailable(registry, "its response was not in the usual form")


def read_record(registry: str, response: Response, read: Callable[[Any], T]) -> T | Absent | Unavailable:
    """The same, where 404 and 410 mean that there is no such thing."""
    return Absent() if response.status in (404, 410) else read_json(registry, response, read)


def text(value: Any) -> str:
    """Any JSON value as one bounded line."""
    return plain_line(str(value or ""))[:1000]
