"""The keys under which a replay tool looks an address up in a package's index."""

import re
from urllib.parse import quote, unquote_to_bytes, urlsplit

_WWW = re.compile(r"^www\d*\.")
_NOT_ESCAPED = "!\"$&'()*+,-./:;<=>?@[\\]^_`{|}~"


def keys_of(url: str) -> set[str]:
    """Readers differ: one follows the CDXJ specification to the letter, and pywb simplifies the address further.

    `url` is normalised, as a browser would send it.
    """
    parts = urlsplit(url.lower())
    host, port = parts.hostname or "", f":{parts.port}" if parts.port else ""
    literal = _key(host, port, parts.path, parts.query)
    path = re.sub("/+", "/", _least_escaped(parts.path)).rstrip("/") or "/"
    query = "&".join(sorted(_least_escaped(parts.query).split("&"), key=lambda item: item.split("=", 1)))
    return {literal, _key(_WWW.sub("", host), port, path, query)}


def _key(host: str, port: str, path: str, query: str) -> str:
    return f"{','.join(reversed(host.split('.')))}{port}){path}{'?' if query else ''}{query}"


def _least_escaped(text: str) -> str:
    return quote(unquote_to_bytes(text), safe=_NOT_ESCAPED).lower()
