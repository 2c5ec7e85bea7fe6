"""Semantic Scholar, which indexes many papers that have no DOI."""

from urllib.parse import urlencode

from provenance.model.questions import Publication, Search
from provenance.model.registries import Absent, IndexedWork, Unavailable
from provenance.registries.interface import Context, Handlers, Registry
from provenance.registries.semantic_scholar.api import FIELDS, SERVICE, Api, indexed_work
from provenance.registries.semantic_scholar.papers import Papers

MOST_CHARACTERS = 600  # of a query, to stay within what servers allow of an address


class SemanticScholar(Registry):
    """Finds the one paper whose title is closest. No address is looked up here."""

    name = "semantic_scholar"
    services = (SERVICE,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._api = Api(context)
        self._papers = Papers(context, self._api)

    def handlers(self) -> Handlers:
        return {Search: self._search, Publication: self._papers.publication}

    async def _search(self, question: Search) -> tuple[IndexedWork, ...] | Unavailable:
        query = urlencode({"query": question.work.title[:MOST_CHARACTERS], "fields": FIELDS})
        found = await self._api.ask(f"/paper/search/match?{query}", lambda data: tuple(map(indexed_work, data["data"])))
        return () if isinstance(found, Absent) else found
