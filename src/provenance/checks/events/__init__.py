"""Pure: what an event's citations mean for the event. A new check is a file and a line here."""

from collections.abc import Sequence

from provenance.checks.events import evidence_level
from provenance.checks.events.interface import EventCase, EventCheck
from provenance.judge.evidence import Evidence
from provenance.model.outcomes import CitationOutcome, EventOutcome, RunContext
from provenance.model.records import Event

EVENT_CHECKS: tuple[EventCheck, ...] = (evidence_level.suggest_status_and_level,)


def check_event(event: Event, outcomes: Sequence[CitationOutcome], run: RunContext, evidence: Evidence) -> EventOutcome:
    """`outcomes` are those of all its citations, in their order."""
    case = EventCase(event, tuple(zip(event.citations, outcomes, strict=True)), run, evidence)
    return EventOutcome(tuple(suggestion for check in EVENT_CHECKS for suggestion in check(case)))
