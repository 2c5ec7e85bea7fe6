"""A whole run: what it is to check, whether it can be believed, and its report."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from provenance.judge.citations import Judged, Occasion
from provenance.judge.levels import suggest_standing
from provenance.judge.suggestions import suggestion_id
from provenance.model.addresses import arxiv_id, matches, site, without_fragment
from provenance.model.history import Evidence, Past
from provenance.model.records import Chronicle, Citation, Event, Subject
from provenance.model.report import EventSummary, Health, Outcome, Report, Result, Suggestion
from provenance.model.vocabulary import Reason, Rule, Verdict
from provenance.model.words import counted

MANY_HOSTS = 8
_UNREACHED = frozenset({Reason.NO_SUCH_HOST, Reason.UNRESOLVABLE, Reason.REFUSED, Reason.NO_ROUTE})
_RULE_ORDER = {rule: rank for rank, rule in enumerate(Rule)}


def subjects_of(
    cited: Sequence[tuple[Event, Citation]], exclude: Sequence[str], living: Sequence[str]
) -> list[Subject]:
    by_url: dict[str, list[tuple[Event, Citation]]] = {}
    for event, citation in cited:
        by_url.setdefault(without_fragment(citation.url), []).append((event, citation))
    return [Subject(url, tuple(by), matches(url, exclude), matches(url, living)) for url, by in by_url.items()]


@dataclass
class Reach:
    """Which sites took a connection. One that was failing already is no sign of trouble at our end."""

    tried: bool = False
    reached: dict[str, bool] = field(default_factory=dict)

    def note(self, subject: Subject, evidence: Evidence, past: Past) -> None:
        looks = evidence.looks
        self.tried |= evidence.paper is not None or any(
            look.failure not in (Reason.PRIVATE_ADDRESS, Reason.INVALID_URL) for look in looks
        )
        if not looks or looks[-1].failure in (Reason.PRIVATE_ADDRESS, Reason.INVALID_URL, Reason.NOT_ASKED):
            return
        reached = any(look.hops or look.failure not in _UNREACHED for look in looks)
        if reached or not past.spells or past.spells[-1].reason not in _UNREACHED:
            self.reached[site(subject.url)] = reached or self.reached.get(site(subject.url), False)

    def doubt(self, *, anyone_answered: bool) -> str:
        """Why the run cannot be believed, or nothing."""
        if self.tried and not anyone_answered:
            return "no site answered, and neither did a canary"
        failed = sum(not reached for reached in self.reached.values())
        if len(self.reached) >= MANY_HOSTS and failed * 2 > len(self.reached):
            return f"{failed} of {len(self.reached)} sites took no connection"
        return ""


def conclude(
    chronicle: Chronicle,
    judged: Mapping[int, Judged],
    occasion: Occasion,
    doubt: str,
    notes: Sequence[str],
    trend: Sequence[Health],
) -> Report:
    """`judged` is keyed by the identity of each citation that was checked."""
    results: list[Result] = []
    suggestions: list[Suggestion] = []
    events = []
    for event in chronicle.events:
        own = [judged[id(citation)] for citation in event.citations if id(citation) in judged]
        results += [_disbelieved(each.result) if doubt else each.result for each in own]
        suggestions += [suggestion for each in own for suggestion in each.suggestions]
        if own and len(own) == len(event.citations):
            suggestions += filter(None, [suggest_standing(event, own, occasion.now.date())])
        if own:
            events.append(EventSummary(event.id, event.file, event.level, event.status, dict(event.title)))
    offered = [each for each in _distinct(suggestions) if each.id not in occasion.decisions.dismissed and not doubt]
    gaps = Counter(gap for result in results for gap in result.gaps)
    return Report(
        checked_at=occasion.now,
        outcome=_outcome(chronicle, results, doubt),
        citations=tuple(results),
        suggestions=tuple(sorted(offered, key=lambda suggestion: _RULE_ORDER[suggestion.rule])),
        problems=chronicle.problems,
        inconclusive=doubt,
        notes=(*notes, *(f"For {counted(count, 'citation')}, {gap}." for gap, count in gaps.most_common())),
        events=tuple(events),
        trend=(*trend, *([] if doubt else [health(results, occasion)])),
    )


def health(results: Sequence[Result], occasion: Occasion) -> Health:
    counts = Counter(
        "warned" if r.verdict is Verdict.ALIVE and r.findings and r.warnings else r.verdict for r in results
    )
    return Health(occasion.now, counts["alive"], counts["warned"], counts["unknown"], counts["dead"])


def worth_archiving(result: Result) -> bool:
    """Live sources that we could read, less arXiv, which is an archive itself."""
    read = result.kind == "source" and result.reason in (Reason.READ, Reason.DOWNLOAD) and not result.warnings
    return read and not arxiv_id(result.url) and site(result.url) != "web.archive.org"


def _outcome(chronicle: Chronicle, results: Sequence[Result], doubt: str) -> Outcome:
    if chronicle.problems:
        return "invalid"
    if doubt:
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
