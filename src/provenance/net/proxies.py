"""The proxy that the environment names for an address."""

import urllib.request
from collections.abc import Mapping

import httpx

from provenance.errors import InputError


def proxy_for(url: httpx.URL, proxies: Mapping[str, str]) -> httpx.Proxy | None:
    """Only the variable that applies is read. httpx reads them all, and fails on a SOCKS one that it would not use."""
    address = proxies.get(url.scheme) or proxies.get("all")
    if not address or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    try:
        proxy = httpx.Proxy(address if "://" in address else f"http://{address}")
    except (ValueError, httpx.InvalidURL):
        proxy = None
    if proxy is None or proxy.url.scheme not in ("http", "https"):
        raise InputError(f"the proxy for {url.scheme} must be an http:// or https:// address; set {url.scheme}_proxy")
    return proxy
