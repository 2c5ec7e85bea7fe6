"""One run: every address is judged and checked, and then every event."""

import asyncio
import asyncio.sslproto
import contextlib
import logging
from collections import Counter, deque
from collections.abc import Callable, Coroutine, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from provenance.checks.events import check_event
from provenance.checks.events.identifiers import publications_wanted
from provenance.checks.runner import check_citations
from provenance.config.keys import Config
from provenance.errors import ProvenanceError
from provenance.judge import reach
from provenance.judge.evidence import Evidence
from provenance.judge.verdicts import judge_url
from provenance.model.codes import Reason, Verdict
from provenance.model.history import HistoryUpdate
from provenance.model.outcomes import (
    CitationOutcome,
    EventOutcome,
    Note,
    Observation,
    RunContext,
    RunOutcome,
    UrlVerdict,
)
from provenance.model.questions import Fetch, History, Question, Reparse
from provenance.model.records import CitationKey, CitedUrl, Event, EventKey, UnlinkedEntry
from provenance.net.client import Client, RequestOptions
from provenance.registries import PACES
from provenance.registries.interface import Context
from provenance.run.fetcher import Fetcher
from provenance.run.parser_pool import ParserPool
from provenance.run.sources import Sources
from provenance.run.store_writer import StoreWriter
from provenance.run.unlinked import UnlinkedEntries, not_looked_up
from provenance.run.versions import StoredVersions
from provenance.store.interface import Store
from provenance.text.urls import is_doi_resolver, site
from provenance.text.words import counted

log = logging.getLogger(__name__)
Progress = Callable[[int, int], None]
OPEN_FILES = 8192
TLS_BUFFER = 32 * 2**10  # bytes for each connection; at asyncio's own 256 KB, they can outweigh the rest of a run
RESOLVER_FAN_OUT = 8  # a resolver answers at once, and the time is spent at many publishers
EVENTS_AT_ONCE = 8  # each may hold a whole source in memory


def check_urls(
    urls: Sequence[CitedUrl],
    config: Config,
    store: Store,
    run: RunContext,
    progress: Progress,
    entries: Sequence[UnlinkedEntry] = (),
) -> RunOutcome:
    outcomes: list[RunOutcome] = []  # not returned from the coroutine, whose result asyncio turns into a string

    async def main() -> None:
        async with contextlib.aclosing(_Run(urls, entries, config, store, run, progress)) as running:
            outcomes.append(await running.finish())

    _allow_many_sockets()
    try:
        # With a factory, the runner leaves the calling thread's own event loop as it was.
        with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
            runner.run(main())
    except ExceptionGroup as group:
        error: BaseException = group
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        raise error from error.__cause__
    return outcomes[0]


class _Run:
    def __init__(
        self,
        urls: Sequence[CitedUrl],
        entries: Sequence[UnlinkedEntry],
        config: Config,
        store: Store,
        run: RunContext,
        progress: Progress,
    ) -> None:
        self._urls = urls
        self._entries = entries
        self._done = 0
        self._run = run
        self._progress = progress
        self._queues = _by_host(urls, store.postponed())
        self._client = Client(config.network, PACES)
        self._parsers = ParserPool()
        self._writer = StoreWriter(store, [cited.url for queue in self._queues for cited in queue])
        self._background = asyncio.TaskGroup()
        self._pages_fetched = asyncio.Event()
        versions = StoredVersions(self._writer, self._parsers, run.now)
        fetcher = Fetcher(self._client, self._parsers, run.now)
        context = Context(
            self._client, config.registries, run.thorough, self._background, versions, fetcher.read, self._pages_fetched
        )
        self._sources = Sources(context, fetcher, self._parsers, self._writer, run)
        self._unlinked = UnlinkedEntries(self._sources, self._writer, config.registries, run)
        self._citations: dict[CitationKey, CitationOutcome] = {}
        self._events: dict[EventKey, EventOutcome] = {}
        self._updates: list[HistoryUpdate] = []
        self._notes: Counter[Note] = Counter()

    async def aclose(self) -> None:
        await self._parsers.aclose()
        await self._client.aclose()
        self._writer.close()

    async def finish(self) -> RunOutcome:
        async with self._background:
            await self._check_all_urls()
            inconclusive = await self._inconclusive_reason()
            if inconclusive:
                unlinked = not_looked_up(self._entries, self._run)
            else:
                await self._check_all_events()
                unlinked = await self._unlinked.check(self._entries, self._step)
        await self._writer.finish()
        notes = [note.text.replace("{}", counted(count, note.noun), 1) for note, count in self._notes.items()]
        notes = [] if inconclusive else self._sources.notes() + notes
        return RunOutcome(self._citations, self._events, tuple(self._updates), tuple(notes), inconclusive, unlinked)

    def _step(self) -> None:
        self._done += 1
        self._progress(self._done, len(self._urls) + len(self._entries))

    async def _check_all_urls(self) -> None:
        for cited in self._urls:
            with contextlib.suppress(Exception):  # it is raised again, and logged, when the address has its turn
                for ref in () if cited.excluded else self._run.identify(cited.url, None):
                    self._sources.start_lookup(ref)
        waiting = iter(self._queues)
        checks = asyncio.TaskGroup()

        async def work_through(queue: deque[CitedUrl]) -> None:
            """An address holds its site's queue only for its first request. The rest may wait on other hosts."""
            while queue:
                released = asyncio.Event()
                checks.create_task(self._check_url(queue.popleft(), released))
                await released.wait()

        async def take_sites() -> None:
            """Site by site, so that a site's connections stay open while it is being asked."""
            for queue in waiting:
                url = queue[0].url
                at_once = self._client.host(url).pace.concurrency * (RESOLVER_FAN_OUT if is_doi_resolver(url) else 1)
                await _together(min(len(queue), at_once), partial(work_through, queue))

        async with checks:
            # More sites are open than there are request slots, to fill the pauses that pacing leaves.
            await _together(min(len(self._queues), 2 * self._client.settings.concurrency), take_sites)
            self._pages_fetched.set()

    async def _check_url(self, cited: CitedUrl, released: asyncio.Event) -> None:
        def asking(question: Question[Any]) -> None:
            if question != Fetch(cited.url) and not isinstance(question, (Reparse, History)):
                released.set()

        run, history = self._run, await self._writer.history_of(cited.url)
        seen = Observation(cited, history, UrlVerdict(Verdict.UNKNOWN, Reason.INTERNAL_ERROR))
        try:
            seen, additions = await self._sources.settle(partial(judge_url, cited, history, run), cited.url, asking)
            await self._writer.add(*additions)
            del additions  # its snapshot may be large, and the checks may wait long
            outcome = await self._sources.settle(partial(check_citations, seen, run), cited.url, asking)
        except ProvenanceError:
            raise
        except Exception:  # a verdict that was reached stands
            log.exception("could not check %r", cited.url)
            outcome = check_citations(replace(seen, met_a_bug=True), run, Evidence(), checks=())
        released.set()
        self._citations |= {citation.key: citation for citation in outcome.citations}
        self._updates.append(outcome.update)
        self._notes.update(outcome.notes)
        self._step()
        await self._writer.add(*outcome.additions)

    async def _check_all_events(self) -> None:
        events = {event.key: event for cited in self._urls for event, _ in cited.cited_by}
        waiting = iter(events.values())
        wanted = (publications_wanted(event, self._outcomes(event), self._run) for event in events.values())
        await self._sources.start_publications([question for questions in wanted for question in questions])

        async def work() -> None:
            for event in waiting:
                if outcomes := self._outcomes(event):
                    rule = partial(check_event, event, outcomes, self._run)
                    self._events[event.key] = await self._sources.settle(rule, event.id)

        await _together(EVENTS_AT_ONCE, work)

    def _outcomes(self, event: Event) -> list[CitationOutcome]:
        """Empty if only some of its citations were to be checked."""
        outcomes = [self._citations.get(event.key_of(citation)) for citation in event.citations]
        return list(filter(None, outcomes)) if all(outcomes) else []

    async def _inconclusive_reason(self) -> str:
        if self._parsers.never_started:
            return "the process that parses pages could not be started"
        canaries = self._client.settings.canaries
        for canary in canaries:
            if reach.wants_canaries(self._client.traffic()):
                await self._client.get(canary, RequestOptions(retry=False))
        return reach.inconclusive_reason(self._client.traffic(), set(map(site, canaries)))


def _by_host(urls: Sequence[CitedUrl], postponed: Mapping[str, datetime]) -> list[deque[CitedUrl]]:
    """The longest queues come first, since they decide when the run ends. In each, those that have waited longest."""
    queues: dict[str, deque[CitedUrl]] = {}
    never = datetime.max.replace(tzinfo=UTC)
    for cited in sorted(urls, key=lambda cited: postponed.get(cited.url, never)):
        queues.setdefault(site(cited.url), deque()).append(cited)
    return sorted(queues.values(), key=len, reverse=True)


async def _together(count: int, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
    async with asyncio.TaskGroup() as workers:
        for _ in range(count):
            workers.create_task(work())


def _allow_many_sockets() -> None:
    """Both settings are the whole process's, since neither can be made for one connection."""
    asyncio.sslproto.SSLProtocol.max_size = TLS_BUFFER
    with contextlib.suppress(ImportError, ValueError, OSError):  # where the system has no such limit
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES if hard < 0 else min(OPEN_FILES, hard), hard))
