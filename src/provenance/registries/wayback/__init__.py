"""The Wayback Machine: replaying captures, searching its index, and Save Page Now."""

import asyncio
import re
from dataclasses import replace
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from provenance.model.questions import Captures, Job, Replay, SaveCapture, Want
from provenance.model.registries import Absent, Answer, Capture, Record, Ref, Replayed, Unavailable
from provenance.model.web import Page
from provenance.net.hosts import Pace
from provenance.registries.budget import MOST_FAILURES, Budget
from provenance.registries.interface import Context, Handlers, Registry, Service
from provenance.registries.json_api import AS_JSON, read_json
from provenance.registries.wayback.captures import AGENCY, capture_at, from_stamp, stamp
from provenance.registries.wayback.replay import Replayer
from provenance.registries.wayback.saving import save_page
from provenance.text.urls import site

ARCHIVE = Service("wayback", "https://web.archive.org", Pace(2.5))  # 80% of its 30 searches a minute
INDEX_PATIENCE = 4  # times the usual deadline: a search often takes 30 to 60 seconds
MOST_ROWS = 30
_CITED_CAPTURE = re.compile(r"/web/(\d{14})(?:[a-z]{2}_)?/(.+)")


class Wayback(Registry):
    """Keeps copies of pages. Each job has its own share of the time budget, so that none can starve another."""

    name = "wayback"
    services = (ARCHIVE,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._base = context.address(ARCHIVE)
        self._budgets = {job: Budget(context.settings.time_budget / len(Job)) for job in Job}
        self._replayer = Replayer(context, self._base)
        self._replay_turns = {job: asyncio.Semaphore(2) for job in Job}
        self._index_turns = {job: asyncio.Lock() for job in Job}
        # A search comes before each save, so saves that shared the searches' queue or time would never have a turn.
        self._save_turn = asyncio.Lock()
        self._save_budget = Budget(context.settings.time_budget / len(Job))
        self._save_host = context.client.new_host(context.client.host(self._base).pace)

    @classmethod
    def identify(cls, url: str, page: Page | None) -> Ref | None:
        """A cited capture, as its time and its original address."""
        match = _CITED_CAPTURE.search(url) if site(url) == "web.archive.org" else None
        return Ref(cls.name, f"{match[1]}/{match[2]}", vouches=True, authoritative=True) if match else None

    async def lookup(self, ref: Ref, want: Want) -> Answer:
        """Replay sometimes swaps a capture for another, even of an error, while the index still lists it."""
        if want is Want.OPTIONAL:
            return Unavailable(AGENCY, "the capture itself was read")
        time, _, url = ref.id.partition("/")
        cited = from_stamp(time)
        listed = await self._search(Captures(url, cited, Job.REPAIR)) if cited else ()
        if isinstance(listed, Unavailable):
            return listed
        return Record(AGENCY) if any(capture.at == cited for capture in listed) else Absent(conclusive=False)

    def handlers(self) -> Handlers:
        return {Replay: self._replay, Captures: self._search, SaveCapture: self._save}

    async def _replay(self, question: Replay) -> Replayed | Absent | Unavailable:
        async with self._replay_turns[question.job]:
            if why := self._budgets[question.job].why_stop():
                return Unavailable(AGENCY, why)
            answer = await self._replayer.replay(question.url, question.near)
            self._note(self._budgets[question.job], answer)
            return answer

    async def _search(self, question: Captures) -> tuple[Capture, ...] | Unavailable:
        """Asks the index, since the availability API misses archived pages. A status of "-" is a repeat capture."""
        query = {
            "url": question.url,
            "output": "json",
            "fl": "timestamp,digest",
            "filter": "statuscode:30[12378]" if question.redirects else "statuscode:(200|-)",
            "closest": stamp(question.near),
            "sort": "closest",
            "limit": str(MOST_ROWS),
        }
        if question.since:
            query["from"] = stamp(question.since)
        client = self.context.client
        options = replace(AS_JSON, timeout=INDEX_PATIENCE * client.settings.timeout, retry=False)
        async with self._index_turns[question.job]:
            if why := self._budgets[question.job].why_stop():
                return Unavailable(AGENCY, why)
            response = await client.get(f"{self._base}/cdx/search/cdx?{urlencode(query)}", options)
            if response.status == 403 and b"AccessControlException" in response.body:  # the site opted out
                return ()
            answer = read_json(AGENCY, response, lambda rows: self._listed(rows, question.url))
            self._note(self._budgets[question.job], answer)
            return answer

    async def _save(self, question: SaveCapture) -> Capture | Unavailable:
        async with self._save_turn:
            if why := self._save_budget.why_stop():
                return Unavailable(AGENCY, why)
            answer = await save_page(self.context.client, self._save_host, self._base, question.url)
            self._note(self._save_budget, answer)
            return answer

    def _listed(self, rows: list[Any], url: str) -> tuple[Capture, ...]:
        """The nearest capture of each distinct body."""
        times: dict[str, datetime | None] = {}
        for time, digest in rows[1:]:
            times.setdefault(digest, from_stamp(time))
        return tuple(capture_at(self._base, at, url) for at in times.values() if at)

    def _note(self, budget: Budget, answer: object) -> None:
        if not isinstance(answer, Unavailable):
            budget.succeeded()
        elif answer.why == "HTTP 429":  # it blocks clients that go on
            for each in (*self._budgets.values(), self._save_budget):
                each.failed(answer.why, MOST_FAILURES)
        else:
            budget.failed(answer.why)
