"""How far each event is borne out, by what a report says of its sources."""

from collections.abc import Sequence
from dataclasses import replace

from provenance.model.codes import Code, Reason, Verdict
from provenance.model.groups import grouped
from provenance.model.records import Event
from provenance.model.report import EventSummary, Reference, Report, Result, Standing

_DIFFERENCES = (Code.TITLE_MISMATCH, Code.AUTHORS_MISMATCH, Code.DATE_MISMATCH)


def with_standings(report: Report) -> Report:
    results = grouped(report.citations, lambda result: (result.file, result.event))
    awaiting = {(each.file, each.event) for each in report.suggestions if each.approval == "editor"}

    def with_standing(event: EventSummary) -> EventSummary:
        place = event.file, event.id
        standing = _standing_of(event, results.get(place, ()), has_suggestion=place in awaiting)
        return replace(event, standing="unchecked" if report.inconclusive else standing)

    return replace(report, events=tuple(map(with_standing, report.events)))


def _standing_of(event: EventSummary, results: Sequence[Result], *, has_suggestion: bool) -> Standing:
    has_open_finding = any(map(event.is_open_for, event.findings))
    if has_open_finding or has_suggestion or any(result.awaits_a_person for result in results):
        return "open"
    sources = [result for result in results if result.kind == "source" and result.reason is not Reason.EXAMPLE]
    primary = [result for result in sources if result.primary]
    if any(result.verdict is Verdict.DEAD for result in primary):
        return "unchecked"
    if any(map(_bears_it_out, primary)) and all(figure.url for figure in event.figures):
        return "borne_out"
    relied_on = primary or sources
    return "reachable" if relied_on and all(map(_exists, relied_on)) else "unchecked"


def reference_of(event: Event, results: Sequence[Result], *, is_confirmed: bool) -> Reference:
    """Of an entry that has addresses. `is_confirmed` if a registry has a work of its title."""
    if event.kind != "entry" or not any(citation.is_paper for citation in event.citations):
        return ""
    if any(result.has(*_DIFFERENCES) for result in results):
        return "differing"
    if is_confirmed:
        return "confirmed"
    return "not_indexed" if any(result.reason is Reason.UNREGISTERED_DOI for result in results) else "not_looked_up"


def _bears_it_out(result: Result) -> bool:
    was_read = result.reason in (Reason.READ, Reason.ARXIV_RECORD)
    return was_read and bool(result.passages) and not (result.statement and result.statement.is_touched)


def _exists(result: Result) -> bool:
    return result.verdict is Verdict.ALIVE or (result.verdict is Verdict.UNKNOWN and bool(result.confirmation))
