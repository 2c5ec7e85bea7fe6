"""The history of addresses and papers, read and written in batches."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, TypeVar

import sqlalchemy as sa

from provenance.model.codes import Code, Reason, Verdict
from provenance.model.history import Additions, HistoryUpdate, Origin, Reading, Streak, UrlHistory
from provenance.model.memos import FOUND_AT, POSTPONED, Memo
from provenance.model.registries import SeenVersion
from provenance.model.web import EXTRACTOR, Page, Response, Sign
from provenance.store import schema, snapshots
from provenance.store.database import State, delete_rows, insert_rows, read_rows, replace_rows
from provenance.store.excerpts import Excerpts
from provenance.store.interface import Store, VersionUpdate
from provenance.text.words import text_id

CHUNK = 500  # values in one IN list
# The first two have columns of their own, and the rest are of use for one run only.
_NOT_IN_JSON = ("prose", "other_text", "vocabulary", "canonical", "refresh", "forwards_to")
_PAGE_FIELDS = tuple(field.name for field in fields(Page) if field.name not in _NOT_IN_JSON)
# Each version of a paper, joined to its two snapshots.
_RECORD, _ABSTRACT = schema.snapshots.alias(), schema.snapshots.alias()
_VERSIONS = (
    sa.select(schema.paper_versions.c.paper, schema.paper_versions.c.number)
    .outerjoin(_RECORD, _RECORD.c.digest == schema.paper_versions.c.record_snapshot)
    .outerjoin(_ABSTRACT, _ABSTRACT.c.digest == schema.paper_versions.c.page_snapshot)
    .order_by(schema.paper_versions.c.number)
)
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class StoredVersion:
    """A version of a paper. Its `snapshot` is its abstract page's, or else that of the API's `record`."""

    paper: str
    number: int
    record: str | None
    snapshot: str
    taken: datetime


class DatabaseStore(Store):
    """The open state, as a run uses it."""

    def __init__(self, state: State) -> None:
        self.writable = state.writable
        self.excerpts = Excerpts(state.warcs.folder)
        self._state = state
        self._files = state.warcs.whole_files()  # as the run began

    def histories(self, urls: Sequence[str]) -> dict[str, UrlHistory]:
        return load_histories(self._state, urls, self._files)

    def postponed(self) -> dict[str, datetime]:
        table = schema.memos
        query = sa.select(table.c.url, table.c.at).where(table.c.topic == POSTPONED.name, table.c.value != "")
        with read_rows(self._state) as connection:
            return dict(connection.execute(query).all())

    def moves(self) -> dict[str, str]:
        readings, memos = schema.readings.c, schema.memos.c
        redirected = sa.select(readings.url, readings.final_url).where(readings.url != readings.final_url)
        found = sa.select(memos.url, memos.value).where(memos.topic == FOUND_AT.name, memos.value != "")
        with read_rows(self._state) as connection:
            moves: dict[str, str] = dict(connection.execute(redirected.order_by(readings.at)).all())
            return moves | {url: FOUND_AT.parse(value).url for url, value in connection.execute(found)}

    def versions(self) -> dict[str, dict[int, SeenVersion]]:
        query = _VERSIONS.add_columns(schema.paper_versions.c.withdrawn, _RECORD.c.file, _ABSTRACT.c.file)
        papers: dict[str, dict[int, SeenVersion]] = {}
        with read_rows(self._state) as connection:
            for paper, number, withdrawn, record, page in connection.execute(query):
                papers.setdefault(paper, {})[number] = SeenVersion(
                    withdrawn, record in self._files, page in self._files
                )
        return papers

    def snapshot(self, sha256: str) -> Response | None:
        return snapshots.load(self._state, sha256)

    def save(self, additions: Sequence[Additions], versions: Sequence[VersionUpdate]) -> None:
        save_additions(self._state, additions, versions)


def chunks(items: Sequence[T], size: int = CHUNK) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def all_urls(state: State) -> list[str]:
    tables = (schema.streaks, schema.readings, schema.warnings, schema.memos)
    with read_rows(state) as connection:
        return sorted(connection.scalars(sa.union(*(sa.select(table.c.url) for table in tables))))


def load_history(state: State, url: str, files: Collection[str] = ()) -> UrlHistory:
    return load_histories(state, [url], files).get(url, UrlHistory())


def load_histories(state: State, urls: Sequence[str], files: Collection[str]) -> dict[str, UrlHistory]:
    """`files` are the WARC files that are whole. Addresses with no history are left out."""
    streaks: dict[str, list[Streak]] = defaultdict(list)
    warned: dict[str, dict[str, datetime]] = defaultdict(dict)
    memos: dict[str, dict[str, Memo]] = defaultdict(dict)
    with read_rows(state) as connection:

        def rows(table: sa.Table) -> Sequence[Any]:
            return connection.execute(table.select().where(table.c.url.in_(urls)).order_by(table.c.id)).all()

        for number, url, verdict, reason, first, last, runs in rows(schema.streaks):
            streaks[url].append(Streak(Verdict(verdict), Reason(reason), first, last, runs, number))
        for _, url, code, since in rows(schema.warnings):
            warned[url][Code(code).value] = since
        for _, url, topic, value, at in rows(schema.memos):
            memos[url][topic] = Memo(url, topic, value, at)
        readings = _load_readings(connection, urls, files)
    return {
        url: UrlHistory(tuple(streaks[url]), tuple(readings[url]), warned[url], memos[url])
        for url in {*streaks, *readings, *memos}
    }


def _load_readings(connection: sa.Connection, urls: Sequence[str], files: Collection[str]) -> dict[str, list[Reading]]:
    """Ordered by time, since an older one can arrive later. A page that was parsed again replaces the first."""
    table, again = schema.readings, schema.reparsed
    query = (
        sa.select(table, schema.snapshots.c.file, again.c.page, again.c.prose, again.c.other_text)
        .outerjoin(schema.snapshots, schema.snapshots.c.digest == table.c.snapshot)
        .outerjoin(again, (again.c.snapshot == table.c.snapshot) & (again.c.extractor == EXTRACTOR))
        .where(table.c.url.in_(urls))
        .order_by(table.c.at, table.c.id)
    )
    readings = defaultdict(list)
    for row in connection.execute(query):
        number, url, at, final_url, page, snapshot, etag, _, prose, other_text, origin, file, *reparsed = row
        current = _page(*reparsed) if reparsed[0] else _page(page, prose, other_text)
        reading = Reading(at, current, final_url, snapshot, text_id(prose), Origin(origin), etag, file in files, number)
        readings[url].append(reading)
    return readings


def load_stored_versions(state: State) -> dict[str, list[StoredVersion]]:
    """By paper, oldest first. One is left out only when both of its snapshots have been forgotten."""
    digest = sa.func.coalesce(_ABSTRACT.c.digest, _RECORD.c.digest)
    taken = sa.func.coalesce(_ABSTRACT.c.taken, _RECORD.c.taken)
    query = _VERSIONS.add_columns(_RECORD.c.digest, digest, taken).where(digest.is_not(None))
    versions: dict[str, list[StoredVersion]] = {}
    with read_rows(state) as connection:
        for paper, number, record, snapshot, at in connection.execute(query):
            version = StoredVersion(paper, number, record, snapshot, datetime.fromisoformat(at))
            versions.setdefault(paper, []).append(version)
    return versions


def save_additions(state: State, additions: Sequence[Additions], versions: Sequence[VersionUpdate] = ()) -> None:
    readings = [{"url": url, **_reading_row(reading)} for added in additions for url, reading in added.readings]
    reparsed = {
        (snapshot, page.extractor): {"snapshot": snapshot, "extractor": page.extractor, **_page_row(page)}
        for added in additions
        for snapshot, page in added.reparsed
    }
    memos = {
        (memo.url, memo.topic): {"url": memo.url, "topic": memo.topic, "value": memo.value, "at": memo.at}
        for added in additions
        for memo in added.memos
    }
    taken = [snapshot for added in additions for snapshot in added.snapshots]
    with state.engine.begin() as connection:
        replaced = snapshots.keep(connection, state.warcs, taken)
        insert_rows(connection, schema.readings, readings)
        replace_rows(connection, schema.reparsed, ("snapshot", "extractor"), list(reparsed.values()))
        replace_rows(connection, schema.memos, ("url", "topic"), list(memos.values()))
        table = schema.paper_versions
        for version in versions:
            update = table.update().where(table.c.paper == version.paper, table.c.number == version.number)
            if not connection.execute(update.values(version.columns)).rowcount:
                connection.execute(table.insert().values(paper=version.paper, number=version.number, **version.columns))
    state.warcs.delete(replaced)


def save_updates(connection: sa.Connection, updates: Sequence[HistoryUpdate]) -> None:
    lengthen = schema.streaks.update().where(schema.streaks.c.id == sa.bindparam("row"))
    for chunk in chunks(updates, 5000):
        insert_rows(connection, schema.streaks, [_streak_row(each) for each in chunk if each.streak.id is None])
        stored = [each.streak for each in chunk if each.streak.id is not None]
        if stored:
            connection.execute(lengthen, [{"row": each.id, "last": each.last, "runs": each.runs} for each in stored])
        begun = [{"url": u.url, "code": code, "since": u.streak.last} for u in chunk for code in u.warnings_begun]
        ended = [{"url": u.url, "code": code} for u in chunk for code in u.warnings_ended]
        delete_rows(connection, schema.warnings, ("url", "code"), ended)
        insert_rows(connection, schema.warnings, begun)


def _streak_row(update: HistoryUpdate) -> dict[str, Any]:
    streak = update.streak
    codes = {"verdict": streak.verdict.value, "reason": streak.reason.value}
    return {"url": update.url, **codes, "first": streak.first, "last": streak.last, "runs": streak.runs}


def _reading_row(reading: Reading) -> dict[str, Any]:
    return {
        "at": reading.at,
        "origin": reading.origin.value,
        "final_url": reading.final_url,
        "snapshot": reading.snapshot,
        "body_digest": reading.snapshot,
        "etag": reading.etag,
        **_page_row(reading.page),
    }


def _page_row(page: Page) -> dict[str, Any]:
    described = json.dumps({name: getattr(page, name) for name in _PAGE_FIELDS}, separators=(",", ":"))
    return {"page": described, "prose": page.prose, "other_text": page.other_text}


def _page(described: str, prose: bytes, other_text: bytes) -> Page:
    if len(prose) % 4 or len(other_text) % 4:
        raise ValueError("a checksum is cut off")
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in json.loads(described).items()
    }
    values["signs"] = tuple(map(Sign, values["signs"]))
    return Page(**values, prose=prose, other_text=other_text)
