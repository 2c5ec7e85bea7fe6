"""The requests of a search for a lost page. Nobody cited these addresses, so they come last and are few."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from protego import Protego

from provenance.model.codes import Reason
from provenance.model.questions import Candidate, Moves, Probe, SearchTurn, SimilarPages
from provenance.model.registries import Unavailable
from provenance.model.web import Fetched, Response
from provenance.net.addresses import redirect_target, requestable
from provenance.net.client import RequestOptions
from provenance.registries.budget import MOST_FAILURES, Budget
from provenance.registries.interface import Context
from provenance.run import parser_calls
from provenance.run.fetcher import Fetcher
from provenance.run.parser_calls import Sitemap
from provenance.run.parser_pool import ParserPool
from provenance.run.store_writer import StoreWriter
from provenance.text.urls import matches, other_www, site, split

REQUESTS_A_SEARCH = 15
MOST_SITEMAPS = 4
MOST_PAGES = 8
SITEMAP_BYTES = 10 * 2**20
ROBOTS_BYTES = 2**19  # RFC 9309 asks that at least 500 KiB be read
ROBOT_NAME = "provenance"  # not the whole User-Agent, any word of which would match another robot's rules
_OPTIONS = RequestOptions(retry=False, follow_up=True, most_bytes=SITEMAP_BYTES)
_SITE = "its site"


class Searcher:
    """Answers `SearchTurn`, `Moves`, `SimilarPages` and `Candidate`."""

    def __init__(
        self, context: Context, fetcher: Fetcher, parsers: ParserPool, writer: StoreWriter, exclude: Sequence[str]
    ) -> None:
        self._context = context
        self._fetcher = fetcher
        self._parsers = parsers
        self._writer = writer
        self._exclude = exclude
        self._turns: Counter[str] = Counter()
        self._budgets: dict[str, Budget] = defaultdict(lambda: Budget(context.settings.time_budget))
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._robots: dict[str, Protego | None] = {}
        self._sitemaps: dict[str, Sitemap | None] = {}
        self._stored_moves: asyncio.Future[dict[str, str]] | None = None

    async def turn(self, question: SearchTurn) -> Unavailable | None:
        """Only as many searches begin as can end, so that each run gets further."""
        await self._context.pages_fetched.wait()
        name = site(question.url)
        seconds = self._turns[name] * REQUESTS_A_SEARCH * self._context.client.host(question.url).pace.interval
        self._turns[name] += 1
        has_time = seconds < self._context.settings.time_budget / 4
        return None if has_time else Unavailable(_SITE, "the time budget ran out")

    async def moves(self, question: Moves) -> tuple[tuple[str, str], ...]:
        self._stored_moves = self._stored_moves or self._writer.run(self._writer.store.moves)
        known = await self._stored_moves | self._fetcher.moves
        return tuple((old, new) for old, new in known.items() if site(old) == question.site)

    async def candidate(self, question: Candidate) -> Fetched | Unavailable:
        await self._context.pages_fetched.wait()
        if matches(question.url, self._exclude):
            return Fetched(question.url, failure=Reason.EXCLUDED)
        async with self._locks[site(question.url)]:
            if why := self._budgets[site(question.url)].why_stop():
                return Unavailable(_SITE, why)
            fetched = await self._fetcher.probe(Probe(question.url))
            return self._trouble(question.url, fetched) or fetched

    async def similar_pages(self, question: SimilarPages) -> tuple[str, ...] | Unavailable:
        try:
            return await self._similar_pages(question)
        except _CutShort as stop:
            return stop.why

    async def _similar_pages(self, question: SimilarPages) -> tuple[str, ...]:
        url = question.url
        robots = await self._robots_of(url)
        if robots is None:
            url = other_www(url)
            robots = await self._robots_of(url)
        if robots is None:
            return ()
        # A site in a folder of a shared host has its sitemap there.
        folder = "/".join(split(url).path.split("/")[:-1][:2])
        usual = dict.fromkeys(["/sitemap.xml", f"{folder}/sitemap.xml"])
        waiting = _addresses(url, robots.sitemaps) or _addresses(url, usual)
        listings = []
        for _ in range(MOST_SITEMAPS):
            sitemap = await self._sitemap(waiting.pop(0)) if waiting else None
            if sitemap and sitemap.is_index:
                waiting[:0] = _addresses(url, await self._ranked([sitemap], question, MOST_SITEMAPS))
            elif sitemap:
                listings.append(sitemap)
        pages = await self._ranked(listings, question, MOST_PAGES) if listings else []
        return tuple(page for page in pages if robots.can_fetch(page, ROBOT_NAME))

    async def _ranked(self, sitemaps: list[Sitemap], question: SimilarPages, most: int) -> list[str]:
        ranked = await self._parsers.run(parser_calls.rank, sitemaps, question.url, question.titles, most)
        return ranked if isinstance(ranked, list) else []

    async def _robots_of(self, url: str) -> Protego | None:
        """None if the host does not answer."""
        address = redirect_target(url, "/robots.txt")
        async with self._locks[site(address)]:
            if address not in self._robots:
                response = await self._get(address)
                if response.status >= 500:  # it forbids everything, for as long as that lasts
                    self._budgets[site(address)].failed(why := f"robots.txt gave HTTP {response.status}", MOST_FAILURES)
                    raise _CutShort(Unavailable(_SITE, why))
                text = response.body[:ROBOTS_BYTES].decode("utf-8-sig", "replace") if response.ok else ""
                self._robots[address] = Protego.parse(text) if response.status else None
        return self._robots[address]

    async def _sitemap(self, url: str) -> Sitemap | None:
        async with self._locks[site(url)]:
            if url not in self._sitemaps:
                response = await self._get(url)
                read = await self._parsers.run(parser_calls.sitemap, response.body) if response.ok else None
                self._sitemaps[url] = read if isinstance(read, Sitemap) else None
        return self._sitemaps[url]

    async def _get(self, url: str) -> Response:
        if matches(url, self._exclude):
            return Response(url, failure=Reason.EXCLUDED)
        if why := self._budgets[site(url)].why_stop():
            raise _CutShort(Unavailable(_SITE, why))
        response = await self._context.client.get(url, _OPTIONS)
        if trouble := self._trouble(url, response):
            raise _CutShort(trouble)
        return response

    def _trouble(self, url: str, answer: Fetched | Response) -> Unavailable | None:
        """An answer that the next run may better, so that the search is not remembered as having found nothing."""
        is_offline = answer.failure is not None and not self._context.client.traffic().answered
        is_busy = answer.status in (429, 503) or answer.failure in (Reason.TIMEOUT, Reason.NOT_ASKED)
        if not is_offline and not is_busy:
            self._budgets[site(url)].succeeded()
            return None
        why = answer.detail or f"HTTP {answer.status}"
        self._budgets[site(url)].failed(why, MOST_FAILURES if answer.status == 429 else 1)
        return Unavailable(_SITE, why)


def _addresses(base: str, written: Iterable[str]) -> list[str]:
    """Sitemaps' addresses made whole, without those that are malformed."""
    urls = (redirect_target(base, quote(address, safe="%/:?&=[]")) for address in written)
    return [url for url in urls if requestable(url)]


class _CutShort(Exception):
    def __init__(self, why: Unavailable) -> None:
        self.why = why
