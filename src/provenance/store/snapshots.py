"""Snapshots by their SHA-256: the files, and the table that says where each body is."""

import contextlib
from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

from provenance.model.web import Response, Snapshot
from provenance.store import schema
from provenance.store.database import State, read_rows, replace_rows
from provenance.store.warc import Damaged, revisit
from provenance.store.warc_folder import WarcFolder


def keep(connection: sa.Connection, warcs: WarcFolder, snapshots: Sequence[Snapshot]) -> set[str]:
    """The file is safe on disk before the transaction that names it commits. A body that is safe is not stored again.

    Returns the damaged files of which every body has now been stored again, to be deleted after the commit.
    """
    if not snapshots:
        return set()
    table = schema.snapshots
    rows = connection.execute(table.select().where(table.c.digest.in_({each.sha256 for each in snapshots}))).all()
    safe = [row for row in rows if warcs.is_whole(row.file) and warcs.read(row.file, row.position, row.digest)]
    stored = {row.digest: (row.url, row.taken) for row in safe}
    lost = {row.digest: row.file for row in rows if row.digest not in stored}
    records: list[bytes] = []
    new, size = [], 0
    for snapshot in snapshots:
        record = snapshot.record
        if snapshot.sha256 in stored:
            record = revisit(snapshot, *stored[snapshot.sha256])
        else:
            stored[snapshot.sha256] = snapshot.url, snapshot.taken
            position = size + len(snapshot.redirects)
            new.append({"digest": snapshot.sha256, "url": snapshot.url, "taken": snapshot.taken, "position": position})
        records += snapshot.redirects, record
        size += len(snapshot.redirects) + len(record)
    file = warcs.write(snapshots[0].taken[:10], records)
    connection.execute(table.delete().where(table.c.digest.in_(lost)))
    if new:
        connection.execute(table.insert().values(file=file), new)
    damaged = set(lost.values())
    return damaged - set(connection.scalars(sa.select(table.c.file).where(table.c.file.in_(damaged))))


def digests_in_use(connection: sa.Connection) -> set[str]:
    versions = schema.paper_versions.c
    columns = (schema.readings.c.snapshot, versions.record_snapshot, versions.page_snapshot)
    return {digest for column in columns for digest in connection.scalars(sa.select(column)) if digest}


def listed(state: State) -> Sequence[sa.Row[Any]]:
    """The table's rows, whether or not their files are here."""
    with read_rows(state) as connection:
        return connection.execute(schema.snapshots.select()).all()


def list_found_bodies(state: State) -> None:
    """Finds lost snapshots in files that the table does not name, as after a `prune` while the files were away."""
    whole = state.warcs.whole_files()
    files = {row.digest: row.file for row in listed(state)}
    with state.engine.connect() as connection:
        lost = {digest for digest in digests_in_use(connection) if files.get(digest) not in whole}
    for file in sorted(whole - set(files.values())) if lost else ():
        with contextlib.suppress(Damaged):
            list_bodies(state, file, lost)


def list_bodies(state: State, file: str, digests: Collection[str]) -> None:
    """Notes that these bodies are to be read from this file, as far as it has them."""
    with state.engine.begin() as connection:
        for stored in state.warcs.scan(file):
            if stored.has_body and stored.digest in digests:
                url, taken = state.warcs.taken(file, stored.position)
                row = {"digest": stored.digest, "url": url, "taken": taken, "file": file, "position": stored.position}
                replace_rows(connection, schema.snapshots, ["digest"], [row])


def load(state: State, sha256: str) -> Response | None:
    row = _row(state, sha256)
    return state.warcs.read(row.file, row.position, sha256) if row else None


def locate(state: State, sha256: str) -> str:
    """Where a person can find a snapshot."""
    row = _row(state, sha256)
    if row and (path := state.warcs.path(row.file)).exists():
        return f"{path} at byte {row.position}"
    return "missing"


def _row(state: State, sha256: str) -> sa.Row[Any] | None:
    with state.engine.connect() as connection:
        return connection.execute(schema.snapshots.select().where(schema.snapshots.c.digest == sha256)).first()
