"""Baselines, and how a page differs from one."""

from collections.abc import Sequence
from datetime import date
from enum import Enum, auto

from provenance.judge.titles import fold
from provenance.model.history import Reading
from provenance.model.records import Citation, CitedUrl, Decision
from provenance.model.web import EXTRACTOR, Page, unpack


class Drift(Enum):
    NONE = auto()
    CHANGED = auto()
    REPLACED = auto()


def comparable(readings: Sequence[Reading]) -> list[Reading]:
    return [reading for reading in readings if reading.page.extractor == EXTRACTOR and reading.page.kind != "opaque"]


def baseline(readings: Sequence[Reading], accepted: date | None) -> Reading | None:
    """The last reading on or before the day that a person vouched for the page, or else the earliest."""
    usable = comparable(readings)
    earlier = [reading for reading in usable if accepted and reading.at.date() <= accepted]
    return earlier[-1] if earlier else next(iter(usable), None)


def accepted_on(citation: Citation, confirmation: Decision | None) -> date | None:
    """An artifact has no accessed_at to move, so a person accepts its change by confirming it."""
    return confirmation.decided if confirmation and citation.kind == "artifact" else citation.accessed_at


def baselines(subject: CitedUrl, readings: Sequence[Reading], confirmation: Decision | None) -> set[int]:
    """The ids of the readings that are a baseline, or will be once a confirmation expires."""
    days = {accepted_on(citation, each) for _, citation in subject.cited_by for each in (confirmation, None)}
    return {reading.id for day in days if (reading := baseline(readings, day))}


def surviving(before: Page, after: Page) -> float:
    """The share of the earlier prose that is still on the page."""
    if before.prose == after.prose:
        return 1.0 if before.prose else 0.0
    old = unpack(before.prose)
    return len(old & unpack(after.prose + after.other_text)) / len(old) if old else 0.0


def drift(before: Page, after: Page, *, living: bool = False) -> Drift:
    """A sentence counts only if the other page has it nowhere, so that a redesign which re-files text is no change."""
    if before.prose == after.prose:
        return Drift.NONE
    gone = unpack(before.prose) - unpack(after.prose + after.other_text)
    new = unpack(after.prose) - unpack(before.prose + before.other_text)
    if not gone and not new:
        return Drift.NONE
    if surviving(before, after) >= 0.2 or not before.prose:
        return Drift.CHANGED
    if before.title and after.title and not _same_name(before, after, living=living):
        return Drift.REPLACED
    # A front page turns over entirely, and one edit is all of a very short page.
    return Drift.CHANGED if living or (len(gone) < 4 and after.prose) else Drift.REPLACED


def is_new_text(last: Page, page: Page, claimed: frozenset[str]) -> bool:
    """Whether a page deserves a reading and a snapshot of its own."""
    if last.extractor != page.extractor or last.kind != page.kind or drift(last, page) is not Drift.NONE:
        return True
    return claimed.intersection(last.figures) != claimed.intersection(page.figures)


def _same_name(before: Page, after: Page, *, living: bool) -> bool:
    """By the headline, since titles get a new suffix. A front page's headline is only its lead story."""
    same_title = fold(before.title) == fold(after.title)
    if not (before.headings and after.headings):
        return same_title
    return fold(before.headings[0]) == fold(after.headings[0]) or (living and same_title)
