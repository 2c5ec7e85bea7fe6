"""Copies that can serve in place of a lost snapshot. They only supply its text: baselines go by the readings alone."""

from provenance.judge.drift import Drift, drift
from provenance.model.history import Reading, UrlHistory


def with_the_same_text(history: UrlHistory, snapshot: str) -> list[Reading]:
    """The readings of other snapshots that say what this one said, the nearest in time first."""
    lost = next((each for each in history.readings if each.snapshot == snapshot), None)
    if lost is None or not lost.page.prose:  # two downloads have no text, and are not thereby the same
        return []
    others = (each for each in history.readings if each.snapshot != snapshot and each.page.prose)
    same = (each for each in others if drift(lost.page, each.page) is Drift.NONE)
    return sorted(same, key=lambda each: abs(each.at - lost.at))


def at_hand(history: UrlHistory, reading: Reading) -> Reading:
    """The reading whose snapshot is to be read for this one's text: itself, unless that is lost and another serves."""
    if reading.snapshot_kept:
        return reading
    return next((each for each in with_the_same_text(history, reading.snapshot) if each.snapshot_kept), reading)
