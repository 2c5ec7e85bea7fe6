"""Checking the state's integrity, and bounding its size."""

import hashlib
import re
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import sqlalchemy as sa

from provenance.model.history import UrlHistory
from provenance.store import schema
from provenance.store.database import State
from provenance.store.history import chunks, load_histories
from provenance.store.runs import TREND_RUNS

STREAK_DAYS = 400  # well past every rule that looks back at verdicts
_BODY_DIGEST = re.compile(rb"\r\nWARC-Payload-Digest: sha256:([0-9a-f]{64})")


class Damaged(Exception):
    """A WARC file that cannot be read to its end."""


@dataclass(frozen=True, slots=True)
class _Stored:
    """One snapshot in a file: its redirects from `start`, then its own record from `position`."""

    digest: str
    start: int
    position: int
    end: int
    has_body: bool


@dataclass(frozen=True, slots=True)
class Pruned:
    """What pruning dropped, and the damaged files that it left alone."""

    readings: int
    bytes_freed: int
    damaged: tuple[str, ...]


def verify(state: State) -> tuple[int, list[str]]:
    """The number of snapshots that the database lists, and everything that is wrong."""
    faults = []
    with state.engine.connect() as connection:
        if connection.dialect.name == "sqlite":
            checked = connection.exec_driver_sql("PRAGMA integrity_check").scalars()
            faults += [f"the database: {line}" for line in checked if line != "ok"]
        rows = connection.execute(schema.snapshots.select()).all()
    present, intact = state.warcs.files(), set()
    for file in sorted(present):
        try:
            for each in _scan(state.warcs.folder / file):
                intact.add((file, each.position, each.digest))
        except Damaged as error:
            faults.append(f"{state.warcs.folder / file}: {error}")
    faults += [f"{state.warcs.folder / file}: missing" for file in sorted({row.file for row in rows} - present)]
    lost = (row for row in rows if row.file in present and (row.file, row.position, row.digest) not in intact)
    return len(rows), faults + [f"the snapshot of {row.url} from {row.taken} cannot be read" for row in lost]


def prune(
    state: State, cited: Collection[str], needed: Callable[[str, UrlHistory], set[int | None]], cutoff: datetime
) -> Pruned:
    """Drops what is older than `cutoff`, except the readings that `needed` names."""
    size = _size(state)
    with state.engine.connect() as connection:
        urls = sorted({*connection.scalars(sa.select(schema.streaks.c.url).union(sa.select(schema.readings.c.url)))})
    dropped = sum(_prune_history(state, chunk, cited, needed, cutoff) for chunk in chunks(urls))
    with state.engine.begin() as connection:
        recent = sa.select(schema.runs.c.id).order_by(schema.runs.c.id.desc()).limit(2 * TREND_RUNS)
        connection.execute(schema.runs.delete().where(schema.runs.c.id.not_in(recent), schema.runs.c.report.is_(None)))
    damaged = _prune_snapshots(state, cutoff)
    if state.engine.dialect.name == "sqlite":
        with state.engine.connect() as connection:
            connection.connection.cursor().execute("VACUUM")  # it cannot run in a transaction
    return Pruned(dropped, max(0, size - _size(state)), damaged)


def _prune_history(
    state: State,
    urls: Sequence[str],
    cited: Collection[str],
    needed: Callable[[str, UrlHistory], set[int | None]],
    cutoff: datetime,
) -> int:
    readings, streaks, forgotten = [], [], []
    for url, history in load_histories(state, urls, ()).items():
        # An uncited address that was checked of late belongs to records that we were not shown.
        if url not in cited and any(streak.last >= cutoff for streak in history.streaks):
            continue
        keep = needed(url, history)
        readings += [reading.id for reading in history.readings if reading.id not in keep and reading.at < cutoff]
        streaks += [streak.id for streak in history.streaks[:-1] if streak.last < cutoff - timedelta(STREAK_DAYS)]
        if url not in cited:
            forgotten.append(url)
    with state.engine.begin() as connection:
        for table, ids in ((schema.readings, readings), (schema.streaks, streaks)):
            for chunk in chunks(ids):
                connection.execute(table.delete().where(table.c.id.in_(chunk)))
        for table in (schema.streaks, schema.warnings):
            connection.execute(table.delete().where(table.c.url.in_(forgotten)))
    return len(readings)


def _prune_snapshots(state: State, cutoff: datetime) -> tuple[str, ...]:
    """A new file is safe on disk and in the database before the old one goes. Damaged files are left to a person."""
    table, versions, present = schema.snapshots, schema.paper_versions.c, state.warcs.files()
    with state.engine.begin() as connection:
        columns = (schema.readings.c.snapshot, versions.record_snapshot, versions.page_snapshot)
        live = {digest for column in columns for digest in connection.scalars(sa.select(column))}
        in_use = sa.select(schema.readings.c.snapshot)
        connection.execute(schema.reparsed.delete().where(schema.reparsed.c.snapshot.not_in(in_use)))
        listed = dict(connection.execute(sa.select(table.c.digest, table.c.file)).all())
        for chunk in chunks([digest for digest, file in listed.items() if file not in present]):
            connection.execute(table.delete().where(table.c.digest.in_(chunk)))
    known, damaged = set(listed.values()), []
    for file in sorted(present):
        path = state.warcs.folder / file
        try:
            held = list(_scan(path))
        except Damaged:
            damaged.append(file)
            continue
        kept = [each for each in held if each.digest in live]
        # A recent file that the database does not know may belong to a history that is yet to be restored.
        if len(kept) == len(held) or (file not in known and file[:10] >= str(cutoff.date())):
            continue
        _rewrite(state, path, kept)
    return tuple(damaged)


def _rewrite(state: State, path: Path, kept: Sequence[_Stored]) -> None:
    content, table = path.read_bytes(), schema.snapshots
    file = state.warcs.write(path.name[:10], (content[each.start : each.end] for each in kept)) if kept else ""
    here, size = table.c.file == path.name, 0
    with state.engine.begin() as connection:
        for each in kept:
            if each.has_body:
                moved = {"file": file, "position": size + each.position - each.start}
                connection.execute(table.update().where(table.c.digest == each.digest, here).values(moved))
            size += each.end - each.start
        connection.execute(table.delete().where(here))
    path.unlink()


def _scan(path: Path) -> Iterator[_Stored]:
    """Reads gzip members itself, because warcio takes a torn last record without complaint."""
    content = memoryview(path.read_bytes())
    start = position = 0
    while position < len(content):
        inflater, record, end = zlib.decompressobj(zlib.MAX_WBITS | 16), b"", position
        try:
            while not inflater.eof and (piece := content[end : end + 2**16]):
                record += inflater.decompress(piece)
                end += len(piece) - len(inflater.unused_data)
        except zlib.error:
            raise Damaged(f"damaged at byte {position}") from None
        if not inflater.eof:
            raise Damaged(f"cut off in the record at byte {position}")
        head, _, block = record.partition(b"\r\n\r\n")
        if stated := _BODY_DIGEST.search(head):
            digest, has_body = stated[1].decode(), b"WARC-Type: response" in head
            if has_body and hashlib.sha256(block.partition(b"\r\n\r\n")[2][:-4]).hexdigest() != digest:
                raise Damaged(f"the body at byte {position} does not match its digest")
            yield _Stored(digest, start, position, end, has_body)
            start = end
        position = end


def _size(state: State) -> int:
    return sum(path.stat().st_size for path in state.warcs.folder.parent.rglob("*") if path.is_file())
