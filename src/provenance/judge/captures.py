"""Finding a good capture. Walls, errors and parked pages are archived too, so each is judged like a live page."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from provenance.judge.evidence import Evidence
from provenance.judge.pages import assess
from provenance.judge.visit import Visit
from provenance.model.codes import Reason
from provenance.model.outcomes import Observation, RunContext
from provenance.model.questions import Captures, Job, Replay
from provenance.model.registries import Absent, Replayed, Unavailable
from provenance.model.web import Fetched
from provenance.text.redaction import has_secret
from provenance.text.urls import is_archive

MOST_TRIES = 4  # captures that are read after the nearest has failed


@dataclass(frozen=True)
class _ArchivedVisit(Visit):
    @property
    def neighbour(self) -> Fetched:
        """The site as it was then cannot be asked."""
        return Fetched(self.start, 404)


def may_tell_the_archive(url: str) -> bool:
    """An address with a password or a token goes to no third party."""
    return not has_secret(url) and not is_archive(url)


def noon(day: date) -> datetime:
    return datetime.combine(day, time(12), UTC)


def good_capture(
    seen: Observation,
    run: RunContext,
    evidence: Evidence,
    job: Job,
    near: datetime,
    since: datetime | None = None,
    also: Callable[[Visit], bool] = lambda visit: True,
) -> Replayed | Absent | Unavailable:
    """The one nearest a time, and no earlier than `since`. `also` is a further test that it must pass."""
    url = seen.cited.url

    def is_good(replayed: Replayed) -> bool:
        visit = _ArchivedVisit(seen.cited, replayed.fetched, seen.history, run, evidence)
        return (since is None or replayed.at >= since) and _is_the_page(visit) and also(visit)

    nearest = evidence[Replay(url, near, job)]
    if not isinstance(nearest, Replayed) or is_good(nearest):
        return nearest
    listed = evidence[Captures(url, near, job, since)]
    if isinstance(listed, Unavailable):
        return listed
    for capture in [each for each in listed if each.at != nearest.capture.at][:MOST_TRIES]:
        other = evidence[Replay(url, capture.at, job)]
        if isinstance(other, Unavailable) or (isinstance(other, Replayed) and is_good(other)):
            return other
    return Absent()


def _is_the_page(visit: Visit) -> bool:
    page = visit.page
    if page.refresh or page.forwards_to or assess(visit).reason not in (Reason.READ, Reason.DOWNLOAD):
        return False
    # With no neighbour to compare, a short page may be a notice in a language that we have no phrases for.
    return page.kind != "html" or not visit.has_little_text or visit.is_recognised
