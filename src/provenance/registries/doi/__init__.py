"""DOIs: Crossref in batches, DataCite for the rest, and doi.org for those of other agencies."""

import re
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote, urlencode

from provenance.model.codes import Reason
from provenance.model.questions import Search, Want
from provenance.model.registries import Absent, Answer, Record, Ref, Unavailable
from provenance.model.web import Page, Response
from provenance.net.hosts import Pace
from provenance.registries.batching import Batcher
from provenance.registries.doi.addresses import doi_in, short_doi_in
from provenance.registries.doi.records import alias_of, crossref_record, datacite_record, handle_record
from provenance.registries.doi.search import CrossrefSearch
from provenance.registries.interface import Context, Handlers, Registry, Service
from provenance.registries.json_api import AS_JSON, read_json, read_record
from provenance.text.urls import is_doi_resolver

RESOLVER = Service("doi", "https://doi.org")
CROSSREF = Service("crossref", "https://api.crossref.org", Pace(1))  # its limit for list queries
DATACITE = Service("datacite", "https://api.datacite.org", Pace(0.65, 2))  # it allows 500 in five minutes
BATCH = 20  # each work brings its whole list of references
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
        self._search = CrossrefSearch(self._get_crossref, context.settings.time_budget)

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
        response = await self.context.client.get(f"{self.context.address(RESOLVER)}/api/handles/{short}", AS_JSON)
        if response.status == 404:
            return await self._registration(short)
        doi = read_json("doi.org", response, alias_of)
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
        address = f"{self.context.address(RESOLVER)}/api/handles/{quote(doi)}?type=URL"
        handle: Answer = read_record("doi.org", await self.context.client.get(address, AS_JSON), handle_record)
        return Absent(Reason.UNREGISTERED_DOI) if isinstance(handle, Absent) else handle

    def handlers(self) -> Handlers:
        return {Search: self._search.search}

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
        records = read_json(
            "Crossref",
            response,
            lambda data: {item["DOI"].lower(): crossref_record(item) for item in data["message"]["items"]},
        )
        if isinstance(records, Unavailable):
            return [records] * len(dois)
        return [records.get(doi) or Absent() for doi in dois]

    async def _crossref_alone(self, doi: str) -> Answer:
        response = await self._get_crossref(f"/works/{quote(doi, safe='')}")
        return read_record("Crossref", response, lambda data: crossref_record(data["message"]))

    async def _get_crossref(self, path: str) -> Response:
        response = await self.context.client.get(self.context.address(CROSSREF) + path, AS_JSON)
        stated = f"{response.headers.get('x-rate-limit-limit')}/{response.headers.get('x-rate-limit-interval')}"
        if rate := re.fullmatch(r"([1-9]\d{0,5})/(\d\d?)s", stated):
            self._crossref_host.pause(int(rate[2]) / int(rate[1]))
        return response


async def ask_datacite(context: Context, doi: str, read: Callable[[Any], Record] = datacite_record) -> Answer:
    response = await context.client.get(f"{context.address(DATACITE)}/dois/{quote(doi)}", AS_JSON)
    return read_record("DataCite", response, read)
