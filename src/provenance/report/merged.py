"""The last whole report, brought up to date by a pending check, so that it has each citation's latest result."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from provenance.checks.events import BY_VERDICTS, check_event
from provenance.checks.suggestions import guard
from provenance.judge.conclusion import completed, gap_notes, in_order, outcome_of, summary_of
from provenance.judge.evidence import Evidence
from provenance.judge.news import Noticed
from provenance.judge.pending import EarlierResults
from provenance.judge.standing import reference_of
from provenance.model.codes import RULES_OF_EVENTS, Code
from provenance.model.outcomes import CitationOutcome, EventOutcome, RunContext
from provenance.model.records import Chronicle, Event
from provenance.model.report import Choice, EventSummary, Figure, Report, Result, Suggestion
from provenance.text.urls import without_fragment

NOT_WEIGHED = "it has changed and not every source was checked again, so its figures and level await a full check"
_URL_POINTER = re.compile(r"/(source|artifact)s/\d+/url")
A = TypeVar("A", Suggestion, Choice)
Place = tuple[str, str]  # an event's file and id


@dataclass(slots=True)
class _Part:
    """All that a report says of one event. `choices` are those that checks made; the others follow from the rest."""

    summary: EventSummary
    results: list[Result]
    suggestions: list[Suggestion]
    choices: list[Choice]


def merged(old: Report, new: Report, chronicle: Chronicle, run: RunContext) -> Report:
    """`new` is the pending check of `chronicle`. What is no longer in the records is dropped."""
    taken = {without_fragment(result.url) for result in new.citations}
    before = _parts(old)
    earlier = EarlierResults(old, run.decisions)
    parts = [
        _updated(event, before, part, earlier, taken, run) for event, part in _fresh_parts(new, chronicle, taken, run)
    ]
    parts += _unlinked_parts(chronicle, before, _parts(new), run)

    # An event is not gone just because this check could not read its file, or was given other paths.
    recorded = (*chronicle.events, *(entry.event for entry in chronicle.unlinked))
    read = {event.file for event in recorded}
    unread = {file for file, _ in before if file not in read} if run.partial else set()
    problems = (*chronicle.problems, *(each for each in old.problems if run.partial and each.file not in read))
    unread.update(problem.file for problem in problems)
    present = {(event.file, event.id) for event in recorded}
    parts += [part for place, part in before.items() if place not in present and place[0] in unread]

    results = tuple(result for part in parts for result in part.results)
    summaries = tuple(part.summary for part in parts)
    outdated = gap_notes(old.citations, old.events)
    report = replace(
        old,
        checked_at=new.checked_at,
        outcome=outcome_of(problems, results, ""),
        citations=results,
        suggestions=in_order(_distinct(each for part in parts for each in part.suggestions)),
        problems=tuple(dict.fromkeys(problems)),
        notes=(*(note for note in old.notes if note not in outdated), *gap_notes(results, summaries)),
        events=summaries,
        name=f"drift-{new.checked_at.date()}.merged",
        rechecked=tuple(sorted({*old.rechecked, *taken} & {without_fragment(result.url) for result in results})),
    )
    choices = _distinct(each for part in parts for each in part.choices)
    return completed(report, choices, Noticed([new, old], is_partial=True), run)


def _distinct(answers: Iterable[A]) -> Iterable[A]:
    """Entries of one file may share an id, and then each is given the answers of both."""
    return {answer.id: answer for answer in answers}.values()


def _fresh_parts(
    new: Report, chronicle: Chronicle, taken: Collection[str], run: RunContext
) -> Iterator[tuple[Event, _Part]]:
    """Each event, with what the pending check says of it. That report is in the records' order."""
    parts, summaries, results = _parts(new), iter(new.events), iter(new.citations)
    for event in chronicle.events:
        own = [next(results) for citation in event.citations if without_fragment(citation.url) in taken]
        if own:
            yield event, replace(parts[event.file, event.id], summary=next(summaries), results=own)
        elif event.citations:
            yield event, _Part(summary_of(event, EventOutcome(), run), [], [], [])


def _unlinked_parts(
    chronicle: Chronicle, before: dict[Place, _Part], fresh: dict[Place, _Part], run: RunContext
) -> Iterator[_Part]:
    for entry in chronicle.unlinked:
        place = entry.file, entry.name
        part = fresh.get(place) or before[place]
        findings = tuple(each for each in part.summary.findings if each.id not in run.decisions.dismissed)
        suggestions = [each for each in part.suggestions if each.id not in run.decisions.dismissed]
        yield _Part(replace(part.summary, line=entry.line, findings=findings), [], suggestions, [])


def _parts(report: Report) -> dict[Place, _Part]:
    parts = {(event.file, event.id): _Part(event, [], [], []) for event in report.events}
    for result in report.citations:
        parts[result.file, result.event].results.append(result)
    for suggestion in report.suggestions:
        parts[suggestion.file, suggestion.event].suggestions.append(suggestion)
    for choice in report.choices:
        if choice.kind in ("pin", "quote"):
            parts[choice.file, choice.event].choices.append(choice)
    return parts


def _updated(
    event: Event,
    before: dict[Place, _Part],
    new: _Part,
    earlier: EarlierResults,
    taken: Collection[str],
    run: RunContext,
) -> _Part:
    """One event, with the pending check's results for the addresses that it took, and the old ones for the rest."""
    fresh = iter(new.results)
    results, old = [], None
    for citation in event.citations:
        if without_fragment(citation.url) in taken:
            results.append(next(fresh))
            continue
        result = earlier.of(event, citation)
        assert result, "a citation with no result is pending"
        old = before[result.file, result.event]
        results.append(
            replace(result, id=citation.id, file=event.file, line=citation.line, accessed_at=citation.accessed_at)
        )
    if old is None:  # every citation was taken, and so the event was checked as a whole
        return new

    differing = _standings(old.results) ^ _standings(results)
    changed = {url for url, *_ in differing}
    untaken = {result.url for result in results if without_fragment(result.url) not in taken}
    unchanged = {result.url for result in results} - changed
    suggestions = [
        each
        for each in old.suggestions
        if (unchanged if each.rule in RULES_OF_EVENTS else untaken).issuperset(each.urls)
        if each.id not in run.decisions.dismissed
    ]
    untaken_pages = set(map(without_fragment, untaken))
    choices = [each for each in old.choices if untaken_pages.issuperset(map(without_fragment, each.urls))]
    is_confirmed = "confirmed" in (old.summary.reference, new.summary.reference)
    reference = reference_of(event, results, is_confirmed=is_confirmed)
    return _Part(
        summary_of(event, replace(_weighed(event, results, old.summary, changed, run), reference=reference), run),
        results,
        [*_still_applicable(suggestions, event), *new.suggestions],
        [*_still_applicable(choices, event), *new.choices],
    )


def _standings(results: Sequence[Result]) -> set[tuple[str, object]]:
    """As much of each citation as the checks of an event go by."""
    return {
        (
            each.url,
            (each.primary, each.verdict, each.waiver, each.text_id, *(finding.code for finding in each.warnings)),
        )
        for each in results
    }


def _weighed(
    event: Event, results: Sequence[Result], old: EventSummary, changed: Collection[str], run: RunContext
) -> EventOutcome:
    """What was found of an event stands until it changes. Then only what follows from the verdicts can be said."""
    is_as_it_was = not changed and (old.evidence_level, old.status) == (event.level, event.status)
    if is_as_it_was and not old.findings:
        return EventOutcome(figures=old.figures, gaps=old.gaps, inspected=old.inspected)
    pairs = zip(event.citations, results, strict=True)
    outcomes = [CitationOutcome(event.key_of(citation), result) for citation, result in pairs]
    outcome = check_event(event, outcomes, replace(run, thorough=False), Evidence(), BY_VERDICTS)
    if is_as_it_was:
        still_found = {each.id for each in outcome.findings}
        findings = tuple(each for each in old.findings if each.code is not Code.REVIEW_DUE or each.id in still_found)
        return EventOutcome((), findings, old.figures, old.gaps, old.inspected)
    figures = tuple(Figure(each.text, each.start) if each.url in changed else each for each in old.figures)
    return replace(outcome, figures=figures, gaps=(NOT_WEIGHED,) if event.kind == "event" else ())


def _still_applicable(answers: Sequence[A], event: Event) -> Iterator[A]:
    """Those whose guards hold. Their patches follow citations that have changed places."""
    if not answers:
        return
    values = dict(event.written)
    places: dict[tuple[str, object], str] = {}
    for citation in event.citations:
        url = guard(citation, "url")
        values |= {url.path: url.value} | {citation.pointer(name): value for name, value in citation.written.items()}
        places.setdefault((citation.kind, url.value), citation.pointer(""))
    for answer in answers:
        moves = {
            step.path.removesuffix("url"): places.get((match[1], step.value), "")
            for step in answer.patch
            if step.op == "test" and values.get(step.path) != step.value
            if (match := _URL_POINTER.fullmatch(step.path))
        }
        patch = tuple(replace(step, path=_moved(step.path, moves)) for step in answer.patch)
        guards = (step for step in patch if step.op == "test")
        if all(moves.values()) and all(values.get(step.path, step.value) == step.value for step in guards):
            yield replace(answer, file=event.file, patch=patch)


def _moved(pointer: str, moves: dict[str, str]) -> str:
    parent, slash, name = pointer.rpartition("/")
    return moves.get(parent + slash, parent + slash) + name
