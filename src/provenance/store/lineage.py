"""Whether one history file continues another.

The files are read with plain SQL, since either may be of an earlier release and neither may be migrated here.
"""

import contextlib
import sqlite3
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from provenance.store.retention import KEPT_RUNS
from provenance.store.runs import is_from_the_future


@dataclass(frozen=True, slots=True)
class Lineage:
    """What tells one history from another. Every later state of it still holds the first three, even after `prune`."""

    runs: dict[int, tuple[object, ...]] = field(default_factory=dict)  # by id
    read_urls: frozenset[str] = frozenset()  # an address always keeps its first reading
    marks: dict[str, int] = field(default_factory=dict)  # when each kind of digest was last sent, and the like
    readings: frozenset[tuple[object, ...]] = frozenset()  # those that checks made
    saved: frozenset[tuple[object, ...]] = frozenset()  # those of pages that editors saved

    @property
    def is_empty(self) -> bool:
        return not (self.runs or self.read_urls or self.marks)

    def continues(self, earlier: "Lineage") -> bool:
        prunable = max(self.runs, default=0) - KEPT_RUNS
        has_runs = all(
            self.runs.get(number) == run or (number <= prunable and number not in self.runs)
            for number, run in earlier.runs.items()
        )
        has_marks = all(self.marks.get(name, 0) >= at for name, at in earlier.marks.items())
        return has_runs and has_marks and self.read_urls >= earlier.read_urls

    def is_like(self, other: "Lineage") -> bool:
        """Whether no check, delivery or pruning lies between them. A migration or a saved page may."""
        return (self.runs, self.marks, self.readings) == (other.runs, other.marks, other.readings)

    def holds(self, other: "Lineage") -> bool:
        """Whether it has all that checks and deliveries wrote in another."""
        return self.readings >= other.readings and self.continues(Lineage(other.runs, marks=other.marks))


def read_lineage(path: Path) -> Lineage | None:
    """None if the file is damaged. A missing file, or one with no tables, is an empty history."""
    if not path.exists():
        return Lineage()
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=60)) as database:
            if not database.execute("select 1 from sqlite_master").fetchone():
                return Lineage()
            if database.execute("pragma quick_check").fetchone() != ("ok",):
                return None
            runs = database.execute("select id, at, scope, outcome, alive, warned, unknown, dead from runs").fetchall()
            readings = frozenset(database.execute("select url, at, snapshot from readings"))
            saved = _saved_readings(database)
            marks = database.execute("select name, at from marks").fetchall()
    except sqlite3.DatabaseError:
        return None
    now = datetime.now(UTC)
    return Lineage(
        runs={run[0]: run for run in runs},
        read_urls=frozenset(url for url, _, _ in readings),
        readings=readings - saved,
        saved=saved,
        # A mark made by a wrong clock is rightly replaced by an earlier one.
        marks={name: at for name, at in marks if not is_from_the_future(datetime.fromtimestamp(at, UTC), now)},
    )


def _saved_readings(database: sqlite3.Connection) -> frozenset[tuple[object, ...]]:
    if not database.execute("select 1 from pragma_table_info('readings') where name = 'origin'").fetchone():
        return frozenset()  # the first release's
    return frozenset(database.execute("select url, at, snapshot from readings where origin = 'editor'"))
