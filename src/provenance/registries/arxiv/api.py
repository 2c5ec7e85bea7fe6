"""arXiv's API, through the `arxiv` package."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from types import SimpleNamespace
from typing import Any
from xml.etree import ElementTree

from provenance.model.records import Author
from provenance.model.registries import SeenVersion, Unavailable, Version
from provenance.model.web import Response
from provenance.net.client import RequestOptions
from provenance.net.hosts import Pace
from provenance.registries.arxiv.ids import ArxivId
from provenance.registries.batching import Batcher
from provenance.registries.interface import Context, Service

API = Service("arxiv_api", "https://export.arxiv.org", Pace(3, throttles_with=406))  # from arXiv's terms of use
BATCH = 100  # ids in one GET; some 650 make the address too long
_OPTIONS = RequestOptions(accept="application/atom+xml")
_ATOM = "{http://www.w3.org/2005/Atom}"
_TOTAL = "{http://a9.com/-/spec/opensearch/1.1/}totalResults"
_REJECTED_ID = re.compile(rb"incorrect id format for ([^\s<]+)")


@dataclass(frozen=True, slots=True)
class Entry:
    """One version of a paper, as the API or its abstract page gives it."""

    paper: str
    version: Version
    first_submitted: date
    doi: str = ""  # the journal's


class Api:
    """Looks ids up in batches. After one failure it is left alone for the run, as its throttling lasts hours."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._address = context.address(API)
        self._outage: Unavailable | None = None
        host = context.client.host(self._address)
        self.entries = Batcher(self._entries, BATCH, lambda: 0 if self._outage else host.wait, context.tasks)

    async def _entries(self, ids: Sequence[ArxivId]) -> Sequence[Entry | Unavailable | None]:
        """None for an id that the API leaves out, which it does in silence."""
        entries = await self._query([str(name) for name in ids])
        if isinstance(entries, Unavailable):
            return [entries] * len(ids)
        # Entries come in any order and never say which id they answer. A bare id's is the highest version.
        by_id = {}
        for entry in sorted(entries, key=lambda entry: entry.version.number):
            by_id[ArxivId(entry.paper)] = by_id[ArxivId(entry.paper, entry.version.number)] = entry
        return [by_id.get(name) for name in ids]

    async def _query(self, ids: list[str]) -> Sequence[Entry] | Unavailable:
        if self._outage:
            return self._outage
        loop = asyncio.get_running_loop()

        def fetch(url: str) -> Response:
            return asyncio.run_coroutine_threadsafe(self._context.client.get(url, _OPTIONS), loop).result()

        response, entries = await asyncio.to_thread(search, ids, self._address, fetch)
        if entries is not None:
            await self._keep(response, entries)
            return entries
        rejected = _REJECTED_ID.search(response.body) if response.status == 400 else None
        rest = [name for name in ids if not rejected or name.encode() != rejected[1]]
        if len(rest) < len(ids):
            return await self._query(rest) if rest else []
        why = "its response was not a whole feed" if response.ok else response.failure_text
        self._outage = Unavailable("arXiv's API", why)
        return self._outage

    async def _keep(self, response: Response, entries: Sequence[Entry]) -> None:
        store = self._context.versions
        new = [
            (entry.paper, entry.version.number)
            for entry in entries
            if not (await store.seen_versions(entry.paper)).get(entry.version.number, SeenVersion()).record_kept
        ]
        if new:
            await store.keep_record(response, new)


class _BadFeed(Exception):
    pass


@dataclass
class _Session:
    """Stands in for the package's `requests` session, which has no time-out and takes an error page for no results."""

    fetch: Callable[[str], Response]
    response: Response | None = None

    def get(self, url: str, **_: Any) -> SimpleNamespace:
        if self.response is not None:
            raise _BadFeed  # a batch fits one page, so paging means that entries were dropped
        self.response = self.fetch(url)
        if not self.response.ok or not _is_whole_feed(self.response.body):
            raise _BadFeed
        return SimpleNamespace(status_code=200, content=self.response.body)


def search(ids: Sequence[str], api: str, fetch: Callable[[str], Response]) -> tuple[Response, list[Entry] | None]:
    """The response, and its entries unless it cannot be trusted."""
    import arxiv  # slow to import, and many chronicles cite no arXiv paper

    session = _Session(fetch)
    client = arxiv.Client(page_size=len(ids), delay_seconds=0, num_retries=0)
    client.query_url_format = api + "/api/query?{}"
    client._session = session  # the package has no public way to change its transport
    try:
        entries = [_entry(result) for result in client.results(arxiv.Search(id_list=list(ids), max_results=None))]
    except (_BadFeed, ValueError):
        entries = None
    assert session.response is not None
    return session.response, entries


def versions_in(feed: bytes) -> dict[tuple[str, int], Version]:
    """By paper and number, from a response that was stored, which holds a whole batch."""
    _, entries = search(["any"], "", lambda _: Response("", 200, body=feed))
    return {(entry.paper, entry.version.number): entry.version for entry in entries or ()}


def _is_whole_feed(body: bytes) -> bool:
    try:
        feed = ElementTree.fromstring(body)
    except (ElementTree.ParseError, LookupError, ValueError):
        return False
    return feed.tag == f"{_ATOM}feed" and feed.findtext(_TOTAL, "").strip() == str(len(feed.findall(f"{_ATOM}entry")))


def _entry(result: Any) -> Entry:
    paper, _, number = result.get_short_id().rpartition("v")
    version = Version(
        number=int(number),
        titles=(result.title.strip(),),
        released=result.updated.date(),
        abstract=result.summary,
        comment=result.comment or "",
        authors=tuple(Author.named(author.name) for author in result.authors if author.name),
    )
    doi = (result.doi or "").strip().partition(" ")[0].lower()
    return Entry(re.sub(r"\.[A-Za-z-]+/", "/", paper), version, result.published.date(), doi)
