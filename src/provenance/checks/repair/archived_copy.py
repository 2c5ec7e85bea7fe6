"""An archived copy to cite in place of a lost source."""

from collections.abc import Iterator
from datetime import datetime

from provenance.checks.interface import Case, Edit, Found, Gap
from provenance.checks.repair.lost import is_due, is_lost
from provenance.judge.captures import good_capture, noon
from provenance.judge.drift import Drift, drift
from provenance.judge.readings import accepted_on
from provenance.judge.visit import Visit
from provenance.model.codes import Rule
from provenance.model.memos import COPY
from provenance.model.questions import Job, RepositoryCopy
from provenance.model.registries import Absent, Capture, Replayed, Unavailable


def offer_copy(case: Case) -> Iterator[Found]:
    if not is_lost(case):
        return
    topic = COPY.of(accepted_on(case.event, case.citation))
    capture = case.recall(topic)
    if capture is None and is_due(case, topic):
        whole = _whole_repository(case)
        answer = whole if isinstance(whole, Capture) else capture_as_cited(case)
        found = answer.capture if isinstance(answer, Replayed) else answer
        capture = found if isinstance(found, Capture) else None
        outages = [each for each in (whole, found) if isinstance(each, Unavailable)]
        for outage in outages:
            copy = "copy of the repository" if outage is whole else "copy"
            yield Gap.outage(outage, f"no {copy} was looked up")
        if not outages:  # otherwise a later run may find a better copy
            yield case.memo(topic, capture)
    if capture:
        address = case.with_fragment(capture.url)
        yield Edit(Rule.URL, "url", address, f"Cite the copy archived on {capture.at.date()}: {address}", offer="copy")


def capture_as_cited(case: Case) -> Replayed | Absent | Unavailable:
    """The Wayback Machine's nearest capture of the source, and not of whatever took its place."""
    before = case.baseline

    def is_the_source(visit: Visit) -> bool:
        if before is None or not before.page.is_comparable or not visit.page.prose:
            return True
        return drift(before.page, visit.page) is not Drift.REPLACED

    return good_capture(case.seen, case.run, case.evidence, Job.REPAIR, _when_cited(case), also=is_the_source)


def _whole_repository(case: Case) -> Capture | Absent | Unavailable:
    """A deleted repository's whole history is worth more than a capture of its front page."""
    still_exists = any(ref.is_repository for ref, _ in case.seen.records)
    return Absent() if still_exists else case.evidence[RepositoryCopy(case.url, _when_cited(case))]


def _when_cited(case: Case) -> datetime:
    return noon(accepted_on(case.event, case.citation) or case.run.today)
