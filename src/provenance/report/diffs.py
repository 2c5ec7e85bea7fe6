"""What changed on a page. It comes from the snapshots each time, since page text never enters the database."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

from provenance.judge.readings import with_the_same_text
from provenance.model.codes import Code
from provenance.model.report import Finding, Report, Result, Words
from provenance.model.web import Response
from provenance.pages import diff
from provenance.pages.phrases import EDITORIAL_NOTICE, NEGATION
from provenance.store import snapshots
from provenance.store.database import State
from provenance.store.history import load_history
from provenance.text.numbers import lost, spellings
from provenance.text.sentences import Text
from provenance.text.urls import without_fragment

USUALLY_SHOWN = 3
MOST_SHOWN = 8  # where that many are grave
MOST_KEPT = 200  # lesser passages of one page, which the HTML folds
MOST_KEPT_IN_ALL = 4000
Passages = tuple[tuple[Words, ...], ...]
_WITH_A_DIFF = (Code.CONTENT_CHANGED, Code.CONTENT_REPLACED)


def whole_diff(before: Text, after: Text) -> Passages:
    """Every change, in the page's order."""
    return tuple(map(diff.word_diff, diff.changes(before, after)))


def with_diffs(report: Report, state: State) -> Report:
    """Each change with its gravest passages, then the lesser ones, and the number of those."""
    room = MOST_KEPT_IN_ALL
    claims = {event.id: event.claim.values() for event in report.events}

    @cache
    def changes(url: str, before: str, after: str) -> list[diff.Change] | None:
        old, new = _stored_text(state, url, before), _stored_text(state, url, after)
        return diff.changes(old, new) if old and new else None

    def shown(finding: Finding, result: Result) -> Finding:
        nonlocal room
        if finding.code not in _WITH_A_DIFF or not finding.actual:
            return finding
        changed = changes(without_fragment(result.url), finding.recorded, finding.actual)
        if changed is None:
            return replace(finding, message=f"{finding.message} No snapshot is at hand to show how.")
        chosen = gravest(changed, claims.get(result.event, ()))
        lesser = [change for change in changed if change not in chosen][: min(MOST_KEPT, room)]
        room -= len(lesser)
        grave, rest = (tuple(map(diff.word_diff, each)) for each in (chosen, lesser))
        return replace(finding, diff=grave, diff_rest=rest, diff_omitted=len(changed) - len(chosen))

    citations = (
        replace(result, findings=tuple(shown(finding, result) for finding in result.findings))
        if result.findings
        else result
        for result in report.citations
    )
    return replace(report, citations=tuple(citations))


def gravest(changes: Sequence[diff.Change], claims: Collection[str]) -> list[diff.Change]:
    """First the claim's figures, then notices, then negations; after those numbers, and whole sentences."""

    def gravity(change: diff.Change) -> tuple[bool, ...]:
        before, after = spellings(change.old), spellings(change.new)
        return (
            bool(lost(claims, before, after)),
            bool(EDITORIAL_NOTICE.search(change.new)) and not EDITORIAL_NOTICE.search(change.old),
            NEGATION.findall(change.old.lower()) != NEGATION.findall(change.new.lower()) and bool(change.new),
            before != after,
            not (change.old and change.new),
        )

    ordered = sorted(changes, key=gravity, reverse=True)[:MOST_SHOWN]
    return ordered[: max(USUALLY_SHOWN, sum(any(gravity(change)[:3]) for change in ordered))]


def _stored_text(state: State, url: str, snapshot: str) -> Text | None:
    from provenance.pages.extract import read_text_of  # the HTML parser is slow to import, and most runs quote nothing

    response = load_copy(state, url, snapshot)
    return read_text_of(response) if response else None


def load_copy(state: State, url: str, snapshot: str) -> Response | None:
    """The snapshot, or if it is lost or damaged, another copy of this address with the same text."""
    if response := snapshots.load(state, snapshot):
        return response
    history = load_history(state, url)
    others = (snapshots.load(state, each.snapshot) for each in with_the_same_text(history, snapshot))
    return next(filter(None, others), None)
