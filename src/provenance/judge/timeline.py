"""An address's verdicts over time."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from itertools import dropwhile, takewhile

from provenance.model.codes import Verdict
from provenance.model.history import Streak
from provenance.model.outcomes import UrlVerdict

WEEKS = 12


def extended(streaks: Sequence[Streak], verdict: UrlVerdict, now: datetime) -> tuple[Streak, ...]:
    """The streaks with this run's verdict."""
    if streaks and (streaks[-1].verdict, streaks[-1].reason) == (verdict.verdict, verdict.reason):
        return (*streaks[:-1], replace(streaks[-1], last=now, runs=streaks[-1].runs + 1))
    return (*streaks, Streak(verdict.verdict, verdict.reason, now, now))


def since(streaks: Sequence[Streak]) -> datetime:
    """When the present verdict began, whatever its reasons since."""
    present = takewhile(lambda streak: streak.verdict is streaks[-1].verdict, reversed(streaks))
    return min(streak.first for streak in present)


def last_recovery(streaks: Sequence[Streak]) -> tuple[datetime, datetime] | None:
    """When it died and when it came back, if it is alive now, and was dead with no life in between."""
    if not streaks or streaks[-1].verdict is not Verdict.ALIVE:
        return None
    before = dropwhile(lambda streak: streak.verdict is Verdict.ALIVE, reversed(streaks))
    absent = takewhile(lambda streak: streak.verdict is not Verdict.ALIVE, before)
    died = min((streak.first for streak in absent if streak.verdict is Verdict.DEAD), default=None)
    return (died, since(streaks)) if died else None


def weeks(streaks: Sequence[Streak], today: date) -> str:
    """A letter a week, oldest first: the initial of the last verdict up to then, or "-" before the first."""
    strip = ["-"] * WEEKS
    for streak in streaks:
        weeks_ago = (today - streak.first.date()).days // 7
        first = min(WEEKS - 1, max(0, WEEKS - 1 - weeks_ago))
        strip[first:] = streak.verdict[0] * (WEEKS - first)
    return "".join(strip)
