"""arXiv's API, through the `arxiv` package, and its abstract pages."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any
from xml.etree import ElementTree

from provenance.model.registries import AbstractPage, PaperVersion, Unavailable
from provenance.model.web import Response
from provenance.net.client import Client, RequestOptions
from provenance.settings import Registries
from provenance.text import figures
from provenance.urls import ArxivId

BATCH = 100  # ids in one GET; some 650 make the address too long
_ATOM = "{http://www.w3.org/2005/Atom}"
_TOTAL = "{http://a9.com/-/spec/opensearch/1.1/}totalResults"
_OFFENDER = re.compile(rb"incorrect id format for ([^\s<]+)")


@dataclass(frozen=True, slots=True)
class Batch:
    versions: tuple[PaperVersion, ...]
    response: Response


class _BadFeed(Exception):
    pass


@dataclass
class _Answer:
    content: bytes
    status_code: int = 200


@dataclass
class _Session:
    """Stands in for the package's `requests` session, which has no time-out and takes an error page for no results."""

    fetch: Callable[[str], Response]
    response: Response | None = None

    def get(self, url: str, **_: Any) -> _Answer:
        if self.response is not None:
            raise _BadFeed  # a batch fits one page, so paging means that entries were dropped
        self.response = self.fetch(url)
        if not self.response.ok or not is_whole_feed(self.response.body):
            raise _BadFeed
        return _Answer(self.response.body)


class Arxiv:
    def __init__(self, client: Client, settings: Registries) -> None:
        self._client, self._settings = client, settings
        self._outage: Unavailable | None = None

    async def query(self, ids: Sequence[str]) -> Batch | Unavailable:
        """Unknown ids are silently absent. After one failure the API is left alone, as its throttling lasts hours."""
        loop = asyncio.get_running_loop()

        def fetch(url: str) -> Response:
            request = self._client.get(url, RequestOptions(accept="application/atom+xml"))
            return asyncio.run_coroutine_threadsafe(request, loop).result()

        while not self._outage:
            response, versions = await asyncio.to_thread(search, ids, self._settings.arxiv_api, fetch)
            if versions is not None:
                return Batch(versions, response)
            offender = _OFFENDER.search(response.body) if response.status == 400 else None
            rest = [name for name in ids if not offender or name.encode() != offender[1]]
            if not rest:
                return Batch((), response)
            if len(rest) == len(ids):
                self._outage = Unavailable(
                    "arXiv's API", "its reply was not a whole feed" if response.ok else response.failure_text
                )
            ids = rest
        return self._outage

    def page_url(self, name: ArxivId) -> str:
        return f"{self._settings.arxiv}/abs/{name}"


def search(
    ids: Sequence[str], api: str, fetch: Callable[[str], Response]
) -> tuple[Response, tuple[PaperVersion, ...] | None]:
    """The reply, and its versions unless it cannot be trusted."""
    import arxiv

    client, session = arxiv.Client(page_size=len(ids), delay_seconds=0, num_retries=0), _Session(fetch)
    client.query_url_format = api + "/api/query?{}"
    client._session = session  # the package has no public way to change its transport
    try:
        versions = tuple(
            _version(result) for result in client.results(arxiv.Search(id_list=list(ids), max_results=None))
        )
    except (_BadFeed, ValueError):
        versions = None
    assert session.response is not None
    return session.response, versions


def is_whole_feed(body: bytes) -> bool:
    try:
        feed = ElementTree.fromstring(body)
    except (ElementTree.ParseError, LookupError, ValueError):
        return False
    return feed.tag == f"{_ATOM}feed" and feed.findtext(_TOTAL, "").strip() == str(len(feed.findall(f"{_ATOM}entry")))


def _version(result: Any) -> PaperVersion:
    paper, _, number = result.get_short_id().rpartition("v")
    return PaperVersion(
        paper=re.sub(r"\.[A-Za-z-]+/", "/", paper),
        number=int(number),
        title=result.title.strip(),
        first_submitted=result.published.date(),
        submitted=result.updated.date(),
        comment=result.comment or "",
        doi=(result.doi or "").strip().partition(" ")[0].lower(),
        figures=figures(f"{result.title} ; {result.summary}"),
    )


def read_abstract_page(name: ArxivId, body: bytes) -> AbstractPage | None:
    """None unless it is that paper's abstract page."""
    from selectolax.lexbor import LexborHTMLParser

    if body.count(b"<div") > 5000:  # no abstract page is, and deep nesting is slow to parse
        return None
    tree = LexborHTMLParser(body)
    meta = {node.attrs.get("name"): node.attrs.get("content") or "" for node in tree.tags("meta")}
    if not meta.get("citation_title") or not meta.get("citation_arxiv_id", "").endswith(name.paper[-7:]):
        return None
    history = tree.css_first(".submission-history")
    rows = {
        int(number): row for number, row in re.findall(r"\[v(\d{1,3})\]([^\[]*)", history.text() if history else "")
    }
    latest = max(rows, default=name.version or 1)
    shown = name.version or latest
    withdrawn = {number for number, row in rows.items() if "(withdrawn)" in row}
    for banner in (" ".join(node.text().split()) for node in tree.css("span.error")):
        if banner.startswith("This paper has been withdrawn"):
            withdrawn.add(shown)
        elif banner.startswith("A newer version of this paper has been withdrawn") and not withdrawn:
            withdrawn.add(latest)
    try:
        first = date.fromisoformat(meta["citation_date"].replace("/", "-"))
        submitted = date.fromisoformat(meta.get("citation_online_date", str(first)).replace("/", "-"))
    except (KeyError, ValueError):
        return AbstractPage(latest, frozenset(withdrawn), None)
    doi = meta.get("citation_doi", "").lower()
    version = PaperVersion(name.paper, shown, meta["citation_title"], first, submitted, doi=doi)
    return AbstractPage(latest, frozenset(withdrawn), version)
