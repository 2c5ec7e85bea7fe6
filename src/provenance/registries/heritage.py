"""Software Heritage, which keeps whole repositories."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, TypeVar
from urllib.parse import unquote, urlencode

from provenance.model.questions import RepositoryCopy
from provenance.model.registries import Absent, Capture, Unavailable
from provenance.net.hosts import Pace
from provenance.registries.budget import MOST_FAILURES, Budget
from provenance.registries.interface import Context, Handlers, Registry, Service
from provenance.registries.json_api import read_record
from provenance.text.urls import site, split

ARCHIVE = Service("software_heritage", "https://archive.softwareheritage.org", Pace(1))
MOST_PAGES = 5  # of 100 visits each
_AGENCY = "Software Heritage"
T = TypeVar("T")
_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")
# A repository, or a file or folder in it. Its issues and releases are not kept.
_IN_REPOSITORY = re.compile(r"/([\w.-]+/[\w.-]+?)(?:\.git)?(?:(?:/-)?/(?:tree|blob)/[^/]+(?:/(.+))?)?", re.A)


class SoftwareHeritage(Registry):
    """Is asked only for copies of lost repositories, since it allows 120 requests an hour."""

    name = "software_heritage"
    services = (ARCHIVE,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._budget = Budget(context.settings.time_budget)

    def handlers(self) -> Handlers:
        return {RepositoryCopy: self._copy}

    async def _copy(self, question: RepositoryCopy) -> Capture | Absent | Unavailable:
        forge = site(question.url)
        match = _IN_REPOSITORY.fullmatch(split(question.url).path.rstrip("/")) if forge in _FORGES else None
        if match is None:
            return Absent()
        # It knows a repository by its exact address, which for some forges is the one that git clones.
        for origin in (f"https://{forge}/{match[1]}", f"https://{forge}/{match[1]}.git"):
            visits = await self._visits(origin, question.near)
            if isinstance(visits, Unavailable):
                return visits
            if visits:
                at = min(visits, key=lambda visit: abs(visit - question.near))
                query = {"origin_url": origin, "timestamp": f"{at:%Y-%m-%dT%H:%M:%SZ}"}
                query |= {"path": unquote(match[2])} if match[2] else {}
                base = self.context.address(ARCHIVE)
                return Capture(f"{base}/browse/origin/directory/?{urlencode(query, safe=':/')}", at)
        return Absent()

    async def _visits(self, origin: str, near: datetime) -> list[datetime] | Unavailable:
        """The list starts with the newest, so it is read until it passes `near`."""
        visits: list[datetime] = []
        after = ""
        for _page in range(MOST_PAGES):
            page, has_more = await self._ask(f"{origin}/visits/?per_page=100{after}", _read_page)
            if isinstance(page, Absent):
                return visits
            if isinstance(page, Unavailable):
                return visits or page
            times, last = page
            visits += times
            if not has_more or last is None or any(at <= near for at in times):
                return visits
            after = f"&last_visit={last}"
        if visits:
            return visits
        latest, _ = await self._ask(f"{origin}/visit/latest/?require_snapshot=true", lambda one: whole_visits([one]))
        return [] if isinstance(latest, Absent) else latest

    async def _ask(self, path: str, read: Callable[[Any], T]) -> tuple[T | Absent | Unavailable, bool]:
        """Also returns whether another page follows."""
        async with self._budget.turn:
            if why := self._budget.why_stop():
                return Unavailable(_AGENCY, why), False
            response = await self.context.get(ARCHIVE, f"/api/1/origin/{path}")
            has_more = any(name == "link" and 'rel="next"' in value for name, value in response.all_headers)
            weight = MOST_FAILURES if response.status == 429 else 1
            return self._budget.noted(read_record(_AGENCY, response, read), weight), has_more


def _read_page(visits: Any) -> tuple[list[datetime], int | None]:
    """Its whole visits, and the number of its last visit."""
    return whole_visits(visits), int(visits[-1]["visit"]) if visits and "visit" in visits[-1] else None


def whole_visits(visits: Any) -> list[datetime]:
    """The times at which it copied all of the repository."""
    whole = (visit for visit in visits if visit["status"] == "full" and visit["snapshot"])
    return [datetime.fromisoformat(visit["date"]).astimezone(UTC) for visit in whole]
