"""Courtesy towards one site: its turns, its pauses, and when to leave it alone."""

import asyncio
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from provenance.model.codes import Reason
from provenance.model.web import Response
from provenance.urls import split

LONGEST_PAUSE = 60
# A site is left alone at 8 strikes with no ordinary reply in between: 4 addresses that stall, or 8 forbidden.
_PATIENCE = 8
_UNREACHED = (Reason.REFUSED, Reason.UNRESOLVABLE, Reason.NO_ROUTE)


class Host:
    def __init__(self, interval: float, concurrency: int, everyone: asyncio.Semaphore) -> None:
        self.given_up: Response | None = None
        self._interval, self._everyone = interval, everyone
        self._slots = asyncio.Semaphore(concurrency)
        self._queue = asyncio.Lock()
        self._next_start = 0.0
        self._strikes = self._failures = 0

    @property
    def wait(self) -> float:
        """Seconds until the next request may start."""
        return max(0.0, self._next_start - time.monotonic())

    @property
    def _closed(self) -> bool:
        return self.given_up is not None and self.given_up.failure not in _UNREACHED

    @property
    def worth_retrying(self) -> bool:
        return self._failures < 3 and not self.given_up

    async def __aenter__(self) -> None:
        """Waits for a turn. One of the run's shared slots is taken last, so that a slow site holds none idle."""
        await self._slots.acquire()
        try:
            async with self._queue:
                while not self._closed and (wait := self.wait):
                    await asyncio.sleep(wait)
                await self._everyone.acquire()
                self.pause(self._interval)
        except BaseException:
            self._slots.release()
            raise

    async def __aexit__(self, *_: object) -> None:
        self._everyone.release()
        self._slots.release()

    def pause(self, seconds: float) -> None:
        self._next_start = max(self._next_start, time.monotonic() + seconds)

    def note(self, response: Response) -> None:
        """Counts an address's first reply, since its retries may wait behind a long queue."""
        if (retry_after(response) or 0) > LONGEST_PAUSE:
            strikes = _PATIENCE // 2
        elif response.status == 429 or response.failure is Reason.TIMEOUT or response.failure in _UNREACHED:
            strikes = 2
        else:
            strikes = int(response.status == 403)
        self._strikes = self._strikes + strikes if strikes else 0
        if self._strikes >= _PATIENCE and not self.given_up:
            self.given_up = response

    def note_outcome(self, response: Response) -> None:
        self._failures = self._failures + 1 if is_transient(response) else 0
        if response.ok:
            self._strikes = 0

    def unasked(self, url: str) -> Response | None:
        """What stands for a reply once the site is left alone, or None if it may be asked."""
        if not (last := self.given_up):
            return None
        if last.failure not in _UNREACHED:
            return Response(url, failure=Reason.NOT_ASKED, detail=f"the site kept answering: {last.failure_text}")
        # A port that takes no connections takes none for any address, and says nothing of another port.
        return (
            Response(url, failure=last.failure, detail=last.detail) if split(url)[:2] == split(last.url)[:2] else None
        )

    def refund(self) -> None:
        """A request that never reached the site owes it no pause."""
        self._next_start -= self._interval


def is_transient(response: Response) -> bool:
    if response.failure:
        return response.failure in (*_UNREACHED, Reason.TIMEOUT, Reason.BROKEN_REPLY)
    return response.status in (408, 425, 429) or 500 <= response.status < 600


def retry_after(response: Response) -> float | None:
    text = response.headers.get("retry-after", "").strip()
    if not text or response.status < 400:
        return None
    try:
        if text.replace(".", "", 1).isdecimal():
            return float(text)
        # Against the server's own clock, where it gives one.
        now = _http_date(response.headers["date"]) if "date" in response.headers else datetime.now(UTC)
        return max(0.0, (_http_date(text) - now).total_seconds())
    except (ValueError, OverflowError):
        return None


def _http_date(text: str) -> datetime:
    moment = parsedate_to_datetime(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
