"""The calls that are made in the parser's process. Each imports what it needs there, so the parent need not."""

import importlib
import zlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from provenance.model.excerpts import AboutText
from provenance.model.web import Page, Response, Snapshot
from provenance.text.urls import site


class Sitemap(NamedTuple):
    """Its addresses are compressed, so that a run can keep many sitemaps."""

    is_index: bool
    packed: bytes


def get_ready() -> None:
    for module in ("provenance.pages.extract", "provenance.store.warc"):
        importlib.import_module(module)


def parse(response: Response) -> Page:
    from provenance.pages.extract import read_page

    return read_page(response)


def pack(response: Response, sha256: str, taken: datetime) -> Snapshot:
    from provenance.store.warc import pack_response

    return pack_response(response, sha256, taken)


def parse_and_pack(response: Response, real_url: str, sha256: str, taken: datetime) -> tuple[Page, Snapshot | None]:
    """Links are resolved against `real_url`, which may hold a secret. With no hash, no snapshot is wanted."""
    return parse(replace(response, url=real_url)), pack(response, sha256, taken) if sha256 else None


def excerpt(question: AboutText[Any], response: Response | None) -> object:
    from provenance.pages import excerpts

    return excerpts.excerpt(question, response)


def sitemap(body: bytes) -> Sitemap:
    from provenance.pages.sitemaps import read_sitemap

    is_index, urls = read_sitemap(body)
    return Sitemap(is_index, zlib.compress("\n".join(urls).encode(), 1))


def rank(sitemaps: Sequence[Sitemap], lost: str, titles: Sequence[str], most: int) -> list[str]:
    """An index may name sitemaps anywhere and by any name. A sitemap speaks only for its own host's pages."""
    from provenance.pages.sitemaps import most_alike

    urls = [url for sitemap in sitemaps for url in zlib.decompress(sitemap.packed).decode().split()]
    if sitemaps[0].is_index:
        return list(dict.fromkeys([*most_alike(urls, lost, titles), *urls]))[:most]
    return most_alike([url for url in urls if site(url) == site(lost)], lost, titles)[:most]
