"""Searching Crossref for a work that is cited with no identifier."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlencode

from provenance.model.questions import Search
from provenance.model.records import Work
from provenance.model.registries import IndexedWork, Unavailable
from provenance.model.web import Response
from provenance.registries.budget import Budget
from provenance.registries.doi.records import crossref_record
from provenance.registries.json_api import read_json, text

ROWS = 5
MOST_AUTHORS = 3  # the words of a query are ORed, so a long list of names would drown the title
MOST_CHARACTERS = 600  # of a query, to stay within what servers allow of an address
# Without `select`, each work brings its whole list of references.
_FIELDS = "DOI,type,title,subtitle,author,container-title,issued,published-print,relation,update-to,updated-by"


class CrossrefSearch:
    """Answers `Search`, one at a time, until the time budget runs out or Crossref keeps failing."""

    def __init__(self, get: Callable[[str], Awaitable[Response]], seconds: float) -> None:
        """`get` requests a path of Crossref's, at its pace."""
        self._get = get
        self._budget = Budget(seconds)
        self._turn = asyncio.Lock()

    async def search(self, question: Search) -> tuple[IndexedWork, ...] | Unavailable:
        query = urlencode({"query.bibliographic": _words(question.work), "rows": ROWS, "select": _FIELDS})
        async with self._turn:
            if why := self._budget.why_stop():
                return Unavailable("Crossref", why)
            answer = read_json("Crossref", await self._get(f"/works?{query}"), _works)
            if isinstance(answer, Unavailable):
                self._budget.failed(answer.why)
            else:
                self._budget.succeeded()
            return answer


def _words(work: Work) -> str:
    """The names are not sent as `query.author`, where wrong ones would hide the work."""
    names = [author.family for author in work.authors[:MOST_AUTHORS]]
    return text(" ".join([work.title, *names, str(work.year or "")]))[:MOST_CHARACTERS]


def _works(data: Any) -> tuple[IndexedWork, ...]:
    items = (item for item in data["message"]["items"] if not _is_about_another(item))
    return tuple(IndexedWork(text(item["DOI"]).lower(), crossref_record(item)) for item in items)


def _is_about_another(item: Any) -> bool:
    """Errata and reviews repeat a work's title. A work that was withdrawn in place updates only itself."""
    updated = {text(update.get("DOI")).lower() for update in item.get("update-to", [])}
    return item.get("type") == "peer-review" or bool(updated - {item["DOI"].lower()})
