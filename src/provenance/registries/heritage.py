"""Software Heritage, which keeps whole repositories."""

import asyncio
import re
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote, urlencode

from provenance.model.questions import RepositoryCopy
from provenance.model.registries import Absent, Capture, Unavailable
from provenance.net.hosts import Pace
from provenance.registries.budget import MOST_FAILURES, Budget
from provenance.registries.interface import Context, Handlers, Registry, Service
from provenance.registries.json_api import AS_JSON, read_record
from provenance.text.urls import site, split

ARCHIVE = Service("software_heritage", "https://archive.softwareheritage.org", Pace(1))
_AGENCY = "Software Heritage"
_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")
# A repository, or a file or folder in it. Its issues and releases are not kept.
_IN_REPOSITORY = re.compile(r"/([\w.-]+/[\w.-]+?)(?:\.git)?(?:(?:/-)?/(?:tree|blob)/[^/]+(?:/(.+?))?)?/*", re.A)


class SoftwareHeritage(Registry):
    """Is asked only for copies of lost repositories, since it allows 120 requests an hour."""

    name = "software_heritage"
    services = (ARCHIVE,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._base = context.address(ARCHIVE)
        self._budget = Budget(context.settings.time_budget)
        self._turn = asyncio.Lock()

    def handlers(self) -> Handlers:
        return {RepositoryCopy: self._copy}

    async def _copy(self, question: RepositoryCopy) -> Capture | Absent | Unavailable:
        forge = site(question.url)
        match = _IN_REPOSITORY.fullmatch(split(question.url).path) if forge in _FORGES else None
        if match is None:
            return Absent()
        # It knows a repository by its exact address, which for some forges is the one that git clones.
        for origin in (f"https://{forge}/{match[1]}", f"https://{forge}/{match[1]}.git"):
            visits = await self._visits(origin)
            if isinstance(visits, Unavailable):
                return visits
            if isinstance(visits, list) and visits:
                at = min(visits, key=lambda visit: abs(visit - question.near))
                query = {"origin_url": origin, "timestamp": f"{at:%Y-%m-%dT%H:%M:%SZ}"}
                query |= {"path": unquote(match[2])} if match[2] else {}
                return Capture(f"{self._base}/browse/origin/directory/?{urlencode(query, safe=':/')}", at)
        return Absent()

    async def _visits(self, origin: str) -> list[datetime] | Absent | Unavailable:
        async with self._turn:
            if why := self._budget.why_stop():
                return Unavailable(_AGENCY, why)
            response = await self.context.client.get(
                f"{self._base}/api/1/origin/{origin}/visits/?per_page=200", AS_JSON
            )
            answer = read_record(_AGENCY, response, whole_visits)
            if isinstance(answer, Unavailable):
                self._budget.failed(answer.why, MOST_FAILURES if response.status == 429 else 1)
            else:
                self._budget.succeeded()
            return answer


def whole_visits(visits: Any) -> list[datetime]:
    """The times at which it copied all of the repository."""
    whole = (each for each in visits if each["status"] == "full" and each["snapshot"])
    return [datetime.fromisoformat(each["date"]).astimezone(UTC) for each in whole]
