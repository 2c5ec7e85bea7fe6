"""Finding damage in the database and the snapshots."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa

from provenance.errors import StateError
from provenance.model.history import Reading, UrlHistory
from provenance.model.memos import topic_of
from provenance.store import history, runs, schema
from provenance.store.database import State, read_rows
from provenance.store.warc_scan import Damaged, scan
from provenance.text.words import counted

Substitutes = Callable[[UrlHistory, str], Sequence[Reading]]


@dataclass(frozen=True, slots=True)
class SnapshotCheck:
    """How many snapshots are intact, what is wrong with the others, and the files that the database does not list."""

    count: int
    faults: list[str]
    unknown_files: set[str]
    healed: int  # lost, but another copy has their text


def database_faults(state: State) -> Iterator[str]:
    """Every row is read as a check would read it, since the database's own test does not see a changed value."""
    if state.is_blank and (files := state.warcs.files()):
        yield f"the database is missing or empty, beside {counted(len(files), 'file')} of snapshots"
    with read_rows(state) as connection:
        if connection.dialect.name == "sqlite":
            checked = connection.exec_driver_sql("PRAGMA integrity_check").scalars()
            yield from (f"the database: {line}" for line in checked if line != "ok")
        scopes = connection.scalars(sa.select(schema.runs.c.scope).distinct()).all()
    for scope in scopes:
        runs.trend(state, scope)
    runs.load_marks(state, datetime.now(UTC))
    history.DatabaseStore(state).versions()
    for urls in history.chunks(history.all_urls(state)):
        if not _can_load(state, urls):
            damaged = (url for url in urls if not _can_load(state, [url]))
            yield from (f"the history of {url} is damaged; restore the database from a backup" for url in damaged)


def _can_load(state: State, urls: Sequence[str]) -> bool:
    try:
        for found in history.load_histories(state, urls, ()).values():
            for memo in found.memos.values():
                if topic := topic_of(memo):
                    topic.read(memo.value)
    except (StateError, ValueError, AttributeError, TypeError):
        return False
    return True


def check_snapshots(state: State, substitutes: Substitutes = lambda history, snapshot: ()) -> SnapshotCheck:
    """A lost snapshot is no fault while one of its `substitutes` is intact."""
    with read_rows(state) as connection:
        rows = connection.execute(schema.snapshots.select()).all()
    listed, present = {row.file for row in rows}, state.warcs.files()
    faults, intact, with_bodies = [], set(), set()
    for file in sorted(present):
        try:
            for each in scan(state.warcs.folder / file):
                intact.add((file, each.position, each.digest))
                if each.has_body:
                    with_bodies.add(file)
        except Damaged as error:
            faults.append(f"{state.warcs.folder / file}: {error}")
    sound = {row.digest for row in rows if (row.file, row.position, row.digest) in intact}
    healed = _healed(state, sound, substitutes) if len(sound) < len(rows) else set()
    lost = [row for row in rows if row.digest not in sound and row.digest not in healed]
    faults += [f"{state.warcs.folder / file}: missing" for file in sorted({row.file for row in lost} - present)]
    faults += [f"the snapshot of {row.url} from {row.taken} cannot be read" for row in lost if row.file in present]
    return SnapshotCheck(len(sound), faults, with_bodies - listed, len(healed))


def _healed(state: State, sound: set[str], substitutes: Substitutes) -> set[str]:
    return {
        reading.snapshot
        for urls in history.chunks(history.all_urls(state))
        if _can_load(state, urls)
        for found in history.load_histories(state, urls, ()).values()
        for reading in found.readings
        if reading.snapshot not in sound
        and any(each.snapshot in sound for each in substitutes(found, reading.snapshot))
    }
