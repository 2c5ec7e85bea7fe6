"""The history of addresses and papers, read and written in batches."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import sqlalchemy as sa

from provenance.model.codes import Reason, Verdict
from provenance.model.history import HistoryUpdate, Reading, Streak, UrlHistory
from provenance.model.registries import Capture, SeenVersion
from provenance.model.web import Page, Sign, Snapshot
from provenance.store import schema, snapshots
from provenance.store.database import State

CHUNK = 500  # values in one IN list
_PAGE_FIELDS = ("kind", "title", "headings", "citation_title", "citation_doi", "prose_words", "figures", "signs")
T = TypeVar("T")


@dataclass
class PendingWrites:
    """What is waiting to be stored."""

    snapshots: list[Snapshot] = field(default_factory=list)
    readings: list[tuple[str, Reading]] = field(default_factory=list)
    versions: list[tuple[str, int, Mapping[str, Any]]] = field(default_factory=list)  # with the columns to set
    captures: list[tuple[str, str, Capture]] = field(default_factory=list)


def chunks(items: Sequence[T], size: int = CHUNK) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def load_histories(state: State, urls: Sequence[str], files: Collection[str]) -> dict[str, UrlHistory]:
    """`files` are the WARC files that exist. Addresses with no history are left out."""
    spells: dict[str, list[Streak]] = defaultdict(list)
    readings: dict[str, list[Reading]] = defaultdict(list)
    warned: dict[str, dict[str, Any]] = defaultdict(dict)
    with_file = sa.select(schema.readings, schema.snapshots.c.file).outerjoin(
        schema.snapshots, schema.snapshots.c.digest == schema.readings.c.snapshot
    )
    with state.engine.connect() as connection:

        def rows(query: Any, table: sa.Table) -> Sequence[Any]:
            return connection.execute(query.where(table.c.url.in_(urls)).order_by(table.c.id)).all()

        for number, url, verdict, reason, first, last, runs in rows(schema.spells.select(), schema.spells):
            spells[url].append(Streak(Verdict(verdict), Reason(reason), first, last, runs, number))
        for row in rows(with_file, schema.readings):
            number, url, at, final_url, page, snapshot, etag, body_digest, prose, other_text, file = row
            page = _page(page, prose, other_text)
            readings[url].append(Reading(at, page, final_url, snapshot, file in files, etag, body_digest, number))
        for _, url, code, since in rows(schema.warnings.select(), schema.warnings):
            warned[url][code] = since
    return {url: UrlHistory(tuple(spells[url]), tuple(readings[url]), warned[url]) for url in {*spells, *readings}}


def load_versions(state: State, papers: Sequence[str]) -> dict[str, dict[int, SeenVersion]]:
    table, present = schema.paper_versions, state.warcs.files()
    record, page = schema.snapshots.alias(), schema.snapshots.alias()
    query = (
        sa.select(table.c.paper, table.c.number, table.c.withdrawn, record.c.file, page.c.file)
        .outerjoin(record, record.c.digest == table.c.record_snapshot)
        .outerjoin(page, page.c.digest == table.c.page_snapshot)
    )
    seen: dict[str, dict[int, SeenVersion]] = {paper: {} for paper in papers}
    with state.engine.connect() as connection:
        for chunk in chunks(papers):
            for paper, number, withdrawn, *files in connection.execute(query.where(table.c.paper.in_(chunk))):
                seen[paper][number] = SeenVersion(withdrawn, *(file in present for file in files))
    return seen


def load_paper_snapshots(state: State, paper: str) -> list[tuple[int, str]]:
    """Each version that we have seen, with its abstract page's snapshot, or else its API record's."""
    table = schema.paper_versions
    with state.engine.connect() as connection:
        rows = connection.execute(table.select().where(table.c.paper == paper).order_by(table.c.number))
        return [(row.number, row.page_snapshot or row.record_snapshot or "") for row in rows]


def load_captures(state: State) -> dict[tuple[str, str], Capture]:
    with state.engine.connect() as connection:
        rows = connection.execute(schema.captures.select().order_by(schema.captures.c.id))
        return {(row.url, row.near): Capture(row.capture, row.day) for row in rows}


def save_pending(state: State, pending: PendingWrites) -> None:
    with state.engine.begin() as connection:
        snapshots.keep(connection, state.warcs, pending.snapshots)
        new = [{"url": url, **_reading_row(reading)} for url, reading in pending.readings if not reading.id]
        _insert(connection, schema.readings, new)
        _update(connection, schema.readings, [{"row": r.id, **_reading_row(r)} for _, r in pending.readings if r.id])
        rows = [{"url": url, "near": near, "capture": c.url, "day": c.day} for url, near, c in pending.captures]
        _insert(connection, schema.captures, rows)
        table = schema.paper_versions
        for paper, number, columns in pending.versions:
            update = table.update().where(table.c.paper == paper, table.c.number == number).values(columns)
            if not connection.execute(update).rowcount:
                connection.execute(table.insert().values(paper=paper, number=number, **columns))


def save_updates(connection: sa.Connection, updates: Sequence[HistoryUpdate]) -> None:
    table = schema.warnings
    ended = table.delete().where(table.c.url == sa.bindparam("address"), table.c.code == sa.bindparam("ended"))
    for chunk in chunks(updates, 5000):
        spells = [(standing.url, standing.streak) for standing in chunk]
        new = [
            {
                "url": url,
                "verdict": s.verdict.value,
                "reason": s.reason.value,
                "first": s.first,
                "last": s.last,
                "runs": 1,
            }
            for url, s in spells
            if not s.id
        ]
        _insert(connection, schema.spells, new)
        _update(connection, schema.spells, [{"row": s.id, "last": s.last, "runs": s.runs} for _, s in spells if s.id])
        begun = [{"url": s.url, "code": code, "since": s.streak.last} for s in chunk for code in s.warnings_begun]
        _insert(connection, table, begun)
        if over := [{"address": s.url, "ended": code} for s in chunk for code in s.warnings_ended]:
            connection.execute(ended, over)


def _insert(connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


def _update(connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(table.update().where(table.c.id == sa.bindparam("row")), rows)


def _reading_row(reading: Reading) -> dict[str, Any]:
    page = {name: getattr(reading.page, name) for name in (*_PAGE_FIELDS, "extractor")}
    return {
        "at": reading.at,
        "final_url": reading.final_url,
        "page": json.dumps(page, separators=(",", ":")),
        "snapshot": reading.snapshot,
        "etag": reading.etag,
        "body_digest": reading.body_digest,
        "prose": reading.page.prose,
        "other_text": reading.page.other_text,
    }


def _page(stored: str, prose: bytes, other_text: bytes) -> Page:
    fields = json.loads(stored)
    fields["headings"], fields["figures"] = tuple(fields["headings"]), tuple(fields["figures"])
    fields["signs"] = tuple(map(Sign, fields["signs"]))
    return Page(**fields, prose=prose, other_text=other_text)
