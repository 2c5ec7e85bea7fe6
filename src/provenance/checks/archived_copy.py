"""An archived copy to cite in place of a dead source."""

from collections.abc import Iterator
from datetime import date

from provenance.checks.interface import ArchivedAt, Case, Edit, Found, Gap
from provenance.model.codes import Rule, Verdict
from provenance.model.questions import NearestCapture
from provenance.model.registries import Capture, Unavailable
from provenance.urls import site


def offer_copy(case: Case) -> Iterator[Found]:
    if case.verdict is not Verdict.DEAD or case.citation.kind != "source" or not worth_archiving(case):
        return
    accessed = case.citation.accessed_at
    topic = f"capture:{accessed or ''}"
    remembered = remembered_capture(case, topic)
    capture = remembered or case.evidence[NearestCapture(case.url, accessed or case.run.today)]
    if isinstance(capture, Unavailable):
        yield Gap(f"{capture.registry} could not be used ({capture.why}), so no copy was looked up")
    elif isinstance(capture, Capture):
        address = case.with_fragment(capture.url)
        yield ArchivedAt(address)
        yield Edit(Rule.URL, "url", address, f"Cite the copy archived on {capture.day}: {address}")
        if not remembered:
            yield case.memo(topic, f"{capture.day} {capture.url}")


def worth_archiving(case: Case) -> bool:
    """Not for an archive's own pages, nor for a permanent identifier."""
    return site(case.url) != "web.archive.org" and not any(r.is_work and r.authoritative for r, _ in case.seen.answers)


def remembered_capture(case: Case, topic: str) -> Capture | None:
    memo = case.seen.history.memos.get(topic)
    if memo is None:
        return None
    day, _, url = memo.value.partition(" ")
    return Capture(url, date.fromisoformat(day))
