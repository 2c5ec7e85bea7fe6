"""DOIs: Crossref in batches, DataCite for the rest, and doi.org for those of other agencies."""

import re
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote, urlencode

from provenance.model.codes import Reason
from provenance.model.questions import Search, Want
from provenance.model.registries import Absent, Answer, IndexedWork, Record, Ref, Unavailable
from provenance.model.web import Page, Response
from provenance.net.hosts import Pace
from provenance.registries.batching import Batcher
from provenance.registries.budget import Budget
from provenance.registries.doi import records
from provenance.registries.doi.addresses import doi_in, short_doi_in
from provenance.registries.interface import Context, Handlers, Registry, Service
from provenance.registries.json_api import read_json, read_record, text
from provenance.text.urls import is_doi_resolver

RESOLVER = Service("doi", "https://doi.org")
CROSSREF = Service("crossref", "https://api.crossref.org", Pace(1))  # its limit for list queries
DATACITE = Service("datacite", "https://api.datacite.org", Pace(0.65, 2))  # it allows 500 in five minutes
BATCH = 20  # each work brings its whole list of references
SEARCH_ROWS = 5
SEARCH_AUTHORS = 3  # the words of a query are ORed, so a long list of names would drown the title
LONGEST_QUERY = 600  # characters, to stay within what servers allow of an address
# Without `select`, each work brings its whole list of references.
_FIELDS = "DOI,type,title,subtitle,author,container-title,issued,published-print,relation,update-to,updated-by"
ARXIV_PREFIX = "10.48550/"
_DATACITE_PREFIXES = (ARXIV_PREFIX, "10.5281/")


class Doi(Registry):
    """Knows a publication's title, dates and notices."""

    name = "doi"
    services = (RESOLVER, CROSSREF, DATACITE)
    batches = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._crossref_host = context.client.host(context.address(CROSSREF))
        self._crossref = Batcher(self._crossref_batch, BATCH, lambda: self._crossref_host.wait, context.tasks)
        self._search_budget = Budget(context.settings.time_budget)

    @classmethod
    def identify(cls, url: str, page: Page | None) -> Ref | None:
        at_resolver = is_doi_resolver(url)
        if short := short_doi_in(url):
            # Without its 10/ it may as well be one of the resolver's own pages.
            return Ref(cls.name, short, vouches=True, authoritative="/10/" in url, is_work=True)
        # The page's own DOI is exact, where a publisher's address may have more after it.
        doi = page.citation_doi if page and page.citation_doi and not at_resolver else doi_in(url)
        # DataCite has only the latest title of an arXiv paper, which would make an earlier one look wrong.
        if not doi or doi.startswith(ARXIV_PREFIX):
            return None
        return Ref(cls.name, doi, vouches=True, authoritative=at_resolver, is_work=True)

    async def lookup(self, ref: Ref, want: Want) -> Answer:
        return await (self._follow_alias(ref.id) if ref.id.startswith("10/") else self._look_up(ref.id))

    async def _follow_alias(self, short: str) -> Answer:
        response = await self.context.get(RESOLVER, f"/api/handles/{short}")
        if response.status == 404:
            return await self._registration(short)
        doi = read_json("doi.org", response, records.alias_of)
        return doi if isinstance(doi, Unavailable) else await self._look_up(doi)

    async def _look_up(self, doi: str) -> Answer:
        crossref = await self._ask_crossref(doi)
        if isinstance(crossref, Record):
            return crossref
        datacite = await ask_datacite(self.context, doi)
        if isinstance(datacite, Record):
            return datacite
        for answer in (crossref, datacite):
            if isinstance(answer, Unavailable):
                return answer
        return await self._registration(doi)

    async def _registration(self, doi: str) -> Answer:
        response = await self.context.get(RESOLVER, f"/api/handles/{quote(doi)}?type=URL")
        handle: Answer = read_record("doi.org", response, records.handle_record)
        return Absent(Reason.UNREGISTERED_DOI) if isinstance(handle, Absent) else handle

    def handlers(self) -> Handlers:
        return {Search: self._search}

    async def _search(self, question: Search) -> tuple[IndexedWork, ...] | Unavailable:
        """The names are not sent as `query.author`, where wrong ones would hide the work."""
        work = question.work
        names = [author.family for author in work.authors[:SEARCH_AUTHORS]]
        words = text(" ".join([work.title, *names, str(work.year or "")]))[:LONGEST_QUERY]
        query = urlencode({"query.bibliographic": words, "rows": SEARCH_ROWS, "select": _FIELDS})
        async with self._search_budget.turn:
            if why := self._search_budget.why_stop():
                return Unavailable("Crossref", why)
            response = await self._get_crossref(f"/works?{query}")
            return self._search_budget.noted(read_json("Crossref", response, records.indexed_works))

    async def _ask_crossref(self, doi: str) -> Answer:
        if doi.startswith(_DATACITE_PREFIXES):
            return Absent()
        if "," in doi:  # it would end the batch's filter
            return await self._crossref_alone(doi)
        return await self._crossref.get(doi)

    async def _crossref_batch(self, dois: Sequence[str]) -> Sequence[Answer]:
        query = {"filter": ",".join(f"doi:{doi}" for doi in dois), "rows": len(dois)}
        response = await self._get_crossref(f"/works?{urlencode(query)}")
        if response.status in (400, 414) or response.capped:
            return [await self._crossref_alone(doi) for doi in dois]
        by_doi = read_json("Crossref", response, records.crossref_records)
        if isinstance(by_doi, Unavailable):
            return [by_doi] * len(dois)
        return [by_doi.get(doi) or Absent() for doi in dois]

    async def _crossref_alone(self, doi: str) -> Answer:
        response = await self._get_crossref(f"/works/{quote(doi, safe='')}")
        return read_record("Crossref", response, lambda data: records.crossref_record(data["message"]))

    async def _get_crossref(self, path: str) -> Response:
        response = await self.context.get(CROSSREF, path)
        stated = f"{response.headers.get('x-rate-limit-limit')}/{response.headers.get('x-rate-limit-interval')}"
        if rate := re.fullmatch(r"([1-9]\d{0,5})/(\d\d?)s", stated):
            self._crossref_host.pause(int(rate[2]) / int(rate[1]))
        return response


async def ask_datacite(context: Context, doi: str, read: Callable[[Any], Record] = records.datacite_record) -> Answer:
    return read_record("DataCite", await context.get(DATACITE, f"/dois/{quote(doi)}"), read)
