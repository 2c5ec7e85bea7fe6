"""The proxy that the environment names for an address."""

import base64
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes, urlsplit

from provenance.errors import InputError
from provenance.net.addresses import Origin, requestable


@dataclass(frozen=True, slots=True)
class Proxy:
    """`headers` carry the name and password that are in its address."""

    url: str
    origin: Origin
    headers: dict[str, bytes]


def proxy_for(scheme: str, netloc: str, variables: Mapping[str, str]) -> Proxy | None:
    """Only the variable that applies is read, so that a SOCKS proxy which would not be used is no error."""
    address = variables.get(scheme) or variables.get("all")
    if not address or urllib.request.proxy_bypass(netloc):
        return None
    target = requestable(address if "://" in address else f"http://{address}")
    if target is None:
        raise InputError(f"the proxy for {scheme} must be an http:// or https:// address; set {scheme}_proxy")
    parts, headers = urlsplit(target.url), {}
    if parts.username or parts.password:
        credentials = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
        headers["Proxy-Authorization"] = b"Basic " + base64.b64encode(credentials)
    return Proxy(target.url, target.origin, headers)
