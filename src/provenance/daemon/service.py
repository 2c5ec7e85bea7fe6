"""The long-lived process. The scheduler only wakes it: what is due is always worked out from the history."""

import contextlib
import logging
import signal
import threading
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.background import BackgroundScheduler

from provenance import git
from provenance.check import check
from provenance.daemon.schedule import timetables
from provenance.deliver.channels import channels, deliver
from provenance.errors import ProvenanceError
from provenance.report import files as report_files
from provenance.settings import Config
from provenance.store import runs
from provenance.store.database import State, open_state
from provenance.store.lock import Busy, exclusive

log = logging.getLogger(__name__)
STARTED = "daemon:started"  # the first digest waits for the first slot after this
DIGEST = "daemon:digest"  # the end of the latest digest's period; its note is the start
FAILURE = "daemon:failure"
PERIOD = timedelta(days=7)
BUSY_RETRY_SECONDS = 60


class Daemon:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._checks, self._digests = timetables(config.schedule)
        self._channels = channels(config.issue_repository)
        self._wake = threading.Event()
        self._attempted: datetime | None = None  # so that a failing check waits for its next slot
        self._stopping = self._uninterruptible = False

    def run(self) -> None:
        """Until SIGTERM or SIGINT. Passes run in the main thread, where a signal can interrupt them."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._stop)
        scheduler = BackgroundScheduler(timezone=UTC)
        for table in (self._checks, self._digests):
            scheduler.add_job(self._wake.set, table.trigger, misfire_grace_time=None)
        with exclusive(self._config.state_dir, "daemon"), contextlib.suppress(KeyboardInterrupt):
            scheduler.start()
            log.info("started")
            try:
                while not self._stopping:
                    self._wake.clear()
                    finished = self.run_pass()
                    if not self._stopping:  # a finalizer can swallow the signal's exception
                        self._wake.wait(None if finished else BUSY_RETRY_SECONDS)
            finally:
                scheduler.shutdown(wait=False)
        log.info("stopped")

    def run_pass(self) -> bool:
        """Does what is due, the check first. False if another process had the state."""
        for step in (self._check_if_due, self._digest_if_due):
            try:
                step()
            except Busy as error:
                log.warning("%s", error)
                self._attempted = None
                return False
            except Exception as error:
                log.error("the pass failed: %s", error, exc_info=not isinstance(error, ProvenanceError))
                with contextlib.suppress(ProvenanceError), open_state(self._config, write=True) as state:
                    runs.set_mark(state, FAILURE, runs.Mark(_now(), str(error)[:500]))
        return True

    def _check_if_due(self) -> None:
        with open_state(self._config, write=True) as state:
            if STARTED not in runs.load_marks(state):
                runs.set_mark(state, STARTED, runs.Mark(_now()))
            last = runs.last_run(state, scope="")
        done = max(filter(None, (last.at if last else None, self._attempted)), default=None)
        if done and self._checks.after(done) > _now():
            return
        self._attempted = _now()
        if self._config.schedule.git_pull:
            try:
                git.git("pull", "--ff-only", "--quiet")
            except git.GitError as error:
                log.warning("checking the records as they are: %s", error)
        report = check(config=self._config, thorough=True)
        if not report.events:
            raise ProvenanceError("; ".join(map(str, report.problems[:5])))
        outline = report_files.outline(report, self._config)
        level = logging.INFO if report.outcome == "passed" else logging.WARNING
        log.log(level, "check %s: %s %s", report.outcome, outline.headline, outline.tally)

    def _digest_if_due(self) -> None:
        with open_state(self._config, write=True) as state:
            marks, now = runs.load_marks(state), _now()
            latest = marks.get(DIGEST)
            if self._digests.after((latest or marks[STARTED]).at) <= now:
                start = latest.at if latest else min(now - PERIOD, marks[STARTED].at - timedelta(seconds=1))
                report_files.write_reports(report_files.build_digest(state, start, now), self._config)
                runs.set_mark(state, DIGEST, latest := runs.Mark(now, start.isoformat()))
                log.info("wrote the digest")
            if latest:
                self._deliver(state, latest, marks)

    def _deliver(self, state: State, latest: runs.Mark, marks: dict[str, runs.Mark]) -> None:
        """A channel that missed a digest gets one that reaches back to its last, so that no news is lost."""
        for channel in self._channels:
            received = marks.get(channel.mark)
            if received and received.at >= latest.at:
                continue
            start, now = received.at if received else datetime.fromisoformat(latest.note), _now()
            outline = report_files.outline(report_files.build_digest(state, start, now), self._config)
            with self._finishing():
                if failure := deliver(state, channel, outline, now):
                    log.error("%s", failure)
                    runs.set_mark(state, FAILURE, runs.Mark(now, failure))
                else:
                    log.info("delivered the digest to %s", channel.name)

    @contextlib.contextmanager
    def _finishing(self) -> Iterator[None]:
        """Stopping between sending and recording it would send it again."""
        self._uninterruptible = True
        try:
            yield
        finally:
            self._uninterruptible = False
            if self._stopping:
                raise KeyboardInterrupt

    def _stop(self, *_: object) -> None:
        already, self._stopping = self._stopping, True
        if not self._uninterruptible and not already:
            raise KeyboardInterrupt


def _now() -> datetime:
    return datetime.now(UTC)
