"""Everything that can answer a rule's questions."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from provenance.errors import ProvenanceError
from provenance.judge.evidence import Evidence, Unanswered
from provenance.judge.reach import most_sites_unreached
from provenance.model.excerpts import AboutText
from provenance.model.history import UrlHistory
from provenance.model.outcomes import RunContext
from provenance.model.questions import (
    Candidate,
    Fetch,
    History,
    Indexes,
    Lookup,
    MostSitesUnreached,
    Moves,
    Probe,
    Publication,
    Question,
    Reparse,
    Search,
    SearchTurn,
    SimilarPages,
)
from provenance.model.registries import Answer, IndexedWork, Ref, Replayed, Unavailable
from provenance.model.web import Page
from provenance.registries import REGISTRIES
from provenance.registries.interface import Context
from provenance.run import parser_calls
from provenance.run.excerpter import Excerpter
from provenance.run.fetcher import Fetcher
from provenance.run.parser_pool import ParserPool
from provenance.run.publications import Publications
from provenance.run.searcher import Searcher
from provenance.run.store_writer import StoreWriter

log = logging.getLogger(__name__)
A = TypeVar("A")
T = TypeVar("T")


class Sources:
    """Routes each question to whatever answers it, and gives equal questions one answer."""

    def __init__(
        self, context: Context, fetcher: Fetcher, parsers: ParserPool, writer: StoreWriter, run: RunContext
    ) -> None:
        self._context = context
        self._parsers = parsers
        self._writer = writer
        self._registries = {kind.name: kind(context) for kind in REGISTRIES}
        self._shared: dict[Question[Any], asyncio.Future[Any]] = {}
        searcher = Searcher(context, fetcher, parsers, writer, run.exclude)
        self._handlers: dict[type[Question[Any]], Callable[[Any], Awaitable[Any]]] = {
            Fetch: fetcher.fetch,
            Probe: fetcher.probe,
            Reparse: self._reparse,
            History: self._history,
            Lookup: self._lookup,
            Indexes: self._indexes,
            Search: self._search,
            AboutText: Excerpter(context, parsers, writer, run.now).answer,
            SearchTurn: searcher.turn,
            Moves: searcher.moves,
            SimilarPages: searcher.similar_pages,
            Candidate: searcher.candidate,
            MostSitesUnreached: self._most_sites_unreached,
        }
        # Several registries may answer `Search`, so it is routed by name.
        self._searches: dict[str, Callable[[Search], Awaitable[tuple[IndexedWork, ...] | Unavailable]]] = {}
        for name, registry in self._registries.items():
            handlers = dict(registry.handlers())
            if Search in handlers:
                self._searches[name] = handlers.pop(Search)
            self._handlers |= handlers
        self._publications = Publications(self._handlers[Publication], writer, context.settings, run)
        self._handlers[Publication] = self._publications.answer

    async def settle(
        self, rule: Callable[[Evidence], T], about: str, asking: Callable[[Question[Any]], None] | None = None
    ) -> T:
        """Runs a rule until it has every answer that it wants. `asking` is told of each question."""
        evidence = Evidence()
        while True:
            try:
                result = rule(evidence)
                break
            except Unanswered as wanted:
                question = wanted.question
            if asking:
                asking(question)
            try:
                answer = await self.answer(question)
            except ProvenanceError:
                raise
            except Exception as error:
                answer = error
            if isinstance(answer, Replayed) and answer.fetched.snapshot:
                self._writer.lend(answer.fetched.snapshot)
            evidence = evidence.plus(question, answer)
        for bug in evidence.bugs:
            log.error("a check of %r failed", about, exc_info=bug)
        return result

    def answer(self, question: Question[A]) -> Awaitable[A]:
        handler = self._handlers[AboutText if isinstance(question, AboutText) else type(question)]
        if not question.shared:
            return handler(question)
        if question not in self._shared:
            self._shared[question] = asyncio.ensure_future(handler(question))
        return self._shared[question]

    def start_lookup(self, ref: Ref) -> None:
        """Asks early, where that lets a registry fill whole batches."""
        if ref.authoritative and self._registries[ref.registry].batches:
            self.answer(Lookup(ref))

    async def start_publications(self, questions: Sequence[Publication]) -> None:
        """Asks early, to fill whole batches."""
        await self._publications.recall(questions)
        for question in questions:
            self.answer(question)

    def notes(self) -> list[str]:
        return [note for registry in self._registries.values() for note in registry.notes()]

    async def _lookup(self, question: Lookup) -> Answer:
        return await self._registries[question.ref.registry].lookup(question.ref, question.want)

    async def _indexes(self, _: Indexes) -> tuple[str, ...]:
        return tuple(self._searches)

    async def _search(self, question: Search) -> tuple[IndexedWork, ...] | Unavailable:
        return await self._searches[question.registry](question)

    async def _most_sites_unreached(self, _: MostSitesUnreached) -> bool:
        await self._context.pages_fetched.wait()
        return most_sites_unreached(self._context.client.traffic())

    async def _history(self, question: History) -> UrlHistory:
        return await self._writer.other_history(question.url)

    async def _reparse(self, question: Reparse) -> Page | None:
        response = await self._writer.snapshot(question.snapshot)
        page = await self._parsers.run(parser_calls.parse, response) if response else None
        return page if isinstance(page, Page) else None
