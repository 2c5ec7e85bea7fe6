"""Readings from the archive: the page as it was when it was cited, and as it is now behind a wall."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import TypeVar

from provenance.checks.interface import Gap
from provenance.judge.additions import including, new_reading, with_additions
from provenance.judge.captures import good_capture, lost_to_the_archive, may_tell_the_archive, noon
from provenance.judge.drift import has_changed
from provenance.judge.evidence import Evidence
from provenance.judge.readings import baseline, comparable
from provenance.model.codes import Group, Reason, Verdict
from provenance.model.history import Additions, Origin, Reading
from provenance.model.memos import (
    ARCHIVE_BASELINE,
    ARCHIVE_LOST,
    ARCHIVE_SAW,
    BASELINE,
    FIRST_ACCESSED,
    NOT_REPLAYED,
    Topic,
)
from provenance.model.outcomes import Note, Observation, RunContext
from provenance.model.questions import Job, Replay
from provenance.model.records import Citation
from provenance.model.registries import Replayed, Unavailable
from provenance.model.web import Fetched

DAYS_BEFORE = 30  # an older capture says too little about the day of citing
V = TypeVar("V")
_THOROUGH_WOULD = Note(
    "For {} accessed before our first reading, `--thorough` would look for changes since then in the Wayback Machine.",
    "source",
)
_NOT_FETCHED_AGAIN = Note("For {}, a lost capture could not be fetched again. The next check will try.", "source")


@dataclass
class ArchiveReadings:
    """Gathers them for one address. `seen` has each one in its history as soon as it is found."""

    seen: Observation
    run: RunContext
    evidence: Evidence
    additions: list[Additions] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def gather(self) -> list[Gap]:
        seen = self.seen
        if not self.run.archive_baselines or seen.fetched is None or not may_tell_the_archive(seen.cited.url):
            return []
        if seen.verdict.verdict is Verdict.SKIPPED or seen.verdict.reason in (Reason.DOWNLOAD, Reason.INVALID_URL):
            return []
        first_accessed = self._first_accessed()
        if not self.run.thorough:
            return []
        for reading in seen.history.readings:
            if reading.origin is Origin.ARCHIVE and not reading.snapshot_kept:
                self._fetch_again(reading)
        for event, citation in seen.cited.cited_by:
            if citation.kind == "source" and event.id in first_accessed:
                self._find_baseline(first_accessed[event.id], citation)
        if seen.verdict.reason.group is Group.CLOSED or seen.verdict.reason is Reason.VOUCHED:
            self._look_behind_the_wall()
        if seen.verdict.reason.group is Group.CLOSED:
            lost = lost_to_the_archive(seen, self.run, self.evidence)
            if not isinstance(lost, Unavailable) and lost != seen.history.recall(ARCHIVE_LOST):
                self._remember(ARCHIVE_LOST, lost)
        return self.gaps

    def _first_accessed(self) -> Mapping[str, date]:
        """Of the events that accessed it before anything that we have read."""
        known = self.seen.history.recall(FIRST_ACCESSED) or {}
        own = self._own_readings()
        first_read = own[0].at.date() if own else self.run.today
        new = {
            event.id: citation.accessed_at
            for event, citation in self.seen.cited.cited_by
            if event.id not in known and citation.accessed_at and citation.accessed_at < first_read
        }
        if new:
            self._remember(FIRST_ACCESSED, {**known, **new})
            if not self.run.thorough:
                self.notes.append(_THOROUGH_WOULD)
        return {**known, **new}

    def _fetch_again(self, lost: Reading) -> None:
        """Only the same bytes or the same text will do, so that the page is compared with what it was before."""
        topic, history = NOT_REPLAYED.of(lost.snapshot), self.seen.history
        is_replaced = any(each.at == lost.at and each.snapshot_kept for each in history.readings)
        if is_replaced or history.is_recent(topic, self.run.now):
            return
        # The reading may have come along from an address that the citation used to have.
        url = lost.final_url if may_tell_the_archive(lost.final_url) else self.seen.cited.url
        answer = self.evidence[Replay(url, lost.at, Job.BASELINE)]
        if isinstance(answer, Unavailable):
            self.notes.append(_NOT_FETCHED_AGAIN)
            return
        fetched = answer.fetched if isinstance(answer, Replayed) else Fetched(url, 404)
        if fetched.snapshot and fetched.page and fetched.sha256 == lost.snapshot:
            self.additions.append(Additions(snapshots=(fetched.snapshot,), reparsed=((lost.snapshot, fetched.page),)))
            restored = replace(lost, page=fetched.page, snapshot_kept=True)
            self.seen = replace(self.seen, history=including(history, restored))
        elif fetched.snapshot and fetched.page and lost.page.prose and fetched.page.prose == lost.page.prose:
            copy = new_reading(fetched, lost.at, Origin.ARCHIVE)
            self._add(Additions(readings=((self.seen.cited.url, copy),), snapshots=(fetched.snapshot,)))
        else:
            self._remember(topic, None)

    def _find_baseline(self, accessed: date, citation: Citation) -> None:
        topic, history = ARCHIVE_BASELINE.of(accessed), self.seen.history
        if history.recall(topic) or history.is_recent(topic, self.run.now):
            return
        own = self._own_readings()
        since = noon(max(accessed, date(1996, 1, 1))) - timedelta(DAYS_BEFORE, hours=12)
        answer = self._capture(Job.BASELINE, noon(accessed), since)
        if isinstance(answer, Unavailable):
            self.gaps.append(Gap.outage(answer, "earlier changes may be missed"))
            return
        capture = self._store(answer) if answer and (not own or answer.at < own[0].at) else None
        self._remember(topic, capture.snapshot if capture else None)
        # Its own date may have been refreshed since, and another citation's capture may be nearer that date.
        wanted = capture or (own[0] if own else None)
        current = baseline(self.seen.history, citation.accessed_at)
        nobody_accepted_a_change = current not in own[1:]
        if wanted and current != wanted and nobody_accepted_a_change:
            self._remember(BASELINE.of(citation.accessed_at), wanted.snapshot)

    def _look_behind_the_wall(self) -> None:
        history = self.seen.history
        read_live = [streak.last for streak in history.streaks if streak.reason is Reason.READ]
        answer = self._capture(Job.WALL, self.run.now, max(read_live, default=None))
        if isinstance(answer, Unavailable):
            self.gaps.append(Gap.outage(answer, "its copy was not compared"))
        if not isinstance(answer, Replayed) or answer.fetched.page is None:
            return
        self._remember(ARCHIVE_SAW, answer.at)
        last = next(reversed(comparable(self.seen.history.readings)), None)
        if last and last.at > answer.at:
            return
        is_same = last is not None and not has_changed(last.page, answer.fetched.page)
        stand_in = last if is_same else self._store(answer)
        self.seen = replace(self.seen, stand_in=stand_in, stand_in_at=answer.at)

    def _capture(self, job: Job, near: datetime, since: datetime | None) -> Replayed | Unavailable | None:
        """Only one whose text can be compared."""
        answer = good_capture(self.seen, self.run, self.evidence, job, near, since)
        if isinstance(answer, Replayed):
            return answer if answer.fetched.page and answer.fetched.page.kind != "opaque" else None
        return answer if isinstance(answer, Unavailable) else None

    def _own_readings(self) -> list[Reading]:
        return [reading for reading in self.seen.history.readings if reading.origin is not Origin.ARCHIVE]

    def _store(self, replayed: Replayed) -> Reading:
        reading = new_reading(replayed.fetched, replayed.at, Origin.ARCHIVE)
        for stored in self.seen.history.readings:
            if (stored.at, stored.snapshot) == (reading.at, reading.snapshot):
                return stored
        snapshots = tuple(filter(None, [replayed.fetched.snapshot]))
        self._add(Additions(readings=((self.seen.cited.url, reading),), snapshots=snapshots))
        return reading

    def _remember(self, topic: Topic[V], value: V | None) -> None:
        self._add(Additions(memos=(topic.memo(self.seen.cited.url, value, self.run.now),)))

    def _add(self, additions: Additions) -> None:
        self.additions.append(additions)
        self.seen = replace(self.seen, history=with_additions(self.seen.history, additions))
