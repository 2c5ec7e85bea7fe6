"""Gathering for all arXiv papers together: the API in batches, then the pages that there is time for."""

import asyncio
import contextlib
import hashlib
import time
from collections.abc import Sequence
from dataclasses import replace

from provenance.judge.papers import Urgency, pages_wanted, versions_wanted, wants_second_look
from provenance.model.records import Citation, CitedUrl, Event
from provenance.model.registries import Paper, SeenVersion, Unavailable
from provenance.model.web import Response
from provenance.net.client import Client, RequestOptions
from provenance.observe.fetch import bare_look
from provenance.observe.parser_pool import ParserPool
from provenance.observe.store_writer import StoreWriter
from provenance.registries.arxiv import BATCH, Arxiv, read_abstract_page
from provenance.settings import Registries
from provenance.store.history import chunks, load_versions
from provenance.urls import ArxivId, arxiv_id


class Papers:
    def __init__(self, client: Client, settings: Registries, readers: ParserPool, writer: StoreWriter) -> None:
        self._client, self._readers, self._writer = client, readers, writer
        self._arxiv = Arxiv(client, settings)
        self._deadline = time.monotonic() + settings.time_budget
        self._papers: dict[str, Paper] = {}
        self._failures = 0
        self.pages_left = 0

    async def gather(self, subjects: Sequence[CitedUrl], others_done: asyncio.Event | None) -> dict[str, Paper]:
        """A page that is only for the record is taken while other work runs; with no event, until the budget ends."""
        cited: dict[str, list[tuple[ArxivId, Event, Citation]]] = {}
        for subject in subjects:
            if not subject.excluded and (name := arxiv_id(subject.url)):
                cited.setdefault(name.paper, []).extend((name, *pair) for pair in subject.cited_by)
        if not cited:
            return {}
        seen = await self._writer.run(load_versions, list(cited))
        papers = self._papers = {paper: Paper(seen=seen[paper]) for paper in cited}
        # The bare id gives the latest version, whose withdrawal also concerns a pinned one.
        await self._query([ArxivId(p, v) for p in cited for v in {None, *(name.version for name, _, _ in cited[p])}])
        await self._query([ArxivId(p, v) for p in cited for v in versions_wanted(cited[p], papers[p])])
        wanted = [(urgency, ArxivId(p, v)) for p in cited for v, urgency in pages_wanted(cited[p], papers[p]).items()]
        for urgency, name in sorted(wanted, key=lambda pair: pair[0]):
            if await self._turn_comes(name, others_done if urgency is Urgency.SNAPSHOT else None):
                await self._visit(name, retry=urgency is Urgency.DOUBT)
            else:
                self.pages_left += 1
        return papers

    async def _query(self, names: Sequence[ArxivId]) -> None:
        for batch in chunks(names, BATCH):
            answer = await self._arxiv.query([str(name) for name in batch])
            if isinstance(answer, Unavailable):
                self._papers.update({name.paper: replace(self._papers[name.paper], outage=answer) for name in batch})
                continue
            unkept = []
            for version in sorted(answer.versions, key=lambda version: version.number):
                if paper := self._papers.get(version.paper):
                    # Entries come in any order and never say which id they answer. The bare id's is the highest,
                    # which holds too if a pinned id asked for the same one.
                    keys: list[int | None] = [version.number, *([None] if ArxivId(version.paper) in batch else [])]
                    self._papers[version.paper] = replace(
                        paper, records={**paper.records, **dict.fromkeys(keys, version)}
                    )
                    if not paper.seen.get(version.number, SeenVersion()).record_kept:
                        unkept.append(version)
            if unkept and (digest := await self._snapshot(answer.response)):
                self._writer.pending.versions += [(v.paper, v.number, {"record_snapshot": digest}) for v in unkept]

    async def _turn_comes(self, name: ArxivId, others_done: asyncio.Event | None) -> bool:
        wait = self._client.host(self._arxiv.page_url(name)).wait
        if self._failures >= 3 or time.monotonic() + wait > self._deadline:
            return False
        if others_done is None or not wait:
            return True
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(others_done.wait(), wait)
        return not others_done.is_set()

    async def _visit(self, name: ArxivId, *, retry: bool) -> None:
        response = await self._client.get(self._arxiv.page_url(name), RequestOptions(retry=retry))
        paper = self._papers[name.paper]
        looks = {**paper.looks, name.version: (*paper.looks.get(name.version, ()), bare_look(response))}
        page = read_abstract_page(name, response.body) if response.ok else None
        pages = {**paper.pages, name.version: page} if page else paper.pages
        paper = self._papers[name.paper] = replace(paper, looks=looks, pages=pages)
        # arXiv takes it as an attack when a client goes on after a 403, so that counts double.
        self._failures = 0 if page or response.status in (404, 410) else self._failures + 1 + (response.status == 403)
        if page:
            shown = name.version or page.latest
            columns: dict[str, object] = {"withdrawn": shown in page.withdrawn}
            if not paper.seen.get(shown, SeenVersion()).page_kept:
                columns["page_snapshot"] = await self._snapshot(response)
            self._writer.pending.versions.append((name.paper, shown, columns))
            await self._writer.save_if_due()
        elif wants_second_look(paper, name.version):
            await asyncio.sleep(self._client.settings.retry_wait)
            await self._visit(name, retry=retry)

    async def _snapshot(self, response: Response) -> str | None:
        answer = await self._readers.read(response, hashlib.sha256(response.body).hexdigest(), parse=False)
        if isinstance(answer, str) or answer[1] is None:
            return None
        self._writer.add_snapshot(answer[1])
        return answer[1].digest
