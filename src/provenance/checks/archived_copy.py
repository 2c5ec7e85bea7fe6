"""An archived copy to cite in place of a source that is dead or has become something else."""

from collections.abc import Iterator
from datetime import date

from provenance.checks.interface import ArchivedAt, Case, Edit, Found, Gap
from provenance.judge.captures import good_capture, may_tell_the_archive, noon
from provenance.judge.drift import Drift, drift
from provenance.judge.readings import baseline_of
from provenance.judge.visit import Visit
from provenance.model.codes import Code, Rule, Verdict
from provenance.model.history import Memo
from provenance.model.questions import Job
from provenance.model.registries import Capture, Replayed, Unavailable
from provenance.model.web import EXTRACTOR

SEARCH_AGAIN_DAYS = 30


def offer_copy(case: Case) -> Iterator[Found]:
    if not is_lost(case) or not may_tell_the_archive(case.url):
        return
    accessed = case.citation.accessed_at
    topic = f"copy:{accessed or ''}"
    memo = case.seen.history.memos.get(topic)
    capture = remembered_capture(memo)
    if capture is None and is_due(case, memo):
        near = noon(accessed or case.run.today)
        answer = good_capture(
            case.seen, case.run, case.evidence, Job.REPAIR, near, also=lambda v: _is_the_source(case, v)
        )
        if isinstance(answer, Unavailable):
            yield Gap(f"{answer.registry} could not be used ({answer.why}), so no copy was looked up")
            return
        capture = answer.capture if isinstance(answer, Replayed) else None
        yield case.memo(topic, as_memo(capture) if capture else "")
    if capture:
        address = case.with_fragment(capture.url)
        yield ArchivedAt(address)
        yield Edit(Rule.URL, "url", address, f"Cite the copy archived on {capture.at.date()}: {address}")


def is_lost(case: Case) -> bool:
    """A permanent identifier is left alone, since its registry can mend it and we cannot."""
    is_permanent = any(ref.is_work and ref.authoritative for ref, _ in case.seen.answers)
    return (case.verdict is Verdict.DEAD or case.has(Code.CONTENT_REPLACED)) and not is_permanent


def is_due(case: Case, last_search: Memo | None) -> bool:
    return last_search is None or (case.run.now - last_search.at).days >= SEARCH_AGAIN_DAYS


def as_memo(capture: Capture) -> str:
    return f"{capture.at.date()} {capture.url}"


def remembered_capture(memo: Memo | None) -> Capture | None:
    if memo is None or not memo.value:
        return None
    day, _, url = memo.value.partition(" ")
    return Capture(url, noon(date.fromisoformat(day)))


def _is_the_source(case: Case, visit: Visit) -> bool:
    """And not a capture of whatever took its place."""
    before = baseline_of(case.seen.history, case.event, case.citation, case.confirmation)
    if before is None or before.page.extractor != EXTRACTOR or not visit.page.prose:
        return True
    return drift(before.page, visit.page) is not Drift.REPLACED
