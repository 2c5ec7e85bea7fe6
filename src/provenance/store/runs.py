"""Runs, the latest report, and the daemon's marks."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from provenance.model.codes import Verdict
from provenance.model.history import HistoryUpdate
from provenance.model.report import Health, Report
from provenance.store.database import State, read_rows, replace_rows
from provenance.store.history import save_updates
from provenance.store.schema import marks, runs, streaks

TREND_RUNS = 370
DELIVERED = "delivered:"  # begins the name of the mark of each channel's last digest
NEW_FOR = timedelta(days=7)  # where no digest has ever been sent
PENDING = "--pending"  # the scope of a pending check. Its report is the last whole one, merged with what it found
_WHOLE = ("", PENDING)


@dataclass(frozen=True, slots=True)
class Run:
    """When a check was made, and how it ended."""

    at: datetime
    outcome: str
    conclusive: bool


@dataclass(frozen=True, slots=True)
class Mark:
    """When the daemon last did something."""

    at: datetime
    note: str = ""


def save_run(state: State, scope: str, report: Report, updates: Sequence[HistoryUpdate], packed: bytes) -> None:
    """One transaction, so that a killed run counts toward nothing. An inconclusive one leaves only its row."""
    conclusive = not report.inconclusive
    health = report.trend[-1] if conclusive else Health(report.checked_at, 0, 0, 0, 0)
    with state.engine.begin() as connection:
        if conclusive:
            save_updates(connection, updates)
            outdated = runs.update().where(runs.c.report.is_not(None)).values(report=None)
            connection.execute(outdated if scope in _WHOLE else outdated.where(runs.c.scope.not_in(_WHOLE)))
        connection.execute(
            runs.insert().values(
                at=report.checked_at,
                scope=scope,
                outcome=report.outcome,
                conclusive=conclusive,
                report=packed if conclusive else None,
                **{name: getattr(health, name) for name in ("alive", "warned", "unknown", "dead")},
            )
        )


def latest_reports(state: State) -> list[bytes]:
    """The JSON of the latest conclusive check, and then, if that was partial, of the latest whole one."""
    query = sa.select(runs.c.report).where(runs.c.report.is_not(None)).order_by(runs.c.id.desc())
    with read_rows(state) as connection:
        return [zlib.decompress(packed) for packed in connection.scalars(query)]


def last_run(state: State, scope: str | None = None, *, conclusive: bool = False) -> Run | None:
    query = sa.select(runs.c.at, runs.c.outcome, runs.c.conclusive).order_by(runs.c.id.desc()).limit(1)
    if conclusive:
        query = query.where(runs.c.conclusive)
    if scope is not None:
        query = query.where(runs.c.scope == scope)
    with read_rows(state) as connection:
        row = connection.execute(query).first()
    return Run(*row) if row else None


def scopes(state: State) -> Sequence[str]:
    with read_rows(state) as connection:
        return connection.scalars(sa.select(runs.c.scope).distinct()).all()


def trend(state: State, scope: str) -> list[Health]:
    counts = sa.select(runs.c.at, runs.c.alive, runs.c.warned, runs.c.unknown, runs.c.dead)
    query = counts.where(runs.c.scope == scope, runs.c.conclusive).order_by(runs.c.id.desc()).limit(TREND_RUNS)
    with read_rows(state) as connection:
        return [Health(*row) for row in reversed(connection.execute(query).all())]


def recovered_since(state: State, start: datetime) -> frozenset[str]:
    """Addresses that came alive after `start`, having been dead with no life in between."""
    ever_dead = sa.select(streaks.c.url).where(streaks.c.verdict == Verdict.DEAD.value)
    query = sa.select(streaks.c.url, streaks.c.verdict, streaks.c.first).where(streaks.c.url.in_(ever_dead))
    dead: set[str] = set()
    recovered = set()
    with read_rows(state) as connection:
        for url, verdict, first in connection.execute(query.order_by(streaks.c.id)):
            if verdict == Verdict.DEAD:
                dead.add(url)
            elif verdict == Verdict.ALIVE and url in dead:
                dead.remove(url)
                if first > start:
                    recovered.add(url)
    return frozenset(recovered)


def is_from_the_future(moment: datetime, now: datetime) -> bool:
    """Whether a wrong clock wrote it. Clocks are set back a little all the time, and that must not repeat a job."""
    return moment > now + timedelta(hours=12)


def load_marks(state: State, now: datetime) -> dict[str, Mark]:
    """Those from the future are left out, or their jobs would wait until then."""
    with read_rows(state) as connection:
        rows = connection.execute(marks.select())
        return {name: Mark(at, note) for name, at, note in rows if not is_from_the_future(at, now)}


def new_since(state: State, now: datetime) -> datetime:
    """What was noticed after this has been in no digest."""
    sent = (mark.at for name, mark in load_marks(state, now).items() if name.startswith(DELIVERED))
    return max(sent, default=now - NEW_FOR)


def set_mark(state: State, name: str, mark: Mark) -> None:
    with state.engine.begin() as connection:
        replace_rows(connection, marks, ["name"], [{"name": name, "at": mark.at, "note": mark.note}])
