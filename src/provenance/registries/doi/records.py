"""Crossref's, DataCite's and doi.org's JSON as records."""

import calendar
import re
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from provenance.model.codes import Code
from provenance.model.records import Author
from provenance.model.registries import IndexedWork, Notice, Period, Record, Version
from provenance.registries.json_api import text

_CROSSREF_DATES = ("issued", "published-print", "published-online", "published", "posted")
# DataCite's codes for a value that is missing.
_NO_VALUE = re.compile(r"\(?:(?:un(?:a[clpsv]|kn)|none|null|tba|etal)(?:\)|$)", re.I)
# What each kind of notice is called in a message, and Crossref's types for it.
_NOTICES = {
    Code.RETRACTED: ("a retraction", {"retraction", "withdrawal", "removal"}),
    Code.CONCERN: ("an expression of concern", {"expression_of_concern", "partial_retraction"}),
    Code.CORRECTED: ("a correction", {"correction", "erratum", "corrigendum"}),
}


def crossref_record(item: Any) -> Record:
    dates = [item.get(name) for name in _CROSSREF_DATES] + [item.get("event", {}).get("start")]
    published_as = [link["id"] for link in item.get("relation", {}).get("is-preprint-of", []) if _is_doi(link)]
    titles = item.get("title", []) + item.get("original-title", [])
    updates = item.get("updated-by", [])  # `update-to` is on the notice and means the opposite
    return Record(
        "Crossref",
        versions=(Version(titles=_texts(titles), subtitles=_texts(item.get("subtitle", []))),),
        dates=_distinct(map(_crossref_period, dates)),
        notices=tuple(_notices(updates)),
        reinstated="reinstatement" in map(_kind, updates),
        published_as=text(published_as[0]).lower() if published_as else None,
        authors=tuple(_authors(item.get("author") or [])),
        is_preprint=item.get("type") == "posted-content" or bool(published_as),
        venue=next(iter(_texts(item.get("container-title") or [])), ""),
    )


def crossref_records(data: Any) -> dict[str, Record]:
    """The answer to a batch, by DOI."""
    return {item["DOI"].lower(): crossref_record(item) for item in data["message"]["items"]}


def indexed_works(data: Any) -> tuple[IndexedWork, ...]:
    """The results of a search of Crossref."""
    items = (item for item in data["message"]["items"] if not _is_about_another(item))
    return tuple(IndexedWork(text(item["DOI"]).lower(), crossref_record(item)) for item in items)


def datacite_record(data: Any) -> Record:
    fields = data["data"]["attributes"]
    titles = [entry for entry in fields.get("titles") or [] if not _NO_VALUE.match(text(entry.get("title")))]
    entries = fields.get("dates") or []
    dates = [entry.get("date") for entry in entries if entry.get("dateType") == "Issued"]
    dates += [fields.get("publicationYear"), *(entry.get("date") for entry in entries)]
    version = Version(
        titles=_texts(entry.get("title") for entry in titles if entry.get("titleType") != "Subtitle"),
        subtitles=_texts(entry.get("title") for entry in titles if entry.get("titleType") == "Subtitle"),
    )
    periods = (_period(re.findall(r"\d+", str(value or "")[:10])) for value in dates)
    kind = (fields.get("types") or {}).get("resourceTypeGeneral")
    return Record(
        "DataCite",
        versions=(version,),
        dates=_distinct(periods),
        authors=tuple(_creators(fields.get("creators") or [])),
        is_software=kind == "Software",
        is_preprint=kind == "Preprint",
    )


def handle_record(data: Any) -> Record:
    """Registration alone: doi.org has no titles or dates."""
    if data["responseCode"] not in (1, 200):
        raise ValueError(data["responseCode"])
    return Record("doi.org")


def alias_of(data: Any) -> str:
    """The DOI that a shortDOI stands for."""
    aliases = [text(value["data"]["value"]).lower() for value in data["values"] if value["type"] == "HS_ALIAS"]
    if not aliases or not aliases[0].startswith("10."):
        raise ValueError("no alias")
    return aliases[0]


def _authors(entries: list[Any]) -> Iterator[Author]:
    """A group has only a `name`."""
    for entry in entries:
        if family := text(entry.get("family") or entry.get("name")):
            yield Author(family, text(entry.get("given")))


def _creators(entries: list[Any]) -> Iterator[Author]:
    for entry in entries:
        name = text(entry.get("name"))
        if family := text(entry.get("familyName")):
            yield Author(family, text(entry.get("givenName")))
        elif name and not _NO_VALUE.match(name):
            yield Author(name) if entry.get("nameType") == "Organizational" else Author.named(name)


def _is_about_another(item: Any) -> bool:
    """Errata and reviews repeat a work's title. A work that was withdrawn in place updates only itself."""
    updated = {text(update.get("DOI")).lower() for update in item.get("update-to", [])}
    return item.get("type") == "peer-review" or bool(updated - {item["DOI"].lower()})


def _is_doi(link: Any) -> bool:
    return text(link.get("id-type", "doi")).lower() == "doi"


def _kind(update: Any) -> str:
    return re.sub(r"[ -]", "_", text(update.get("type")).lower())


def _notices(updates: list[Any]) -> Iterator[Notice]:
    """The latest of each kind. A later reinstatement undoes a retraction."""

    def day(update: Any) -> date:
        period = _crossref_period(update.get("updated"))
        return period.first if period else date.min

    def latest(kinds: set[str]) -> Any:
        return max((update for update in updates if _kind(update) in kinds), key=day, default=None)

    reinstatement = latest({"reinstatement"})
    for code, (noun, kinds) in _NOTICES.items():
        update = latest(kinds)
        if update is None or (code is Code.RETRACTED and reinstatement and day(reinstatement) >= day(update)):
            continue
        when = f" of {day(update)}" if day(update) > date.min else ""
        doi = f", with the DOI {text(update['DOI'])}" if update.get("DOI") else ""
        yield Notice(code, f"Crossref lists {noun}{when}{doi}.", day(update))


def _texts(values: Iterable[Any]) -> tuple[str, ...]:
    return tuple(filter(None, map(text, values)))


def _distinct(periods: Iterable[Period | None]) -> tuple[Period, ...]:
    return tuple(dict.fromkeys(filter(None, periods)))


def _crossref_period(field: Any) -> Period | None:
    return _period(next(iter((field or {}).get("date-parts") or []), []))


def _period(parts: list[Any]) -> Period | None:
    """From a year, a year and a month, or a whole date."""
    try:
        year, month, day = [*(int(part) for part in parts[:3]), 0, 0][:3]
        last = day or calendar.monthrange(year, month or 12)[1]
        return Period(date(year, month or 1, day or 1), date(year, month or 12, last))
    except (TypeError, ValueError):
        return None
