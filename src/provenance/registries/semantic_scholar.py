"""Semantic Scholar, which indexes many papers that have no DOI, and merges preprints with their published versions."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, TypeVar
from urllib.parse import urlencode

from provenance.model.memos import Likeness, Match
from provenance.model.questions import Publication, Search
from provenance.model.records import Author
from provenance.model.registries import Absent, IndexedWork, Period, Record, Unavailable, Version
from provenance.net.client import RequestOptions
from provenance.net.hosts import Pace
from provenance.registries.batching import Batcher
from provenance.registries.budget import Budget
from provenance.registries.doi import ARXIV_PREFIX, LONGEST_QUERY
from provenance.registries.interface import Context, Handlers, Registry, Service
from provenance.registries.json_api import AS_JSON, read_record, text

API = Service("semantic_scholar", "https://api.semanticscholar.org", Pace(1))  # what it allows with a key
KEY_VARIABLE = "SEMANTIC_SCHOLAR_API_KEY"
BATCH = 500  # the most that it allows
_AGENCY = "Semantic Scholar"
_FIELDS = "title,authors,year,venue,externalIds"
T = TypeVar("T")


class SemanticScholar(Registry):
    """Is asked one thing at a time, until the time budget runs out or it keeps failing. It knows no address."""

    name = "semantic_scholar"
    services = (API,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        self._budget = Budget(context.settings.time_budget)
        self._papers = Batcher(self._batch, BATCH, lambda: 0, context.tasks)

    def handlers(self) -> Handlers:
        return {Search: self._search, Publication: self._publication}

    async def _search(self, question: Search) -> tuple[IndexedWork, ...] | Unavailable:
        """It gives only the one paper whose title is closest."""
        query = urlencode({"query": question.work.title[:LONGEST_QUERY], "fields": _FIELDS})
        works = await self._ask(f"/paper/search/match?{query}", lambda data: tuple(map(_indexed_work, data["data"])))
        return () if isinstance(works, Absent) else works

    async def _publication(self, question: Publication) -> Match | Unavailable:
        ref = question.preprint
        paper = await self._papers.get(f"{ref.registry.upper()}:{ref.id}")
        if isinstance(paper, IndexedWork):
            return Match(Likeness.VERSION, paper.record.agency, paper.doi or "")
        return Match(Likeness.NONE) if isinstance(paper, Absent) else paper

    async def _batch(self, ids: Sequence[str]) -> Sequence[IndexedWork | Absent | Unavailable]:
        def papers(data: Any) -> list[IndexedWork | Absent]:
            return [_indexed_work(paper) if paper else Absent() for _, paper in zip(ids, data, strict=True)]

        answer = await self._ask(f"/paper/batch?fields={_FIELDS}", papers, replace(AS_JSON, json={"ids": list(ids)}))
        return answer if isinstance(answer, list) else [answer] * len(ids)

    async def _ask(
        self, path: str, read: Callable[[Any], T], options: RequestOptions = AS_JSON
    ) -> T | Absent | Unavailable:
        """It answers 429 at any pace, and the client then backs off exponentially, as its terms require."""
        options = replace(options, authorization=self._key, authorization_header="X-API-Key")
        async with self._budget.turn:
            if why := self._budget.why_stop():
                return Unavailable(_AGENCY, why)
            response = await self.context.get(API, f"/graph/v1{path}", options)
            answer = read_record(_AGENCY, response, read)
            if isinstance(answer, Absent) and b'"error"' not in response.body:  # a 404 that is not the service's own
                answer = Unavailable(_AGENCY, response.failure_text)
            elif response.status == 400 and b"No valid paper ids" in response.body:  # it knows none of a batch
                answer = Absent()
            elif response.status == 429 and not self._key:
                answer = Unavailable(_AGENCY, f"{response.failure_text}; a key in {KEY_VARIABLE} may help")
            return self._budget.noted(answer)


def _indexed_work(paper: Any) -> IndexedWork:
    """No surname is marked, so a name is kept whole. arXiv's own DOI is left out."""
    names = (text(author.get("name")) for author in paper.get("authors") or [])
    year = paper.get("year")
    record = Record(
        _AGENCY,
        versions=(Version(titles=(text(paper["title"]),)),),
        dates=(Period(date(year, 1, 1), date(year, 12, 31)),) if year else (),
        authors=tuple(Author(name) for name in names if name),
        venue=text(paper.get("venue")),
    )
    doi = text((paper.get("externalIds") or {}).get("DOI")).lower()
    return IndexedWork(doi if doi and not doi.startswith(ARXIV_PREFIX) else None, record)
