"""Addresses as people and servers write them, repaired the way a browser repairs them."""

import re
from typing import NamedTuple
from urllib.parse import quote_from_bytes

import ada_url

from provenance.text.urls import is_web, without_fragment

LONGEST_URL = 65536
_PRINTABLE = bytes(range(33, 127))
_DEFAULT_PORTS = {"http": 80, "https": 443}
# Of an address that has been normalised, and so is ASCII and has a path.
_PARTS = re.compile(
    r"(?P<scheme>https?)://(?:[^/@]*@)?(?P<netloc>(?P<host>[\w.-]+|\[[\w:]+\])(?::(?P<port>[1-9]\d*))?)(?P<path>/.*)"
)


class Origin(NamedTuple):
    """A server. `netloc` is its host and port as an address spells them."""

    scheme: str
    host: str
    port: int
    netloc: str


class Target(NamedTuple):
    """An address as it is requested. `path` includes the query."""

    url: str
    origin: Origin
    path: str


def requestable(url: str) -> Target | None:
    """None for anything that is not a usable http or https address."""
    if not is_web(url.strip()):
        return None
    try:
        url = without_fragment(ada_url.normalize_url(url))
    except ValueError:
        return None
    if len(url) > LONGEST_URL or not (parts := _PARTS.fullmatch(url)):
        return None
    port = int(parts["port"] or _DEFAULT_PORTS[parts["scheme"]])
    return Target(url, Origin(parts["scheme"], parts["host"].strip("[]"), port, parts["netloc"]), parts["path"])


def redirect_target(base: str, location: str) -> str:
    """Where a Location header leads. `location` holds its bytes as Latin-1, and they are passed on as they came."""
    raw = location.encode("latin-1").strip()
    try:
        return ada_url.join_url(base, quote_from_bytes(raw, _PRINTABLE))
    except ValueError:
        return location
