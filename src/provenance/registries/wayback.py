"""The Wayback Machine: replaying captures, searching its index, and Save Page Now."""

import asyncio
import os
import re
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

from provenance.model.codes import Reason
from provenance.model.questions import Captures, Job, Replay, SaveCapture, Want
from provenance.model.registries import Absent, Answer, Capture, Record, Ref, Replayed, Unavailable
from provenance.model.web import Hop, Page, Response
from provenance.net.addresses import redirect_target
from provenance.net.client import RequestOptions
from provenance.net.hosts import Pace, http_date
from provenance.registries.budget import MOST_FAILURES, Budget
from provenance.registries.interface import Context, Handlers, Registry, Service
from provenance.registries.json_api import AS_JSON, read_json, text
from provenance.text.urls import site

ARCHIVE = Service("wayback", "https://web.archive.org", Pace(2.5))  # 80% of its 30 searches a minute
INDEX_PATIENCE = 4  # times the usual deadline: a search often takes 30 to 60 seconds
MOST_ROWS = 30
FASTER = 10  # than searches: the limits are 600 and 30 a minute
MOST_STEPS = 12
TURNS_A_SAVE = 4  # it allows six captures a minute
MOST_POLLS = 48  # two minutes at the usual pace, which is as long as a capture may take
_NEEDS_KEYS = "it needs an archive.org account's keys in WAYBACK_KEYS, as access:secret"
_AGENCY = "The Wayback Machine"
_REPLAY_ADDRESS = re.compile(r"/web/(\d{1,14})(?:[a-z]{2}_)?/(.+)")
_CITED_CAPTURE = re.compile(r"/web/(\d{14})(?:[a-z]{2}_)?/(.+)")
T = TypeVar("T")


def stamp(at: datetime) -> str:
    return f"{at.year:04}{at:%m%d%H%M%S}"


def from_stamp(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y%m%d%H%M%S").replace(tzinfo=UTC)
    except ValueError:
        return None


def capture_at(base: str, at: datetime, url: str) -> Capture:
    return Capture(f"{base}/web/{stamp(at)}/{url}", at)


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
        # A search comes before each save, so saves that shared the searches' queue or time would never have a turn.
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
            return Unavailable(_AGENCY, "the capture itself was read")
        time, _, url = ref.id.partition("/")
        cited = from_stamp(time)
        listed = await self._search(Captures(url, cited, Job.REPAIR)) if cited else ()
        if isinstance(listed, Unavailable):
            return listed
        return Record(_AGENCY) if any(capture.at == cited for capture in listed) else Absent(conclusive=False)

    def handlers(self) -> Handlers:
        return {Replay: self._replay, Captures: self._search, SaveCapture: self._save}

    async def _replay(self, question: Replay) -> Replayed | Absent | Unavailable:
        budget = self._budgets[question.job]
        async with self._replay_turns[question.job]:
            if why := budget.why_stop():
                return Unavailable(_AGENCY, why)
            return self._noted(await self._replayer.replay(question.url, question.near), budget)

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
        options = replace(AS_JSON, timeout=INDEX_PATIENCE * self.context.client.settings.timeout, retry=False)
        budget = self._budgets[question.job]
        async with budget.turn:
            if why := budget.why_stop():
                return Unavailable(_AGENCY, why)
            response = await self.context.get(ARCHIVE, f"/cdx/search/cdx?{urlencode(query)}", options)
            if response.status == 403 and b"AccessControlException" in response.body:  # the site opted out
                return ()
            return self._noted(read_json(_AGENCY, response, lambda rows: self._listed(rows, question.url)), budget)

    async def _save(self, question: SaveCapture) -> Capture | Unavailable:
        async with self._save_budget.turn:
            if why := self._save_budget.why_stop():
                return Unavailable(_AGENCY, why)
            return self._noted(await self._save_page(question.url), self._save_budget)

    async def _save_page(self, url: str) -> Capture | Unavailable:
        keys = os.environ.get("WAYBACK_KEYS", "").strip()
        if not keys:
            return Unavailable(_AGENCY, _NEEDS_KEYS)
        options = replace(AS_JSON, authorization=f"LOW {keys}", host=self._save_host)
        response = await self.context.get(ARCHIVE, "/save", replace(options, form={"url": url}, retry=False))
        self._save_host.pause(self._save_host.pace.interval * TURNS_A_SAVE)
        if response.status == 401:
            return Unavailable(_AGENCY, f"{_NEEDS_KEYS}, and refused those given")
        job = read_json(_AGENCY, response, dict)
        if isinstance(job, Unavailable):
            return job
        job_id = job.get("job_id")
        if job_id is None and "job_id" in job and job.get("status") != "error":  # it has just captured this address
            return capture_at(self._base, datetime.now(UTC).replace(microsecond=0), url)
        for _ in range(MOST_POLLS if job_id else 0):
            if job.get("status") in ("success", "error"):
                break
            response = await self.context.get(ARCHIVE, f"/save/status/{quote(text(job_id))}", options)
            job = read_json(_AGENCY, response, dict)
            if isinstance(job, Unavailable):
                return job
        captured = from_stamp(text(job.get("timestamp"))) if job.get("status") == "success" else None
        if captured:
            return capture_at(self._base, captured, url)
        # Failures come in the body of a 200.
        return Unavailable(_AGENCY, text(job.get("status_ext") or job.get("message") or "the capture took too long"))

    def _listed(self, rows: list[Any], url: str) -> tuple[Capture, ...]:
        """The nearest capture of each distinct body."""
        times: dict[str, datetime | None] = {}
        for time, digest in rows[1:]:
            times.setdefault(digest, from_stamp(time))
        return tuple(capture_at(self._base, at, url) for at in times.values() if at)

    def _noted(self, answer: T, budget: Budget) -> T:
        if isinstance(answer, Unavailable) and answer.why == "HTTP 429":  # it blocks clients that go on
            for other in (*self._budgets.values(), self._save_budget):
                other.failed(answer.why, MOST_FAILURES)
        return budget.noted(answer)


class Replayer:
    """Follows both the archive's redirects to its nearest capture, and the redirects that it captured.

    Only the Memento-Datetime header tells a capture from the archive's own response.
    """

    def __init__(self, context: Context, base: str) -> None:
        self._context = context
        self._base = base
        pace = Pace(context.client.host(base).pace.interval / FASTER, concurrency=2)
        # No retries and no strikes, since a captured 429 or 503 is the site's and not the archive's.
        self._options = RequestOptions(retry=False, follow_redirects=False, host=context.client.new_host(pace))

    async def replay(self, url: str, near: datetime) -> Replayed | Absent | Unavailable:
        time, original = stamp(near), url
        first_capture: datetime | None = None
        hops: list[Hop] = []
        asked: set[tuple[str, str]] = set()
        while (time, original) not in asked and len(asked) < MOST_STEPS:
            asked.add((time, original))
            response = await self._context.client.get(f"{self._base}/web/{time}id_/{original}", self._options)
            captured = http_date(response.headers.get("memento-datetime", ""))
            first_capture = first_capture or captured
            location = response.headers.get("location") if 300 <= response.status < 400 else None
            following = _REPLAY_ADDRESS.search(redirect_target(response.url, location)) if location else None
            if following is None:
                break
            if captured:
                hops.append(Hop(original, response.status))
            time, original = following.groups()
        else:
            response, captured = Response(original, failure=Reason.REDIRECT_LOOP), first_capture
        if captured is None:
            if not (response.failure is Reason.REDIRECT_LOOP or _has_no_capture(response)):
                return Unavailable(_AGENCY, "its response was not a capture" if response.ok else response.failure_text)
            response = Response(original, 404)  # where a captured redirect led, if one did
        if first_capture is None:
            return Absent()
        fetched = await self._context.read(replace(response, url=original, hops=tuple(hops)))
        return Replayed(capture_at(self._base, first_capture, url), captured or first_capture, fetched)


def _has_no_capture(response: Response) -> bool:
    """An exclusion comes with status 200."""
    return response.status == 404 or (response.status in (200, 403) and b"has been excluded" in response.body)
