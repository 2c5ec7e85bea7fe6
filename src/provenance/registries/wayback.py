"""The Wayback Machine: the capture nearest a date, and Save Page Now."""

import asyncio
import os
import re
from dataclasses import replace
from datetime import date
from typing import Any
from urllib.parse import quote, urlencode

from provenance.model.questions import NearestCapture, SaveCapture, Want
from provenance.model.registries import Absent, Answer, Capture, Record, Ref, Unavailable
from provenance.model.web import Page
from provenance.net.hosts import Pace
from provenance.registries.budget import MOST_FAILURES, Budget
from provenance.registries.interface import Context, Handlers, Registry, Service
from provenance.registries.json_api import AS_JSON, read_json, text
from provenance.urls import site

ARCHIVE = Service("wayback", "https://web.archive.org", Pace(2.5))  # 80% of its 30 searches a minute
_AGENCY = "The Wayback Machine"
_TURNS_PER_SAVE = 4  # Save Page Now allows six captures a minute
_STATUS_POLLS = 10
_CAPTURE = re.compile(r"/web/(\d{14})(?:[a-z]{2}_)?/(.+)")


class Wayback(Registry):
    """Keeps copies of pages."""

    name = "wayback"
    services = (ARCHIVE,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._base = context.address(ARCHIVE)
        self._budget = Budget(context.settings.time_budget)
        self._turn = asyncio.Lock()

    @classmethod
    def identify(cls, url: str, page: Page | None) -> Ref | None:
        """A cited capture, as its time and its original address."""
        match = _CAPTURE.search(url) if site(url) == "web.archive.org" else None
        return Ref(cls.name, f"{match[1]}/{match[2]}", vouches=True, authoritative=True) if match else None

    async def lookup(self, ref: Ref, want: Want) -> Answer:
        """Replay sometimes swaps a capture for another, even of an error, while the index still lists it."""
        if want is Want.OPTIONAL:
            return Unavailable(_AGENCY, "the capture itself was read")
        stamp, _, url = ref.id.partition("/")
        found = await self._search(url, stamp)
        if isinstance(found, Unavailable):
            return found
        is_listed = isinstance(found, Capture) and f"/{stamp}/" in found.url
        return Record(_AGENCY) if is_listed else Absent(conclusive=False)

    def handlers(self) -> Handlers:
        return {NearestCapture: self._nearest, SaveCapture: self._save}

    async def _nearest(self, question: NearestCapture) -> Capture | Absent | Unavailable:
        return await self._search(question.url, f"{question.day:%Y%m%d}120000")

    async def _search(self, url: str, stamp: str) -> Capture | Absent | Unavailable:
        """Asks the index, since the availability API misses archived pages. Captured errors are filtered out."""
        query = {"url": url, "output": "json", "fl": "timestamp,original", "filter": "statuscode:200"}
        query |= {"closest": stamp, "sort": "closest", "limit": "1"}
        async with self._turn:
            if why := self._budget.why_stop():
                return Unavailable(_AGENCY, why)
            response = await self.context.client.get(f"{self._base}/cdx/search/cdx?{urlencode(query)}", AS_JSON)
        if response.status == 403 and b"AccessControlException" in response.body:  # the site opted out
            return Absent()
        answer = read_json(_AGENCY, response, lambda rows: self._first_capture(rows, url))
        if isinstance(answer, Unavailable):
            self._budget.failed(answer.why, MOST_FAILURES if response.status == 429 else 1)
        else:
            self._budget.succeeded()
        return answer

    async def _save(self, question: SaveCapture) -> Capture | Unavailable:
        client = self.context.client
        keys = os.environ.get("WAYBACK_KEYS", "").strip()
        options = replace(AS_JSON, authorization=keys and f"LOW {keys}")
        endpoint = f"{self._base}/save"
        async with self._turn:
            if why := self._budget.why_stop():
                return Unavailable(_AGENCY, why)
            response = await client.get(endpoint, replace(options, form={"url": question.url}, retry=False))
            host = client.host(endpoint)
            host.pause(host.pace.interval * _TURNS_PER_SAVE)
            job = read_json(_AGENCY, response, dict)
            for _ in range(_STATUS_POLLS):
                if isinstance(job, Unavailable) or "job_id" not in job or job.get("status") in ("success", "error"):
                    break
                response = await client.get(f"{endpoint}/status/{quote(text(job['job_id']))}", options)
                job = read_json(_AGENCY, response, dict)
        if isinstance(job, Unavailable):
            self._budget.failed(job.why, MOST_FAILURES)
            return job
        if job.get("status") == "success":
            return read_json(_AGENCY, response, lambda done: self._capture(done["timestamp"], question.url))
        return Unavailable(_AGENCY, text(job.get("status_ext") or job.get("message") or "the capture did not finish"))

    def _first_capture(self, rows: Any, url: str) -> Capture | Absent:
        return self._capture(rows[1][rows[0].index("timestamp")], url) if len(rows) > 1 else Absent()

    def _capture(self, stamp: str, url: str) -> Capture:
        day = date(int(stamp[:4]), int(stamp[4:6]), int(stamp[6:8]))
        return Capture(f"{self._base}/web/{int(stamp)}/{url}", day)
