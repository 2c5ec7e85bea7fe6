"""What a check of a whole event is given, and what it may yield."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from provenance.judge.evidence import Evidence
from provenance.model.outcomes import CitationOutcome, RunContext
from provenance.model.records import Citation, Event
from provenance.model.report import Suggestion

Checked = tuple[Citation, CitationOutcome]


@dataclass(frozen=True, slots=True)
class EventCase:
    """One event, with what became of each of its citations."""

    event: Event
    citations: tuple[Checked, ...]
    run: RunContext
    evidence: Evidence


EventCheck = Callable[[EventCase], Iterable[Suggestion]]
