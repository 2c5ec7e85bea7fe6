"""A whole run: what it is to check, whether it can be believed, and its report."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from provenance.judge.citations import CitationOutcome, RunContext
from provenance.judge.levels import suggest_status_and_level
from provenance.judge.suggestions import suggestion_id
from provenance.model.codes import Reason, Rule, Verdict
from provenance.model.history import Evidence, UrlHistory
from provenance.model.records import Chronicle, Citation, CitedUrl, Event
from provenance.model.report import EventSummary, Health, Outcome, Report, Result, Suggestion
from provenance.text import counted
from provenance.urls import arxiv_id, matches, site, without_fragment

MANY_HOSTS = 8
_UNREACHED = frozenset({Reason.NO_SUCH_HOST, Reason.UNRESOLVABLE, Reason.REFUSED, Reason.NO_ROUTE})
_RULE_ORDER = {rule: rank for rank, rule in enumerate(Rule)}


def cited_urls(
    cited: Sequence[tuple[Event, Citation]], exclude: Sequence[str], living: Sequence[str]
) -> list[CitedUrl]:
    by_url: dict[str, list[tuple[Event, Citation]]] = {}
    for event, citation in cited:
        by_url.setdefault(without_fragment(citation.url), []).append((event, citation))
    return [CitedUrl(url, tuple(by), matches(url, exclude), matches(url, living)) for url, by in by_url.items()]


@dataclass
class Reach:
    """Which sites took a connection. One that was failing already is no sign of trouble at our end."""

    tried: bool = False
    reached: dict[str, bool] = field(default_factory=dict)

    def note(self, subject: CitedUrl, evidence: Evidence, past: UrlHistory) -> None:
        looks = evidence.looks
        self.tried |= evidence.paper is not None or any(
            fetched.failure not in (Reason.PRIVATE_ADDRESS, Reason.INVALID_URL) for fetched in looks
        )
        if not looks or looks[-1].failure in (Reason.PRIVATE_ADDRESS, Reason.INVALID_URL, Reason.NOT_ASKED):
            return
        reached = any(fetched.hops or fetched.failure not in _UNREACHED for fetched in looks)
        if reached or not past.spells or past.spells[-1].reason not in _UNREACHED:
            self.reached[site(subject.url)] = reached or self.reached.get(site(subject.url), False)

    def inconclusive_reason(self, *, anyone_answered: bool) -> str:
        """Why the run cannot be believed, or nothing."""
        if self.tried and not anyone_answered:
            return "no site answered, and neither did a canary"
        failed = sum(not reached for reached in self.reached.values())
        if len(self.reached) >= MANY_HOSTS and failed * 2 > len(self.reached):
            return f"{failed} of {len(self.reached)} sites took no connection"
        return ""


def conclude(
    chronicle: Chronicle,
    judged: Mapping[int, CitationOutcome],
    run_context: RunContext,
    inconclusive_reason: str,
    notes: Sequence[str],
    trend: Sequence[Health],
) -> Report:
    """`judged` is keyed by the identity of each citation that was checked."""
    results: list[Result] = []
    suggestions: list[Suggestion] = []
    events = []
    for event in chronicle.events:
        own = [judged[id(citation)] for citation in event.citations if id(citation) in judged]
        results += [_disbelieved(each.result) if inconclusive_reason else each.result for each in own]
        suggestions += [suggestion for each in own for suggestion in each.suggestions]
        if own and len(own) == len(event.citations):
            suggestions += filter(None, [suggest_status_and_level(event, own, run_context.now.date())])
        if own:
            events.append(EventSummary(event.id, event.file, event.level, event.status, dict(event.title)))
    offered = [
        each
        for each in _distinct(suggestions)
        if each.id not in run_context.decisions.dismissed and not inconclusive_reason
    ]
    gaps = Counter(gap for result in results for gap in result.gaps)
    return Report(
        checked_at=run_context.now,
        outcome=_outcome(chronicle, results, inconclusive_reason),
        citations=tuple(results),
        suggestions=tuple(sorted(offered, key=lambda suggestion: _RULE_ORDER[suggestion.rule])),
        problems=chronicle.problems,
        inconclusive=inconclusive_reason,
        notes=(*notes, *(f"For {counted(count, 'citation')}, {gap}." for gap, count in gaps.most_common())),
        events=tuple(events),
        trend=(*trend, *([] if inconclusive_reason else [health(results, run_context)])),
    )


def health(results: Sequence[Result], run_context: RunContext) -> Health:
    counts = Counter(
        "warned" if r.verdict is Verdict.ALIVE and r.findings and r.warnings else r.verdict for r in results
    )
    return Health(run_context.now, counts["alive"], counts["warned"], counts["unknown"], counts["dead"])


def worth_archiving(result: Result) -> bool:
    """Live sources that we could read, less arXiv, which is an archive itself."""
    read = result.kind == "source" and result.reason in (Reason.READ, Reason.DOWNLOAD) and not result.warnings
    return read and not arxiv_id(result.url) and site(result.url) != "web.archive.org"


def _outcome(chronicle: Chronicle, results: Sequence[Result], inconclusive_reason: str) -> Outcome:
    if chronicle.problems:
        return "invalid"
    if inconclusive_reason:
        return "inconclusive"
    return "failed" if any(result.fails for result in results) else "passed"


def _disbelieved(result: Result) -> Result:
    if result.verdict is Verdict.SKIPPED:
        return result
    where = (result.event, result.kind, result.id, result.primary, result.url, result.file, result.line)
    return Result(*where, Verdict.UNKNOWN, Reason.OFFLINE, title=result.title, accessed_at=result.accessed_at)


def _distinct(suggestions: Sequence[Suggestion]) -> Iterator[Suggestion]:
    """Records may repeat an id, and suggestions may not."""
    taken: dict[str, int] = {}
    for suggestion in suggestions:
        count = taken[suggestion.id] = taken.get(suggestion.id, 0) + 1
        yield suggestion if count == 1 else replace(suggestion, id=suggestion_id(suggestion.id, str(count)))
