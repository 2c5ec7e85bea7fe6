"""arXiv's abstract pages, which alone can show a withdrawal or prove a paper absent."""

import asyncio
import contextlib
import re
from dataclasses import dataclass
from datetime import date

from provenance.model.codes import Reason
from provenance.model.records import Author
from provenance.model.registries import Absent, SeenVersion, Unavailable, Version
from provenance.model.web import Fetched, Response
from provenance.net.client import RequestOptions
from provenance.net.hosts import Pace
from provenance.registries.arxiv.api import Entry
from provenance.registries.arxiv.ids import ArxivId
from provenance.registries.budget import Budget
from provenance.registries.interface import Context, Service

SITE = Service("arxiv", "https://arxiv.org", Pace(15, throttles_with=406))  # the Crawl-delay of its robots.txt
_MISSING = {404: Reason.NOT_FOUND, 410: Reason.GONE}
_HISTORY_ROW = re.compile(r"\[v(\d{1,3})\]([^\[]*)")


@dataclass(frozen=True, slots=True)
class AbstractPage:
    """What an /abs/ page shows. `entry` is None where the page lacks the dates."""

    latest: int
    withdrawn: frozenset[int]
    entry: Entry | None


PageAnswer = AbstractPage | Absent | Unavailable


class AbstractPages:
    """Reads pages one at a time: first those that a verdict needs, then those that are only for the snapshots."""

    def __init__(self, context: Context) -> None:
        self.left_for_later: set[ArxivId] = set()
        self._context = context
        self._host = context.client.host(context.address(SITE))
        self._budget = Budget(context.settings.time_budget)
        self._answers: dict[ArxivId, PageAnswer] = {}
        self._optional_turn = asyncio.Lock()

    async def needed(self, name: ArxivId) -> PageAnswer:
        async with self._budget.turn:
            return await self._read(name, needed=True)

    async def if_time_allows(self, name: ArxivId) -> PageAnswer | None:
        """A thorough check waits for it. A plain one does only while other pages are being fetched."""
        async with self._optional_turn:
            await asyncio.sleep(0)  # so that the needed pages of the same batch queue first
            async with self._budget.turn:
                if name in self._answers or self._context.thorough or await self._turn_comes_soon():
                    return await self._read(name, needed=False)
        return None

    async def _turn_comes_soon(self) -> bool:
        if not self._host.wait:
            return True
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._context.pages_fetched.wait(), self._host.wait)
        return not self._context.pages_fetched.is_set()

    async def _read(self, name: ArxivId, *, needed: bool) -> PageAnswer:
        if name in self._answers:
            return self._answers[name]
        if why := self._budget.why_stop(self._host.wait):
            self.left_for_later.add(name)
            return Unavailable("arXiv", why)
        response = await self._context.get(SITE, f"/abs/{name}", RequestOptions(retry=needed))
        if response.status in _MISSING:  # nothing is dead at the first look
            await asyncio.sleep(self._context.client.settings.retry_wait)
            response = await self._context.get(SITE, f"/abs/{name}", RequestOptions())
        self._answers[name] = await self._answer(name, response)
        return self._answers[name]

    async def _answer(self, name: ArxivId, response: Response) -> PageAnswer:
        page = read_abstract_page(name, response.body) if response.ok else None
        if page is None and response.status not in _MISSING:
            why = "the response was not an abstract page" if response.ok else response.failure_text
            # arXiv takes it as an attack when a client goes on after a 403, so that counts double.
            self._budget.failed(why, weight=2 if response.status == 403 else 1)
            return Unavailable("arXiv", why, Fetched(response.url, response.status, (), response.failure, why))
        self._budget.succeeded()
        if page is None:
            return Absent(_MISSING[response.status], response.failure_text)
        store = self._context.versions
        shown = name.version or page.latest
        is_kept = (await store.seen_versions(name.paper)).get(shown, SeenVersion()).page_kept
        await store.keep_page(None if is_kept else response, name.paper, shown, withdrawn=shown in page.withdrawn)
        return page


def read_abstract_page(name: ArxivId, body: bytes) -> AbstractPage | None:
    """None unless it is that paper's abstract page."""
    from selectolax.lexbor import LexborHTMLParser  # slow to import, and otherwise used only by the parser processes

    if body.count(b"<div") > 5000:  # far more than any abstract page has, and deep nesting is slow to parse
        return None
    tree = LexborHTMLParser(body)
    meta = {node.attrs.get("name"): node.attrs.get("content") or "" for node in tree.tags("meta")}
    if not meta.get("citation_title") or not meta.get("citation_arxiv_id", "").endswith(name.paper[-7:]):
        return None
    history = tree.css_first(".submission-history")
    rows = {int(number): row for number, row in _HISTORY_ROW.findall(history.text() if history else "")}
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
        released = date.fromisoformat(meta.get("citation_online_date", str(first)).replace("/", "-"))
    except (KeyError, ValueError):
        return AbstractPage(latest, frozenset(withdrawn), None)
    names = (node.attrs.get("content") for node in tree.css('meta[name="citation_author"]'))
    authors = tuple(map(Author.named, filter(None, names)))
    version = Version(shown, (meta["citation_title"],), released=released, authors=authors)
    entry = Entry(name.paper, version, first, meta.get("citation_doi", "").lower())
    return AbstractPage(latest, frozenset(withdrawn), entry)
