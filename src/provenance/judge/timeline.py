"""An address's verdicts over time."""

from collections.abc import Sequence
from datetime import date, datetime
from itertools import takewhile

from provenance.model.history import Ruling, Spell
from provenance.model.vocabulary import Verdict

WEEKS = 12


def extended(spells: Sequence[Spell], ruling: Ruling, now: datetime) -> tuple[Spell, ...]:
    if spells and ((last := spells[-1]).verdict, last.reason) == (ruling.verdict, ruling.reason):
        return (*spells[:-1], Spell(last.verdict, last.reason, last.first, now, last.runs + 1, last.id))
    return (*spells, Spell(ruling.verdict, ruling.reason, now, now))


def since(spells: Sequence[Spell]) -> datetime:
    """When the present verdict began, whatever its reasons since."""
    return min(spell.first for spell in takewhile(lambda spell: spell.verdict is spells[-1].verdict, reversed(spells)))


def dead_until_now(spells: Sequence[Spell]) -> datetime | None:
    """When it died, if it has not been seen alive since."""
    absent = takewhile(lambda spell: spell.verdict is not Verdict.ALIVE, reversed(spells))
    return min((spell.first for spell in absent if spell.verdict is Verdict.DEAD), default=None)


def weeks(spells: Sequence[Spell], today: date) -> str:
    """A letter a week, oldest first: the initial of the last verdict up to then, or "-" before the first."""
    strip = ["-"] * WEEKS
    for spell in spells:
        first = min(WEEKS - 1, max(0, WEEKS - 1 - (today - spell.first.date()).days // 7))
        strip[first:] = spell.verdict[0] * (WEEKS - first)
    return "".join(strip)
