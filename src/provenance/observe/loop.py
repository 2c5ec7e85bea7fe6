"""The loop for every address: ask the judge what is wanted, get it, until there is a verdict."""

import asyncio
import contextlib
import logging
import os
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from provenance.errors import ProvenanceError
from provenance.judge.citations import CitationOutcome, RunContext, judge_subject
from provenance.judge.run import Reach, worth_archiving
from provenance.judge.verdicts import decide
from provenance.model import history as h
from provenance.model.codes import Reason, Verdict
from provenance.model.records import CitedUrl
from provenance.model.web import Fetched, Snapshot
from provenance.net.client import Client, RequestOptions
from provenance.observe.captures import Captures
from provenance.observe.fetch import look_at
from provenance.observe.papers import Papers
from provenance.observe.parser_pool import ParserPool
from provenance.observe.store_writer import StoreWriter
from provenance.registries.doi import Dois
from provenance.registries.github import Github
from provenance.registries.wayback import Wayback
from provenance.settings import Config
from provenance.store.database import State
from provenance.store.history import load_captures
from provenance.text import counted
from provenance.urls import arxiv_id, doi_in, is_doi, site, without_fragment

log = logging.getLogger(__name__)
Progress = Callable[[int, int], None]


@dataclass(repr=False)  # asyncio.run takes the repr of its result
class Survey:
    judged: dict[int, CitationOutcome] = field(default_factory=dict)  # by the identity of the citation
    updates: list[h.HistoryUpdate] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    inconclusive_reason: str = ""


@dataclass(slots=True)
class _Inquiry:
    subject: CitedUrl
    past: h.UrlHistory
    evidence: h.Evidence = field(default_factory=h.Evidence)
    snapshot: Snapshot | None = None


def survey(
    subjects: Sequence[CitedUrl],
    config: Config,
    state: State,
    run_context: RunContext,
    thorough: bool,
    progress: Progress,
) -> Survey:
    async def run() -> Survey:
        async with contextlib.AsyncExitStack() as stack:
            return await _Surveyor(subjects, config, state, run_context, progress, stack).run(thorough)

    _allow_many_sockets()
    try:
        return asyncio.run(run())
    except ExceptionGroup as group:
        error: BaseException = group
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        raise error from error.__cause__


def _allow_many_sockets() -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < 8192:
            resource.setrlimit(resource.RLIMIT_NOFILE, (8192 if hard < 0 else min(8192, hard), hard))


class _Surveyor:
    def __init__(
        self,
        subjects: Sequence[CitedUrl],
        config: Config,
        state: State,
        run_context: RunContext,
        progress: Progress,
        stack: contextlib.AsyncExitStack,
    ) -> None:
        self.subjects, self.config, self.run_context, self.progress = subjects, config, run_context, progress
        self.result, self.reach, self.writable = Survey(), Reach(), state.writable
        by_site: dict[str, deque[CitedUrl]] = {}
        for subject in subjects:
            by_site.setdefault(site(subject.url), deque()).append(subject)
        # The longest queues start first, since they decide when the run ends.
        self.lanes = deque(sorted(by_site.values(), key=len, reverse=True))
        self.writer = StoreWriter(state, [subject.url for lane in self.lanes for subject in lane])
        self.client, self.readers = Client(config.network), ParserPool(run_context.now)
        stack.callback(self.writer.close)
        stack.push_async_callback(self.client.aclose)
        stack.push_async_callback(self.readers.aclose)
        self.tasks = asyncio.TaskGroup()
        self.papers = Papers(self.client, config.registries, self.readers, self.writer)
        self.dois = Dois(self.client, config.registries, self.tasks)
        self.github = Github(self.client, config.registries, os.environ.get("GITHUB_TOKEN", "").strip())
        wayback = Wayback(self.client, config.registries, os.environ.get("WAYBACK_KEYS", "").strip())
        self.captures = Captures(wayback, self.writer, load_captures(state), run_context.now.date())
        self.siblings: dict[str, asyncio.Task[tuple[Fetched, Snapshot | None]]] = {}
        self.visited = asyncio.Event()
        self.sites_left = len(self.lanes)
        self.slots_to_spare: asyncio.Future[None] = asyncio.Future()

    async def run(self, thorough: bool) -> Survey:
        async with self.tasks:
            self.arxiv = self.tasks.create_task(self.papers.gather(self.subjects, None if thorough else self.visited))
            for subject in self.subjects:  # asked now, so that they fill whole batches
                if is_doi(subject.url) and not subject.excluded and not arxiv_id(subject.url):
                    self.dois.lookup(doi_in(subject.url))
            # Staying on a site keeps its connections warm. Spare drivers fill the gaps that pacing leaves.
            async with asyncio.TaskGroup() as drivers:
                for _ in range(min(len(self.lanes), 2 * self.config.network.concurrency)):
                    drivers.create_task(self.drive())
            self.visited.set()
        await self.weigh_run()
        if self.papers.pages_left and thorough and not self.result.inconclusive_reason:
            self.result.notes.append(f"The next check goes on with {counted(self.papers.pages_left, 'arXiv page')}.")
        if (
            self.config.registries.save_to_wayback
            and thorough
            and self.writable
            and not self.result.inconclusive_reason
        ):
            results = (each.result for each in self.result.judged.values())
            urls = dict.fromkeys(without_fragment(result.url) for result in results if worth_archiving(result))
            self.result.notes += await self.captures.secure(urls, self.config.registries.save_after_days)
        await self.writer.save()
        return self.result

    async def weigh_run(self) -> None:
        for canary in self.config.network.canaries:
            if self.reach.tried and not self.client.answered:
                await self.client.get(canary, RequestOptions(retry=False))
        self.result.inconclusive_reason = self.reach.inconclusive_reason(anyone_answered=self.client.answered)

    async def drive(self) -> None:
        while self.lanes:
            lane = self.lanes.popleft()
            _, at_once = self.client.limits(lane[0].url)
            if is_doi(lane[0].url):  # the resolver answers at once, and the time is spent at many publishers
                at_once *= 8
            async with asyncio.TaskGroup() as workers:
                first = workers.create_task(self.work(lane))
                # While there are more sites than slots, a second connection to one would only cost a handshake.
                if self.sites_left >= self.config.network.concurrency:
                    await asyncio.wait([first, self.slots_to_spare], return_when=asyncio.FIRST_COMPLETED)
                for _ in range(min(len(lane), at_once) - 1):
                    workers.create_task(self.work(lane))
            self.sites_left -= 1
            if self.sites_left < self.config.network.concurrency and not self.slots_to_spare.done():
                self.slots_to_spare.set_result(None)

    async def work(self, lane: deque[CitedUrl]) -> None:
        """Takes first looks only. The rest may wait on other hosts, so it goes on in a task of its own."""
        while lane:
            subject = lane.popleft()
            inquiry = _Inquiry(subject, await self.writer.past(subject.url))
            if not await self.pursue(inquiry, first_look_only=True):
                self.tasks.create_task(self.pursue(inquiry))

    async def pursue(self, inquiry: _Inquiry, *, first_look_only: bool = False) -> bool:
        """Returns whether the address is done."""
        try:
            while True:
                need = decide(inquiry.subject, inquiry.evidence, inquiry.past, self.run_context.now)
                if isinstance(need, h.UrlVerdict):
                    self.record(inquiry, need)
                    break
                if first_look_only and need != h.NeedLook():
                    return False
                inquiry.evidence = await self.supply(need, inquiry)
        except ProvenanceError:
            raise
        except Exception as error:
            log.exception("could not check %r", inquiry.subject.url)
            verdict = h.UrlVerdict(Verdict.UNKNOWN, Reason.INTERNAL_ERROR, type(error).__name__)
            self.record(_Inquiry(inquiry.subject, inquiry.past), verdict)
        await self.writer.save_if_due()
        return True

    async def supply(self, need: h.Need, inquiry: _Inquiry) -> h.Evidence:
        evidence, url = inquiry.evidence, inquiry.subject.url
        match need:
            case h.NeedLook(again):
                if again:
                    await asyncio.sleep(self.config.network.retry_wait)
                last = inquiry.past.readings[-1] if inquiry.past.readings and not again else None
                fetched, inquiry.snapshot = await look_at(self.client, self.readers, url, last)
                return replace(evidence, looks=(*evidence.looks, fetched))
            case h.NeedSibling(sibling):
                if sibling not in self.siblings:
                    probe = look_at(self.client, self.readers, sibling, probe=True)
                    self.siblings[sibling] = asyncio.create_task(probe)
                return replace(evidence, sibling=(await self.siblings[sibling])[0])
            case h.NeedPaper(paper):
                return replace(evidence, paper=(await self.arxiv)[paper])
            case h.NeedWork(doi):
                return replace(evidence, work=await self.dois.lookup(doi))
            case h.NeedRepository(name, urgent):
                return replace(evidence, repository=await self.github.lookup(name, urgent=urgent))
            case h.NeedCapture(near):
                return replace(evidence, captures={**evidence.captures, near: await self.captures.nearest(url, near)})

    def record(self, inquiry: _Inquiry, verdict: h.UrlVerdict) -> None:
        subject = inquiry.subject
        judgement = judge_subject(subject, verdict, inquiry.evidence, inquiry.past, self.run_context)
        self.reach.note(subject, inquiry.evidence, inquiry.past)
        for (_, citation), judged in zip(subject.cited_by, judgement.citations, strict=True):
            self.result.judged[id(citation)] = judged
        self.result.updates.append(judgement.standing)
        if reading := judgement.reading:
            self.writer.pending.readings.append((subject.url, reading))
            if inquiry.snapshot and not reading.snapshot_kept:
                self.writer.add_snapshot(inquiry.snapshot)
        self.progress(len(self.result.updates), len(self.subjects))
