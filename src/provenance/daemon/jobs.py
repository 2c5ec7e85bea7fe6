"""The daemon's three jobs. Each works out from the history whether it is due, so running one twice does no harm."""

import contextlib
import logging
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from provenance import check
from provenance.config.keys import Config
from provenance.daemon.schedule import DIGEST, FAILURE, STARTED, CrontabTrigger
from provenance.deliver import configured_channels, deliver
from provenance.errors import ProvenanceError
from provenance.files import git
from provenance.report import files as report_files
from provenance.report.stored import build_digest
from provenance.store import runs
from provenance.store.database import open_state

log = logging.getLogger(__name__)
FIRST_PERIOD = timedelta(days=7)  # how far back the first digest looks


class Jobs:
    """Checking, writing the digest and delivering it. `shield` guards a step that a signal must not interrupt."""

    def __init__(
        self, config: Config, shield: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext
    ) -> None:
        self.checks = CrontabTrigger(config.schedule.check, config.schedule.timezone)
        self.digests = CrontabTrigger(config.schedule.report, config.schedule.timezone)
        self._config = config
        self._shield = shield
        self._channels = configured_channels(config.issue_repository)

    def check(self) -> None:
        with open_state(self._config, write=True) as state:
            if STARTED not in runs.load_marks(state, _now()):
                runs.set_mark(state, STARTED, runs.Mark(_now()))
            last = runs.last_run(state, scope="")
        if last and not runs.is_from_the_future(last.at, _now()) and self.checks.after(last.at) > _now():
            return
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

    def write_digest(self) -> None:
        with open_state(self._config, write=True) as state:
            marks = runs.load_marks(state, _now())
            now = _now()
            latest = marks.get(DIGEST)
            since = latest or marks.get(STARTED)
            if since is None or self.digests.after(since.at) > now:
                return
            start = latest.at if latest else min(now - FIRST_PERIOD, since.at - timedelta(seconds=1))
            report_files.write_reports(build_digest(state, start, now), self._config)
            runs.set_mark(state, DIGEST, runs.Mark(now, start.isoformat()))
            log.info("wrote the digest")

    def deliver_digest(self) -> None:
        """A channel that missed a digest gets one that reaches back to its last, so that no news is lost."""
        with open_state(self._config, write=True) as state:
            marks = runs.load_marks(state, _now())
            latest = marks.get(DIGEST)
            if latest is None:
                return
            for channel in self._channels:
                received = marks.get(channel.mark)
                if received and received.at >= latest.at:
                    continue
                start = received.at if received else datetime.fromisoformat(latest.note)
                now = _now()
                outline = report_files.outline(build_digest(state, start, now), self._config)
                with self._shield():  # stopping between sending and recording it would send it again
                    failure = deliver(state, channel, outline, now)
                if failure:
                    log.error("%s", failure)
                    runs.set_mark(state, FAILURE, runs.Mark(now, failure))
                else:
                    log.info("delivered the digest to %s", channel.name)

    def record_failure(self, error: Exception) -> None:
        log.error("the job failed: %s", error, exc_info=not isinstance(error, ProvenanceError))
        with contextlib.suppress(ProvenanceError), open_state(self._config, write=True) as state:
            runs.set_mark(state, FAILURE, runs.Mark(_now(), str(error)[:500]))


def _now() -> datetime:
    return datetime.now(UTC)
