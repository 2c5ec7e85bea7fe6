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
_MISSING = (Reason.NOT_FOUND, Reason.GONE, Reason.SOFT_NOT_FOUND)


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


def lost_to_the_archive(seen: Observation, run: RunContext, evidence: Evidence) -> datetime | Unavailable | None:
    """The time of the latest capture, if the archive once read the page and has since twice found it missing."""

    def missing_near(time: datetime) -> datetime | Unavailable | None:
        answer = evidence[Replay(seen.cited.url, time, Job.WALL)]
        if not isinstance(answer, Replayed):
            return answer if isinstance(answer, Unavailable) else None
        visit = _ArchivedVisit(seen.cited, answer.fetched, seen.history, run, evidence)
        # After a captured redirect, a 404 may mean only that its target was never captured.
        is_missing = not answer.fetched.hops and assess(visit).reason in _MISSING
        return answer.at if is_missing else None

    latest = missing_near(run.now)
    if not isinstance(latest, datetime):
        return latest
    good = good_capture(seen, run, evidence, Job.WALL, run.now)
    if not isinstance(good, Replayed):
        return good if isinstance(good, Unavailable) else None
    # Any capture between the two is nearer to the middle than they are.
    between = missing_near(good.at + (latest - good.at) / 2)
    if not isinstance(between, datetime):
        return between
    return latest if good.at < between and between.date() < latest.date() else None


def _is_the_page(visit: Visit) -> bool:
    page = visit.page
    if page.refresh or page.forwards_to or assess(visit).reason not in (Reason.READ, Reason.DOWNLOAD):
        return False
    # With no neighbour to compare, a short page may be a notice in a language that we have no phrases for.
    return page.kind != "html" or not visit.has_little_text or visit.is_recognised
