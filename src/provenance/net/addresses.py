"""Addresses as people and servers write them, repaired the way a browser repairs them."""

import re
from urllib.parse import quote_from_bytes

import ada_url
import httpx

from provenance.text.urls import is_web, without_fragment

_PRINTABLE = bytes(range(33, 127))
_HOST_NAME = re.compile(rb"[\w.:-]+")


def requestable(url: str) -> httpx.URL | None:
    """None for anything that is not a usable http or https address."""
    if not is_web(url.strip()):
        return None
    try:
        parsed = httpx.URL(without_fragment(ada_url.normalize_url(url)))
    except (ValueError, httpx.InvalidURL):
        return None
    return parsed if _HOST_NAME.fullmatch(parsed.raw_host) and parsed.port != 0 else None


def redirect_target(base: str, location: str) -> str:
    """Where a Location header leads. `location` holds its bytes as Latin-1, and they are passed on as they came."""
    raw = location.encode("latin-1").strip()
    try:
        return ada_url.join_url(base, quote_from_bytes(raw, _PRINTABLE))
    except ValueError:
        return location
