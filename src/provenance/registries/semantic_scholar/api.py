"""Requests to Semantic Scholar, and its papers as records."""

import asyncio
import os
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any, TypeVar

from provenance.model.records import Author
from provenance.model.registries import Absent, IndexedWork, Period, Record, Unavailable, Version
from provenance.net.client import RequestOptions
from provenance.net.hosts import Pace
from provenance.registries.budget import Budget
from provenance.registries.doi import ARXIV_PREFIX
from provenance.registries.interface import Context, Service
from provenance.registries.json_api import AS_JSON, read_record, text

NAME = "Semantic Scholar"
SERVICE = Service("semantic_scholar", "https://api.semanticscholar.org", Pace(1))  # what it allows with a key
KEY_VARIABLE = "SEMANTIC_SCHOLAR_API_KEY"
FIELDS = "title,authors,year,venue,externalIds"
T = TypeVar("T")


class Api:
    """Asks one thing at a time, until the time budget runs out or the service keeps failing."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        self._budget = Budget(context.settings.time_budget)
        self._turn = asyncio.Lock()

    async def ask(
        self, path: str, read: Callable[[Any], T], options: RequestOptions = AS_JSON
    ) -> T | Absent | Unavailable:
        """It answers 429 at any pace, and the client then backs off exponentially, as its terms require."""
        address = f"{self._context.address(SERVICE)}/graph/v1{path}"
        options = replace(options, authorization=self._key, authorization_header="X-API-Key")
        async with self._turn:
            if why := self._budget.why_stop():
                return Unavailable(NAME, why)
            response = await self._context.client.get(address, options)
            answer = read_record(NAME, response, read)
            if isinstance(answer, Absent) and b'"error"' not in response.body:  # a 404 that is not the service's own
                answer = Unavailable(NAME, response.failure_text)
            if response.status == 400 and b"No valid paper ids" in response.body:  # it knows none of a batch
                answer = Absent()
            if not isinstance(answer, Unavailable):
                self._budget.succeeded()
                return answer
            if response.status == 429 and not self._key:
                answer = Unavailable(NAME, f"{answer.why}; a key in {KEY_VARIABLE} may help")
            self._budget.failed(answer.why)
            return answer


def indexed_work(paper: Any) -> IndexedWork:
    """No surname is marked, so a name is kept whole. arXiv's own DOI is left out."""
    names = (text(author.get("name")) for author in paper.get("authors") or [])
    year = paper.get("year")
    record = Record(
        NAME,
        versions=(Version(titles=(text(paper["title"]),)),),
        dates=(Period(date(year, 1, 1), date(year, 12, 31)),) if year else (),
        authors=tuple(Author(name) for name in names if name),
        venue=text(paper.get("venue")),
    )
    doi = text((paper.get("externalIds") or {}).get("DOI")).lower()
    return IndexedWork(doi if doi and not doi.startswith(ARXIV_PREFIX) else None, record)
