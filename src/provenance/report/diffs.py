"""What changed on a page. It comes from the snapshots each time, since page text never enters the database."""

from dataclasses import replace
from functools import cache
from itertools import islice

from provenance.model.codes import Code
from provenance.model.report import Finding, Report, Words
from provenance.store import snapshots
from provenance.store.database import State

SHOWN_PASSAGES = 3
Passages = tuple[tuple[Words, ...], ...]


def changed_passages(state: State, before: str, after: str, *, whole: bool = False) -> Passages | None:
    """The change between two snapshots, or None if one of them is missing."""
    from provenance.pages.diff import MAX_WORDS, passages
    from provenance.pages.extract import prose_sentences

    responses = [response for sha256 in (before, after) if (response := snapshots.load(state, sha256))]
    if len(responses) < 2:
        return None
    old, new = (prose_sentences(response.body, response.headers.get("content-type", "")) for response in responses)
    if whole:
        return tuple(passages(old, new, context=12, longest=MAX_WORDS))
    return tuple(passage[:15] for passage in islice(passages(old, new, context=7, longest=30), SHOWN_PASSAGES))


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
