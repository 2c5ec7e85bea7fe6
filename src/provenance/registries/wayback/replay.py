"""Reading a capture raw. Only the Memento-Datetime header tells a capture from the archive's own response."""

import re
from dataclasses import replace
from datetime import datetime

from provenance.model.codes import Reason
from provenance.model.registries import Absent, Replayed, Unavailable
from provenance.model.web import Hop, Response
from provenance.net.addresses import redirect_target
from provenance.net.client import RequestOptions
from provenance.net.hosts import Pace, http_date
from provenance.registries.interface import Context
from provenance.registries.wayback.captures import AGENCY, capture_at, stamp

FASTER = 10  # than searches: the limits are 600 and 30 a minute
MOST_STEPS = 12
_REPLAY_ADDRESS = re.compile(r"/web/(\d{1,14})(?:[a-z]{2}_)?/(.+)")


class Replayer:
    """Follows both the archive's redirects to its nearest capture, and the redirects that it captured."""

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
                return Unavailable(AGENCY, "its response was not a capture" if response.ok else response.failure_text)
            response = Response(original, 404)  # where a captured redirect led, if one did
        if first_capture is None:
            return Absent()
        fetched = await self._context.read(replace(response, url=original, hops=tuple(hops)))
        return Replayed(capture_at(self._base, first_capture, url), captured or first_capture, fetched)


def _has_no_capture(response: Response) -> bool:
    """An exclusion comes with status 200."""
    return response.status == 404 or (response.status in (200, 403) and b"has been excluded" in response.body)
