"""DOIs: Crossref in batches, DataCite for the rest, and doi.org for those of other agencies."""

import asyncio
import calendar
import re
from datetime import date
from typing import Any
from urllib.parse import quote, urlencode

from provenance.model.registries import Absent, Period, Unavailable, Update, Work
from provenance.model.web import Response
from provenance.net.client import Client, RequestOptions
from provenance.registries.answers import JSON, found, text, understood
from provenance.settings import Registries

BATCH = 20  # each work brings its whole list of references
_DATACITE_ONLY = ("10.48550/", "10.5281/")
_CROSSREF_DATES = ("issued", "published-print", "published-online", "published", "posted")
Answer = Work | Absent | Unavailable


class Dois:
    def __init__(self, client: Client, settings: Registries, tasks: asyncio.TaskGroup) -> None:
        self._client, self._settings, self._tasks = client, settings, tasks
        self._answers: dict[str, asyncio.Task[Answer]] = {}
        self._waiting: dict[str, asyncio.Future[Answer]] = {}

    def lookup(self, doi: str) -> asyncio.Task[Answer]:
        """DOIs asked for while Crossref's turn is awaited share one request."""
        if doi not in self._answers:
            self._answers[doi] = self._tasks.create_task(self._find(doi))
        return self._answers[doi]

    async def _find(self, doi: str) -> Answer:
        crossref = Absent() if doi.startswith(_DATACITE_ONLY) else await self._crossref(doi)
        if isinstance(crossref, Work):
            return crossref
        datacite = found("DataCite", await self._get(f"{self._settings.datacite}/dois/{quote(doi)}"), datacite_work)
        if isinstance(datacite, Work):
            return datacite
        if isinstance(crossref, Unavailable):
            return crossref
        if isinstance(datacite, Unavailable):
            return datacite
        handle = await self._get(f"{self._settings.doi}/api/handles/{quote(doi)}?type=URL")
        registration: Answer = found("doi.org", handle, handle_work)
        return registration

    async def _crossref(self, doi: str) -> Answer:
        if "," in doi:  # it would end the filter
            return await self._crossref_alone(doi)
        if not self._waiting:
            self._tasks.create_task(self._drain())
        self._waiting[doi] = asyncio.Future()
        return await self._waiting[doi]

    async def _drain(self) -> None:
        while self._waiting:
            await asyncio.sleep(max(0.02, self._client.host(self._settings.crossref).wait))
            batch = list(self._waiting)[:BATCH]
            answers = await self._crossref_batch(batch)
            for doi, answer in zip(batch, answers, strict=True):
                self._waiting.pop(doi).set_result(answer)

    async def _crossref_batch(self, dois: list[str]) -> list[Answer]:
        query = {"filter": ",".join(f"doi:{doi}" for doi in dois), "rows": len(dois)}
        response = await self._ask_crossref(f"/works?{urlencode(query)}")
        if response.status in (400, 414) or response.capped:
            return [await self._crossref_alone(doi) for doi in dois]
        works = understood(
            "Crossref", response, lambda data: [crossref_work(item) for item in data["message"]["items"]]
        )
        if isinstance(works, Unavailable):
            return [works] * len(dois)
        by_doi: dict[str, Answer] = {work.doi: work for work in works}
        return [by_doi.get(doi, Absent()) for doi in dois]

    async def _crossref_alone(self, doi: str) -> Answer:
        response = await self._ask_crossref(f"/works/{quote(doi, safe='')}")
        return found("Crossref", response, lambda data: crossref_work(data["message"]))

    async def _ask_crossref(self, path: str) -> Response:
        response = await self._get(self._settings.crossref + path)
        stated = f"{response.headers.get('x-rate-limit-limit')}/{response.headers.get('x-rate-limit-interval')}"
        if rate := re.fullmatch(r"([1-9]\d{0,5})/(\d\d?)s", stated):
            self._client.host(self._settings.crossref).pause(int(rate[2]) / int(rate[1]))
        return response

    async def _get(self, url: str) -> Response:
        return await self._client.get(url, RequestOptions(accept=JSON))


def crossref_work(item: Any) -> Work:
    dates = [item.get(name) for name in _CROSSREF_DATES] + [item.get("event", {}).get("start")]
    published_as = (link["id"] for link in item.get("relation", {}).get("is-preprint-of", []))
    return Work(
        doi=item["DOI"].lower(),
        agency="Crossref",
        titles=tuple(filter(None, map(text, item.get("title", []) + item.get("original-title", [])))),
        subtitles=tuple(map(text, item.get("subtitle", []))),
        dates=tuple(dict.fromkeys(filter(None, map(_crossref_period, dates)))),
        # `update-to` is on the notice and means the opposite, so it is not read.
        updates=tuple(dict.fromkeys(map(_update, item.get("updated-by", [])))),
        published_as=text(next(published_as, "")).lower(),
    )


def datacite_work(data: Any) -> Work:
    fields = data["data"]["attributes"]
    titles = [(entry.get("titleType") == "Subtitle", text(entry.get("title"))) for entry in fields.get("titles") or []]
    entries = sorted(fields.get("dates") or [], key=lambda entry: entry.get("dateType") != "Issued")
    dates = [entry.get("date") for entry in entries if entry.get("dateType") == "Issued"]
    dates += [fields.get("publicationYear"), *(entry.get("date") for entry in entries)]
    periods = (_period(re.findall(r"\d+", str(value or "")[:10])) for value in dates)
    return Work(
        doi=fields["doi"].lower(),
        agency="DataCite",
        titles=tuple(title for is_subtitle, title in titles if title and not is_subtitle),
        subtitles=tuple(title for is_subtitle, title in titles if is_subtitle),
        dates=tuple(dict.fromkeys(filter(None, periods))),
    )


def handle_work(data: Any) -> Work:
    """Registration alone: doi.org has no titles or dates."""
    if data["responseCode"] not in (1, 200):
        raise ValueError(data["responseCode"])
    return Work(data["handle"].lower(), "doi.org")


def _update(item: Any) -> Update:
    period = _crossref_period(item.get("updated"))
    return Update(
        re.sub(r"[ -]", "_", text(item.get("type")).lower()), text(item.get("DOI")), period.first if period else None
    )


def _crossref_period(field: Any) -> Period | None:
    return _period(next(iter((field or {}).get("date-parts") or []), []))


def _period(parts: list[Any]) -> Period | None:
    try:
        year, month, day = [*(int(part) for part in parts[:3]), 0, 0][:3]
        last = day or calendar.monthrange(year, month or 12)[1]
        return Period(date(year, month or 1, day or 1), date(year, month or 12, last))
    except (TypeError, ValueError):
        return None
