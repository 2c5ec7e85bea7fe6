"""An address's verdicts over time."""

from collections.abc import Sequence
from datetime import date, datetime
from itertools import takewhile

from provenance.model.codes import Verdict
from provenance.model.history import Streak, UrlVerdict

WEEKS = 12


def extended(spells: Sequence[Streak], verdict: UrlVerdict, now: datetime) -> tuple[Streak, ...]:
    if spells and ((last := spells[-1]).verdict, last.reason) == (verdict.verdict, verdict.reason):
        return (*spells[:-1], Streak(last.verdict, last.reason, last.first, now, last.runs + 1, last.id))
    return (*spells, Streak(verdict.verdict, verdict.reason, now, now))


def since(spells: Sequence[Streak]) -> datetime:
    """When the present verdict began, whatever its reasons since."""
    return min(
        streak.first for streak in takewhile(lambda streak: streak.verdict is spells[-1].verdict, reversed(spells))
    )


def dead_until_now(spells: Sequence[Streak]) -> datetime | None:
    """When it died, if it has not been seen alive since."""
    absent = takewhile(lambda streak: streak.verdict is not Verdict.ALIVE, reversed(spells))
    return min((streak.first for streak in absent if streak.verdict is Verdict.DEAD), default=None)


def weeks(spells: Sequence[Streak], today: date) -> str:
    """A letter a week, oldest first: the initial of the last verdict up to then, or "-" before the first."""
    strip = ["-"] * WEEKS
    for streak in spells:
        first = min(WEEKS - 1, max(0, WEEKS - 1 - (today - streak.first.date()).days // 7))
        strip[first:] = streak.verdict[0] * (WEEKS - first)
    return "".join(strip)
