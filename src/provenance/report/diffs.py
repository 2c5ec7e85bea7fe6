"""What changed on a page. It comes from the snapshots each time, since page text never enters the database."""

from dataclasses import replace
from functools import cache

from provenance.model.codes import Code
from provenance.model.report import Finding, Report, Words
from provenance.store import snapshots
from provenance.store.database import State

SHOWN_PASSAGES = 3
Passages = tuple[tuple[Words, ...], ...]


def changed_passages(state: State, before: str, after: str, *, whole: bool = False) -> Passages | None:
    """The change between two snapshots, or None if one of them is missing."""
    from provenance.pages import diff  # the HTML parser is slow to import, and most runs have no diff
    from provenance.pages.extract import read_text_of

    old, new = snapshots.load(state, before), snapshots.load(state, after)
    if old is None or new is None:
        return None
    changes = diff.changes(read_text_of(old), read_text_of(new))
    if whole:
        return tuple(diff.word_diff(change, context=diff.MAX_WORDS, longest=diff.MAX_WORDS) for change in changes)
    return tuple(diff.word_diff(change, context=7, longest=40) for change in changes[:SHOWN_PASSAGES])


def with_diffs(report: Report, state: State) -> Report:
    @cache
    def shown(finding: Finding) -> Finding:
        if finding.code not in (Code.CONTENT_CHANGED, Code.CONTENT_REPLACED) or not finding.actual:
            return finding
        diff = changed_passages(state, finding.recorded, finding.actual)
        if diff is None:
            return replace(finding, message=f"{finding.message} No snapshot is at hand to show how.")
        return replace(finding, diff=diff)

    citations = (replace(r, findings=tuple(map(shown, r.findings))) if r.findings else r for r in report.citations)
    return replace(report, citations=tuple(citations))
