"""Courtesy towards one site: how fast it is asked, and when it is left alone."""

import asyncio
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from provenance.model.codes import Reason
from provenance.model.web import Response
from provenance.text.urls import split

LONGEST_PAUSE = 60  # seconds of Retry-After that are waited for
# A site is left alone at 8 strikes with no ordinary response in between: 4 addresses that stall, or 8 forbidden.
_MOST_STRIKES = 8
_UNREACHED = (Reason.REFUSED, Reason.UNRESOLVABLE, Reason.NO_ROUTE)


@dataclass(frozen=True, slots=True)
class Pace:
    """Seconds between the starts of two requests to a site, and how many may be in progress at once."""

    interval: float
    concurrency: int = 1
    throttles_with: int | None = None  # a status that it uses in place of 429


class Host:
    """One site's queue. `async with host` waits until a request may start."""

    def __init__(self, pace: Pace, shared_slots: asyncio.Semaphore) -> None:
        self.pace = pace
        self._shared_slots = shared_slots
        self._slots = asyncio.Semaphore(pace.concurrency)
        self._queue = asyncio.Lock()
        self._next_start = 0.0
        self._strikes = 0
        self._failures = 0
        self._gave_up_on: Response | None = None

    @property
    def wait(self) -> float:
        """Seconds until the next request may start."""
        return max(0.0, self._next_start - time.monotonic())

    @property
    def worth_retrying(self) -> bool:
        return self._failures < 3 and not self._gave_up_on

    async def __aenter__(self) -> None:
        """One of the run's shared slots is taken last, so that a slow site holds none idle."""
        await self._slots.acquire()
        try:
            async with self._queue:
                while self.wait and not self._refuses_us:
                    await asyncio.sleep(self.wait)
                await self._shared_slots.acquire()
                self.pause(self.pace.interval)
        except BaseException:
            self._slots.release()
            raise

    async def __aexit__(self, *_: object) -> None:
        self._shared_slots.release()
        self._slots.release()

    def pause(self, seconds: float) -> None:
        self._next_start = max(self._next_start, time.monotonic() + seconds)

    def refund(self) -> None:
        """Takes back the pause of a request that never reached the site."""
        self._next_start -= self.pace.interval

    def note_first_response(self, response: Response) -> None:
        """Strikes are counted at an address's first response, since its retries may wait behind a long queue."""
        if (retry_after(response) or 0) > LONGEST_PAUSE:
            self._strikes += _MOST_STRIKES // 2
        elif response.status == 429 or response.failure in (Reason.TIMEOUT, *_UNREACHED):
            self._strikes += 2
        elif response.status == 403:
            self._strikes += 1
        else:
            self._strikes = 0
        if self._strikes >= _MOST_STRIKES and not self._gave_up_on:
            self._gave_up_on = response

    def note_final_response(self, response: Response) -> None:
        self._failures = self._failures + 1 if is_transient(response) else 0
        if response.ok:
            self._strikes = 0

    def instead_of_asking(self, url: str, *, follow_up: bool) -> Response | None:
        """What stands for a response once the site is left alone, or None if it may be asked."""
        last = self._gave_up_on
        if last is None or (follow_up and last.status == 403):
            return None
        if self._refuses_us:
            return Response(url, failure=Reason.NOT_ASKED, detail=f"the site kept answering: {last.failure_text}")
        # A port that takes no connections takes none for any address, and says nothing of another port.
        same_port = split(url)[:2] == split(last.url)[:2]
        return Response(url, failure=last.failure, detail=last.detail) if same_port else None

    @property
    def _refuses_us(self) -> bool:
        return self._gave_up_on is not None and self._gave_up_on.failure not in _UNREACHED


def is_transient(response: Response) -> bool:
    if response.failure:
        return response.failure in (*_UNREACHED, Reason.TIMEOUT, Reason.BROKEN_REPLY)
    return response.status in (408, 425, 429) or 500 <= response.status < 600


def retry_after(response: Response) -> float | None:
    """The seconds that a refusal asks us to wait. A date is read against the server's own clock, if it gives one."""
    text = response.headers.get("retry-after", "").strip()
    if not text or response.status < 400:
        return _until_reset(response.headers.get("ratelimit", "")) if response.status == 429 else None
    if text.replace(".", "", 1).isdecimal():
        return float(text)
    until = http_date(text)
    now = http_date(response.headers.get("date", "")) or datetime.now(UTC)
    return max(0.0, (until - now).total_seconds()) if until else None


def _until_reset(header: str) -> float | None:
    """Reads a RateLimit header, such as `"pages";r=0;t=200`: nothing remains for 200 seconds."""
    limits = (dict(part.strip().partition("=")[::2] for part in limit.split(";")) for limit in header.split(","))
    waits = (limit.get("t", "") for limit in limits if limit.get("r") == "0")
    return max((float(wait) for wait in waits if wait.isdecimal()), default=None)


def http_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
