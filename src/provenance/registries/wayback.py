"""The Wayback Machine: the capture nearest a date, and Save Page Now."""

import asyncio
import time
from datetime import date
from typing import Any
from urllib.parse import quote, urlencode

from provenance.model.registries import Absent, Capture, Unavailable
from provenance.net.client import Client, RequestOptions
from provenance.registries.answers import JSON, text, understood
from provenance.settings import Registries

_NAME = "The Wayback Machine"
# Save Page Now allows six captures a minute with keys and three without: so many ordinary turns apart.
_TURNS_PER_SAVE = {True: 4, False: 8}
_STATUS_POLLS = 10


class Wayback:
    def __init__(self, client: Client, settings: Registries, keys: str = "") -> None:
        self._client, self._base, self._keys = client, settings.wayback, keys
        self._deadline = time.monotonic() + settings.time_budget
        self._turn = asyncio.Lock()
        self._failures = 0
        self._outage: Unavailable | None = None

    async def nearest(self, url: str, day: date) -> Capture | Absent | Unavailable:
        """Asks the index, since the availability API misses archived pages. Captured errors are filtered out."""
        query = {"url": url, "output": "json", "fl": "timestamp,original", "filter": "statuscode:200"}
        query |= {"closest": f"{day:%Y%m%d}120000", "sort": "closest", "limit": "1"}
        async with self._turn:
            if closed := self._closed():
                return closed
            response = await self._client.get(
                f"{self._base}/cdx/search/cdx?{urlencode(query)}", RequestOptions(accept=JSON)
            )
            if response.status == 403 and b"AccessControlException" in response.body:  # the site opted out
                return Absent()
            answer = understood(_NAME, response, lambda rows: self._capture(rows, url))
            self._failures = self._failures + 1 if isinstance(answer, Unavailable) else 0
            if isinstance(answer, Unavailable) and (self._failures >= 3 or response.status == 429):
                self._outage = answer
            return answer

    async def save(self, url: str) -> Capture | Unavailable:
        authorization = self._keys and f"LOW {self._keys}"
        async with self._turn:
            if closed := self._closed():
                return closed
            endpoint = f"{self._base}/save"
            options = RequestOptions(accept=JSON, authorization=authorization, form={"url": url}, retry=False)
            response = await self._client.get(endpoint, options)
            interval, _ = self._client.limits(endpoint)
            self._client.host(endpoint).pause(interval * _TURNS_PER_SAVE[bool(self._keys)])
            job = understood(_NAME, response, dict)
            for _ in range(_STATUS_POLLS):
                if isinstance(job, Unavailable) or "job_id" not in job or job.get("status") in ("success", "error"):
                    break
                status = f"{endpoint}/status/{quote(text(job['job_id']))}"
                job = understood(
                    _NAME, await self._client.get(status, RequestOptions(JSON, authorization=authorization)), dict
                )
            if isinstance(job, Unavailable):
                self._outage = job
                return job
            return self._saved(job, url)

    def _saved(self, job: dict[str, Any], url: str) -> Capture | Unavailable:
        """Failures come in the body of a 200."""
        try:
            if job["status"] == "success":
                return self._replay(job["timestamp"], url)
        except (KeyError, TypeError, ValueError):
            pass
        return Unavailable(_NAME, text(job.get("status_ext") or job.get("message") or "the capture did not finish"))

    def _closed(self) -> Unavailable | None:
        late = time.monotonic() > self._deadline
        return self._outage or (Unavailable(_NAME, "the time budget ran out") if late else None)

    def _capture(self, rows: Any, url: str) -> Capture | Absent:
        return self._replay(rows[1][rows[0].index("timestamp")], url) if len(rows) > 1 else Absent()

    def _replay(self, stamp: str, url: str) -> Capture:
        day = date(int(stamp[:4]), int(stamp[4:6]), int(stamp[6:8]))
        return Capture(f"{self._base}/web/{int(stamp)}/{url}", day)
