"""arXiv: the API for every paper, and the abstract page where the API leaves a doubt or no snapshot is kept."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from provenance.model.codes import Code, Reason
from provenance.model.questions import Want
from provenance.model.registries import Absent, Answer, Notice, Period, Record, Ref, SeenVersion, Unavailable, Version
from provenance.model.web import Page
from provenance.registries.arxiv.api import API, Api, Entry
from provenance.registries.arxiv.ids import MIRRORS, ArxivId, arxiv_id
from provenance.registries.arxiv.pages import SITE, AbstractPage, AbstractPages, PageAnswer
from provenance.registries.doi import ARXIV_PREFIX, ask_datacite
from provenance.registries.interface import Context, Registry
from provenance.text.urls import site
from provenance.text.words import counted

_HINTS_AT_WITHDRAWAL = re.compile(r"withdr[ae]w|retract|removed|\b(?:flaw|incorrect|wrong|false|error in)", re.I)


class Arxiv(Registry):
    """Knows every version of a preprint, and whether it was withdrawn."""

    name = "arxiv"
    services = (SITE, API)
    batches = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._api = Api(context)
        self._pages = AbstractPages(context)

    @classmethod
    def identify(cls, url: str, page: Page | None) -> Ref | None:
        name = arxiv_id(url)
        if name is None:
            return None
        at_arxiv = site(url) not in MIRRORS
        return Ref(
            cls.name,
            name.paper,
            name.version,
            vouches=True,
            authoritative=at_arxiv,
            replaces_page=at_arxiv,
            is_work=True,
        )

    async def lookup(self, ref: Ref, want: Want) -> Answer:
        name = ArxivId(ref.id, ref.version)
        # The bare id gives the latest version, whose withdrawal also concerns a pinned one.
        cited, latest = await asyncio.gather(self._api.entries.get(name), self._api.entries.get(ArxivId(ref.id)))
        if not isinstance(cited, Entry):
            return await self._without_api(name, cited)
        latest = latest if isinstance(latest, Entry) else cited
        entries = [cited, latest]
        if want is Want.ALL_VERSIONS:
            earlier = (self._api.entries.get(ArxivId(ref.id, number)) for number in range(1, latest.version.number))
            entries += [entry for entry in await asyncio.gather(*earlier) if isinstance(entry, Entry)]
        stored = await self.context.versions.seen_versions(ref.id)
        pages = await self._pages_of(cited, latest, stored)
        record = _record(name, entries, pages, stored)
        base = self.context.address(SITE)
        versions = tuple(with_addresses(version, ref.id, base) for version in record.versions)
        return replace(record, versions=versions)

    def notes(self) -> list[str]:
        left = len(self._pages.left_for_later)
        return [f"The next check goes on with {counted(left, 'arXiv page')}."] if left and self.context.thorough else []

    async def _pages_of(self, cited: Entry, latest: Entry, stored: Mapping[int, SeenVersion]) -> list[AbstractPage]:
        known = stored.get(latest.version.number, SeenVersion())
        is_new_version = known.withdrawn is None and any(number < latest.version.number for number in stored)
        may_be_withdrawn = _HINTS_AT_WITHDRAWAL.search(latest.version.comment) and not known.withdrawn
        answers: list[PageAnswer | None] = []
        if is_new_version or may_be_withdrawn:
            answers.append(await self._pages.needed(ArxivId(latest.paper)))
        elif not known.page_kept:
            answers.append(await self._pages.if_time_allows(ArxivId(latest.paper)))
        if cited != latest and not stored.get(cited.version.number, SeenVersion()).page_kept:
            answers.append(await self._pages.if_time_allows(ArxivId(cited.paper, cited.version.number)))
        return [answer for answer in answers if isinstance(answer, AbstractPage)]

    async def _without_api(self, name: ArxivId, outage: Unavailable | None) -> Answer:
        """The API drops unknown ids in silence and is sometimes wrongly empty, so only the page can say `Absent`."""
        why = outage.why if outage else "it left the paper out"
        gap = f"arXiv's API could not be used ({why}), so versions were not compared"
        # Pages come one in 15 s, so in an outage a plain check reads only those whose turn comes while it runs.
        datacite_first = outage is not None and not self.context.thorough
        vouched = await self._ask_datacite(name, gap) if datacite_first else None
        page = await (self._pages.if_time_allows(name) if vouched else self._pages.needed(name))
        if isinstance(page, AbstractPage):
            record = _record(name, [page.entry], [page], {}) if page.entry else Record("arXiv")
            return replace(record, basis=Reason.READ, gaps=(gap,))
        if isinstance(page, Absent):
            return page
        if not datacite_first:
            vouched = await self._ask_datacite(name, gap)
        return vouched or page or Unavailable("arXiv", why)

    async def _ask_datacite(self, name: ArxivId, gap: str) -> Record | None:
        """It has only the latest title, so none is compared. A withdrawal that we saw earlier still stands."""
        answer = await ask_datacite(self.context, f"{ARXIV_PREFIX}arxiv.{name.paper}", _versions_at_datacite)
        if not isinstance(answer, Record) or answer.version_count < (name.version or 1):
            return None
        stored = await self.context.versions.seen_versions(name.paper)
        numbers = (answer.version_count, name.version or answer.version_count)
        notices = [_withdrawal(number) for number in numbers if stored.get(number, SeenVersion()).withdrawn]
        return Record(answer.agency, notices=tuple(notices[:1]), gaps=(gap,))


def with_addresses(version: Version, paper: str, base: str) -> Version:
    name = ArxivId(paper, version.number)
    return replace(version, address=f"{SITE.address}/abs/{name}", full_text=f"{base}/pdf/{name}")


def _versions_at_datacite(data: Any) -> Record:
    dates = data["data"]["attributes"].get("dates") or []
    return Record("DataCite", version_count=max(1, sum(entry.get("dateType") == "Submitted" for entry in dates)))


def _withdrawal(number: int) -> Notice:
    return Notice(Code.WITHDRAWN, f"arXiv shows v{number} of this paper as withdrawn.")


def _record(
    name: ArxivId, entries: Sequence[Entry], pages: Sequence[AbstractPage], stored: Mapping[int, SeenVersion]
) -> Record:
    """`entries` begins with the cited version."""
    cited = entries[0]
    latest = max(entries, key=lambda entry: entry.version.number)
    versions = {entry.version.number: entry.version for entry in entries}
    page = max(pages, key=lambda page: page.latest, default=None)
    count = max(page.latest if page else 0, latest.version.number)
    is_withdrawn = {  # None where nobody has read the page
        number: number in page.withdrawn if page else stored.get(number, SeenVersion()).withdrawn
        for number in (count, cited.version.number)
    }
    notices = [_withdrawal(number) for number, flag in is_withdrawn.items() if flag]
    in_doubt = is_withdrawn[count] is None and _HINTS_AT_WITHDRAWAL.search(latest.version.comment)
    days = [cited.first_submitted, cited.version.released if name.version else None]
    return Record(
        "arXiv",
        basis=Reason.ARXIV_RECORD,
        versions=tuple(versions[number] for number in sorted(versions)),
        version_count=count,
        dates=tuple(Period(day, day) for day in days if day),
        date_slack=1,  # for time zones
        notices=tuple(notices[:1]),
        authors=cited.version.authors,
        is_preprint=True,
        published_as=None if latest.doi.startswith(ARXIV_PREFIX) else latest.doi or None,
        gaps=("arXiv's comment may mean a withdrawal, and the page could not be read to tell",) if in_doubt else (),
    )
