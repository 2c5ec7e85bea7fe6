"""A whole run: the addresses that it is to check, and its report."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from provenance.judge.choices import choices_of
from provenance.judge.news import Noticed, with_news
from provenance.judge.pending import entry_fingerprint
from provenance.judge.standing import reference_of, with_standings
from provenance.model.codes import Code, Reason, Verdict
from provenance.model.groups import grouped
from provenance.model.outcomes import EventOutcome, RunContext, RunOutcome
from provenance.model.records import Chronicle, Citation, CitedUrl, Event, Problem
from provenance.model.report import Choice, EventSummary, Health, Outcome, Report, Result, Suggestion
from provenance.text.urls import matches
from provenance.text.words import counted, short_hash

MOST_ENDED = 10
T = TypeVar("T", Result, EventSummary)


def cited_urls(
    cited: Sequence[tuple[Event, Citation]], exclude: Sequence[str] = (), living: Sequence[str] = ()
) -> list[CitedUrl]:
    by_url = grouped(cited, lambda pair: pair[1].address)
    return [CitedUrl(url, tuple(by), matches(url, exclude), matches(url, living)) for url, by in by_url.items()]


def conclude(
    chronicle: Chronicle, checked: RunOutcome, run: RunContext, trend: Sequence[Health], noticed: Noticed
) -> Report:
    results: list[Result] = []
    suggestions: list[Suggestion] = []
    choices: list[Choice] = []
    events = []
    for event in chronicle.events:
        own = checked.citations_of(event)
        results += [each.result for each in own]
        suggestions += [suggestion for each in own for suggestion in each.suggestions]
        choices += [choice for each in own for choice in each.choices]
        whole = checked.events.get(event.key, EventOutcome())
        suggestions += whole.suggestions
        if own:
            is_confirmed = any(each.registered is not None for each in own)
            reference = reference_of(event, [each.result for each in own], is_confirmed=is_confirmed)
            events.append(summary_of(event, replace(whole, reference=reference), run))
    for entry, whole in checked.unlinked:
        suggestions += whole.suggestions
        events.append(replace(summary_of(entry.event, whole, run), fingerprint=entry_fingerprint(entry)))
    if checked.inconclusive:
        results = [_disbelieved(result) for result in results]
        suggestions, choices = [], []
    offered = [each for each in _with_distinct_ids(suggestions) if each.id not in run.decisions.dismissed]
    report = Report(
        checked_at=run.now,
        outcome=outcome_of(chronicle.problems, results, checked.inconclusive),
        citations=tuple(results),
        suggestions=in_order(_with_reach(offered)),
        problems=chronicle.problems,
        inconclusive=checked.inconclusive,
        partial=run.partial,
        notes=(*chronicle.notes, *checked.notes, *_ended_warnings(checked), *gap_notes(results, events)),
        events=tuple(events),
        trend=(*trend, *([] if checked.inconclusive else [_health(results, run)])),
    )
    return completed(report, _merged(choices), noticed, run)


def completed(report: Report, choices: Iterable[Choice], noticed: Noticed, run: RunContext) -> Report:
    """With all that follows from the rest of it. `choices` are those that the checks made."""
    report = with_failures(report, run.fail_on)
    report = with_standings(with_news(noticed.stamped(report), run.new_since))
    return replace(report, choices=(*choices, *choices_of(report)))


def in_order(suggestions: Iterable[Suggestion]) -> tuple[Suggestion, ...]:
    return tuple(sorted(suggestions, key=lambda each: (each.rule.rank, each.offer == "copy")))


def gap_notes(results: Sequence[Result], events: Sequence[EventSummary]) -> list[str]:
    gaps = Counter(("citation", gap) for result in results for gap in result.gaps)
    gaps.update((event.kind, gap) for event in events for gap in event.gaps)
    return [
        f"For {counted(count, noun, 'entries' if noun == 'entry' else '')}, {gap}."
        for (noun, gap), count in gaps.most_common()
    ]


def _ended_warnings(checked: RunOutcome) -> list[str]:
    ended = sorted(
        f"{Code(code).label.lower()} at {each.url}" for each in checked.updates for code in each.warnings_ended
    )
    more = f"; and {len(ended) - MOST_ENDED:,} more" if ended[MOST_ENDED:] else ""
    listed = f"{counted(len(ended), 'warning has', 'warnings have')} ended: {'; '.join(ended[:MOST_ENDED])}{more}"
    return [listed] if ended and not checked.inconclusive else []


def summary_of(event: Event, outcome: EventOutcome, run: RunContext) -> EventSummary:
    findings = tuple(finding for finding in outcome.findings if finding.id not in run.decisions.dismissed)
    return EventSummary(
        id=event.id,
        file=event.file,
        evidence_level=event.level,
        status=event.status,
        title=dict(event.title),
        claim=dict(event.claim),
        line=event.line,
        findings=findings,
        figures=outcome.figures,
        gaps=outcome.gaps,
        kind=event.kind,
        inspected=outcome.inspected,
        reference=outcome.reference,
    )


def _health(results: Sequence[Result], run: RunContext) -> Health:
    counts = Counter("warned" if r.verdict is Verdict.ALIVE and r.warnings else r.verdict for r in results)
    return Health(run.now, counts["alive"], counts["warned"], counts["unknown"], counts["dead"])


def outcome_of(problems: Sequence[Problem], results: Sequence[Result], inconclusive: str) -> Outcome:
    if problems:
        return "invalid"
    if inconclusive:
        return "inconclusive"
    return "failed" if any(result.fails for result in results) else "passed"


def _disbelieved(result: Result) -> Result:
    if result.reason in (Reason.EXCLUDED, Reason.EXAMPLE, Reason.OTHER_SCHEME, Reason.INTERNAL_ERROR):
        return result
    where = (result.event, result.kind, result.id, result.primary, result.url, result.file, result.line)
    return Result(*where, Verdict.UNKNOWN, Reason.OFFLINE, title=result.title, accessed_at=result.accessed_at)


def _merged(choices: Sequence[Choice]) -> list[Choice]:
    """Equal choices for several places are one, which edits them all."""
    by_id = grouped(choices, lambda choice: choice.id)
    return [replace(equal[0], patch=tuple(step for each in equal for step in each.patch)) for equal in by_id.values()]


def _with_reach(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    """Each says so if accepting it also changes other places."""
    places = Counter(each.choice for each in suggestions)
    return [
        replace(each, message=f"{each.message} (This mends all {count:,} places that cite it.)")
        if (count := places[each.choice]) > 1
        else each
        for each in suggestions
    ]


def _with_distinct_ids(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    """Citations may repeat an id, and suggestions may not."""
    taken: Counter[str] = Counter()
    distinct = []
    for suggestion in suggestions:
        taken[suggestion.id] += 1
        count = taken[suggestion.id]
        distinct.append(suggestion if count == 1 else replace(suggestion, id=short_hash(suggestion.id, str(count))))
    return distinct


def with_failures(report: Report, fail_on: Collection[Code]) -> Report:
    """Marks the findings with those codes, and fails a check that had passed if one of them needs a person."""

    def marked(holder: T) -> T:
        if all(each.in_fail_on == (each.code in fail_on) for each in holder.findings):
            return holder
        findings = tuple(replace(each, in_fail_on=each.code in fail_on) for each in holder.findings)
        return replace(holder, findings=findings)

    citations, events = tuple(map(marked, report.citations)), tuple(map(marked, report.events))
    holders: list[Result | EventSummary] = [*citations, *events]
    fails = report.outcome == "passed" and any(finding.fails for holder in holders for finding in holder.findings)
    return replace(report, citations=citations, events=events, outcome="failed" if fails else report.outcome)
