"""Bounding the size of the state."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import sqlalchemy as sa

from provenance.model.history import UrlHistory
from provenance.model.memos import MATCH, SEARCH_AGAIN_DAYS
from provenance.store import schema
from provenance.store.database import State, delete_among, replace_rows
from provenance.store.excerpts import Excerpts
from provenance.store.history import all_urls, chunks, load_histories
from provenance.store.runs import TREND_RUNS
from provenance.store.snapshots import digests_in_use
from provenance.store.warc import Damaged, Stored

KEPT_RUNS = 2 * TREND_RUNS
STREAK_DAYS = 400  # well past every rule that looks back at verdicts
_DROPPED = "dropped:"  # begins the name of a mark, which keeps `history restore` from bringing a file back


@dataclass(frozen=True, slots=True)
class Pruned:
    """What pruning dropped, and the damaged files that it left alone."""

    readings: int
    bytes_freed: int
    damaged: tuple[str, ...]


def prune(
    state: State, cited: Collection[str], needed: Callable[[str, UrlHistory], set[int | None]], cutoff: datetime
) -> Pruned:
    """Drops what is older than `cutoff`, except the readings that `needed` names."""
    size = _size(state)
    files = state.warcs.whole_files()
    dropped = sum(_prune_history(state, chunk, files, cited, needed, cutoff) for chunk in chunks(all_urls(state)))
    with state.engine.begin() as connection:
        recent = sa.select(schema.runs.c.id).order_by(schema.runs.c.id.desc()).limit(KEPT_RUNS)
        connection.execute(schema.runs.delete().where(schema.runs.c.id.not_in(recent), schema.runs.c.report.is_(None)))
        memos = schema.memos.c  # an edited entry leaves its answer behind
        is_spent = memos.at < cutoff - timedelta(SEARCH_AGAIN_DAYS)
        connection.execute(schema.memos.delete().where(memos.topic == MATCH.name, is_spent))
    damaged = _prune_snapshots(state)
    if state.engine.dialect.name == "sqlite":
        with state.engine.connect() as connection:
            connection.connection.cursor().execute("VACUUM")  # it cannot run in a transaction
    return Pruned(dropped, max(0, size - _size(state)), damaged)


def dropped_files(state: State) -> dict[str, str]:
    """The WARC files that pruning has deleted, on whichever machine, each with the one that replaced it, if any."""
    marks = schema.marks.c
    query = sa.select(marks.name, marks.note).where(marks.name.startswith(_DROPPED))
    with state.engine.connect() as connection:
        return {name.removeprefix(_DROPPED): successor for name, successor in connection.execute(query)}


def _prune_history(
    state: State,
    urls: Sequence[str],
    files: Collection[str],
    cited: Collection[str],
    needed: Callable[[str, UrlHistory], set[int | None]],
    cutoff: datetime,
) -> int:
    readings, streaks, forgotten = [], [], []
    for url, history in load_histories(state, urls, files).items():
        # An uncited address that was checked of late belongs to records that we were not shown.
        if url not in cited and any(streak.last >= cutoff for streak in history.streaks):
            continue
        keep = needed(url, history)
        readings += [reading.id for reading in history.readings if reading.id not in keep and reading.at < cutoff]
        streaks += [streak.id for streak in history.streaks[:-1] if streak.last < cutoff - timedelta(STREAK_DAYS)]
        if url not in cited:
            forgotten.append(url)
    with state.engine.begin() as connection:
        delete_among(connection, schema.readings.c.id, readings)
        delete_among(connection, schema.streaks.c.id, streaks)
        delete_among(connection, schema.streaks.c.url, forgotten)
        delete_among(connection, schema.warnings.c.url, forgotten)
    return len(readings)


def _prune_snapshots(state: State) -> tuple[str, ...]:
    """A new file is safe on disk and in the database before the old one goes. Damaged files are left to a person."""
    table, present = schema.snapshots, state.warcs.files()
    with state.engine.begin() as connection:
        live = digests_in_use(connection)
        in_use = sa.select(schema.readings.c.snapshot)
        connection.execute(schema.reparsed.delete().where(schema.reparsed.c.snapshot.not_in(in_use)))
        listed = dict(connection.execute(sa.select(table.c.digest, table.c.file)).all())
        delete_among(connection, table.c.digest, [digest for digest, file in listed.items() if file not in present])
    excerpts = Excerpts(state.warcs.folder)
    excerpts.keep_only(live)
    excerpts.save()
    known, damaged = set(listed.values()), []
    for file in sorted(present):
        try:
            held = list(state.warcs.scan(file))
        except Damaged:
            damaged.append(file)
            continue
        kept = [stored for stored in held if stored.digest in live]
        # Bodies that the database does not know may be all that is left of a lost history.
        if len(kept) == len(held) or (file not in known and any(stored.has_body for stored in held)):
            continue
        _rewrite(state, state.warcs.path(file), kept)
    return tuple(damaged)


def _rewrite(state: State, path: Path, kept: Sequence[Stored]) -> None:
    content, table = path.read_bytes(), schema.snapshots
    file = state.warcs.write_pruned(path.name, [content[stored.start : stored.end] for stored in kept]) if kept else ""
    here, size = table.c.file == path.name, 0
    with state.engine.begin() as connection:
        for stored in kept:
            if stored.has_body:
                moved = {"file": file, "position": size + stored.position - stored.start}
                connection.execute(table.update().where(table.c.digest == stored.digest, here).values(moved))
            size += stored.end - stored.start
        connection.execute(table.delete().where(here))
        mark = {"name": _DROPPED + path.name, "at": datetime.now(UTC), "note": file}
        replace_rows(connection, schema.marks, ["name"], [mark])
    path.unlink()


def _size(state: State) -> int:
    return sum(path.stat().st_size for path in state.warcs.folder.parent.rglob("*") if path.is_file())
