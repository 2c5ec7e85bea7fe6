"""Addresses as people and servers write them, made fit to request."""

import contextlib
import re
from urllib.parse import quote_from_bytes, urljoin

import httpx

from provenance.urls import is_web, split, without_fragment

_PRINTABLE = bytes(range(33, 127))


def requestable(url: str) -> httpx.URL | None:
    """None for anything that is not a usable http or https address."""
    url = re.sub(r"[\t\r\n]", "", without_fragment(url).strip())
    if not is_web(url):
        return None
    parsed = _parsed(url)
    if parsed is None and not (host := split(url).netloc).isascii():
        # Browsers accept names that IDNA 2008 forbids, emoji among them.
        with contextlib.suppress(UnicodeError):
            parsed = _parsed(url.replace(host, host.encode("idna").decode(), 1))
    return parsed


def _parsed(url: str) -> httpx.URL | None:
    try:
        parsed = httpx.URL(url)
    except (httpx.InvalidURL, ValueError):
        return None
    plausible = re.fullmatch(rb"[\w.:-]+", parsed.raw_host) and 0 < (80 if parsed.port is None else parsed.port) < 65536
    return parsed if plausible else None


def redirect_target(base: str, location: str) -> str:
    """`location` holds the header's bytes as Latin-1. They are UTF-8 if they can be, and otherwise kept as sent."""
    raw = location.encode("latin-1").strip()
    try:
        location = raw.decode()
    except UnicodeDecodeError:
        location = quote_from_bytes(raw, _PRINTABLE)
    path, mark, query = location.partition("?")
    try:
        return urljoin(base, path.replace("\\", "/") + mark + query)
    except ValueError:
        return location
