"""Courtesy towards one site: its turns, its pauses, and when to leave it alone."""

import asyncio
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from provenance.model.addresses import split
from provenance.model.vocabulary import Reason
from provenance.model.web import Reply

LONGEST_PAUSE = 60
# A site is left alone at 8 strikes with no ordinary reply in between: 4 addresses that stall, or 8 forbidden.
_PATIENCE = 8
_UNREACHED = (Reason.REFUSED, Reason.UNRESOLVABLE, Reason.NO_ROUTE)


class Host:
    def __init__(self, interval: float, concurrency: int, everyone: asyncio.Semaphore) -> None:
        self.given_up: Reply | None = None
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

    def note(self, reply: Reply) -> None:
        """Counts an address's first reply, since its retries may wait behind a long queue."""
        if (retry_after(reply) or 0) > LONGEST_PAUSE:
            strikes = _PATIENCE // 2
        elif reply.status == 429 or reply.failure is Reason.TIMEOUT or reply.failure in _UNREACHED:
            strikes = 2
        else:
            strikes = int(reply.status == 403)
        self._strikes = self._strikes + strikes if strikes else 0
        if self._strikes >= _PATIENCE and not self.given_up:
            self.given_up = reply

    def note_outcome(self, reply: Reply) -> None:
        self._failures = self._failures + 1 if is_transient(reply) else 0
        if reply.ok:
            self._strikes = 0

    def unasked(self, url: str) -> Reply | None:
        """What stands for a reply once the site is left alone, or None if it may be asked."""
        if not (last := self.given_up):
            return None
        if last.failure not in _UNREACHED:
            return Reply(url, failure=Reason.NOT_ASKED, detail=f"the site kept answering: {last.trouble}")
        # A port that takes no connections takes none for any address, and says nothing of another port.
        return Reply(url, failure=last.failure, detail=last.detail) if split(url)[:2] == split(last.url)[:2] else None

    def refund(self) -> None:
        """A request that never reached the site owes it no pause."""
        self._next_start -= self._interval


def is_transient(reply: Reply) -> bool:
    if reply.failure:
        return reply.failure in (*_UNREACHED, Reason.TIMEOUT, Reason.BROKEN_REPLY)
    return reply.status in (408, 425, 429) or 500 <= reply.status < 600


def retry_after(reply: Reply) -> float | None:
    text = reply.headers.get("retry-after", "").strip()
    if not text or reply.status < 400:
        return None
    try:
        if text.replace(".", "", 1).isdecimal():
            return float(text)
        # Against the server's own clock, where it gives one.
        now = _http_date(reply.headers["date"]) if "date" in reply.headers else datetime.now(UTC)
        return max(0.0, (_http_date(text) - now).total_seconds())
    except (ValueError, OverflowError):
        return None


def _http_date(text: str) -> datetime:
    moment = parsedate_to_datetime(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
