"""Pure: what an event's citations mean for the event. A new check is a file and a line here."""

from collections.abc import Sequence
from functools import partial
from itertools import starmap

from provenance.checks.events import claim, evidence_level, identifiers, standing
from provenance.checks.events.interface import Checked, EventCase, EventCheck, Inspected
from provenance.checks.interface import Gap, attempted, of_kind
from provenance.judge.evidence import Evidence
from provenance.model.outcomes import CitationOutcome, EventOutcome, RunContext
from provenance.model.records import Event
from provenance.model.report import Figure, Finding, Suggestion

# In a check that is not thorough, these need only the citations' results, and ask no questions.
BY_VERDICTS: tuple[EventCheck, ...] = (standing.doubt_level, standing.doubt_unseen, standing.ask_for_review)
EVENT_CHECKS: tuple[EventCheck, ...] = (
    claim.compare_figures,
    *BY_VERDICTS,
    standing.inspect_artifacts,
    identifiers.offer_publication,
    identifiers.offer_doi_for_dead_address,
    evidence_level.suggest_status_and_level,
)


def check_event(
    event: Event,
    outcomes: Sequence[CitationOutcome],
    run: RunContext,
    evidence: Evidence,
    checks: Sequence[EventCheck] = EVENT_CHECKS,
) -> EventOutcome:
    """`outcomes` are those of all its citations, in their order."""
    case = EventCase(event, tuple(starmap(Checked, zip(event.citations, outcomes, strict=True))), run, evidence)
    found = [each for check in checks for each in attempted(partial(check, case), evidence)]
    return EventOutcome(
        of_kind(Suggestion, found),
        of_kind(Finding, found),
        of_kind(Figure, found),
        tuple(dict.fromkeys(each.text for each in of_kind(Gap, found))),
        tuple(each.url for each in of_kind(Inspected, found)),
    )
