"""The long-lived process: APScheduler runs the jobs until a signal stops it."""

import contextlib
import json
import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta

from apscheduler.events import EVENT_JOB_SUBMITTED
from apscheduler.executors.debug import DebugExecutor
from apscheduler.schedulers.blocking import BlockingScheduler
from apscheduler.triggers.combining import OrTrigger

from provenance.config.keys import Config
from provenance.daemon.jobs import Jobs
from provenance.daemon.schedule import CLOCK_WATCH, follow_clock
from provenance.report.escaping import one_line, printable
from provenance.store.database import Busy, exclusive

log = logging.getLogger(__name__)
BUSY_RETRY = timedelta(seconds=60)
SECONDS_TO_FINISH = 8  # for a delivery, after a signal; Docker waits 10 before it kills


class Daemon:
    """Runs every job once at the start, to catch up, and then on its schedule."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._jobs = Jobs(config, self._shielded)
        self._stopping = False
        self._is_shielded = False
        # This executor runs jobs in the main thread, one at a time, where a signal can interrupt them.
        self._scheduler = BlockingScheduler(
            timezone=UTC,
            executors={"default": DebugExecutor()},
            job_defaults={"misfire_grace_time": None, "coalesce": True},
        )

    def run(self) -> None:
        """Returns on SIGTERM or SIGINT."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._on_signal)
        jobs = self._jobs
        now = datetime.now(UTC)
        # Jobs that are due together run in the order of their ids.
        for name, job, trigger in (
            ("1 check", jobs.check, jobs.checks),
            ("2 digest", jobs.write_digest, jobs.digests),
            ("3 deliver", jobs.deliver_digest, OrTrigger([jobs.checks, jobs.digests])),
        ):
            self._scheduler.add_job(self._run_job, trigger, (name, job), id=name, next_run_time=now)
        self._scheduler.add_listener(self._leave_if_stopping, EVENT_JOB_SUBMITTED)
        with exclusive(self._config.state_dir, "daemon"), contextlib.suppress(KeyboardInterrupt):
            log.info("started")
            threading.Thread(target=self._watch_clock, daemon=True).start()
            self._scheduler.start()
        log.info("stopped")

    def _watch_clock(self) -> None:
        """It cannot be a job, which a wrong clock would put off like the others."""
        while True:
            time.sleep(CLOCK_WATCH.total_seconds())
            follow_clock(self._scheduler, datetime.now(UTC))

    def _run_job(self, name: str, job: Callable[[], None]) -> None:
        if self._stopping:
            return
        try:
            job()
        except KeyboardInterrupt:
            log.info("abandoned the job in progress")
        except Busy as error:
            log.warning("%s", error)
            again = datetime.now(UTC) + BUSY_RETRY
            self._scheduler.add_job(self._run_job, "date", (name, job), run_date=again, name=name)
        except Exception as error:
            self._jobs.record_failure(error)

    def _leave_if_stopping(self, _event: object) -> None:
        """APScheduler swallows whatever a job raises, so a signal that came during one is acted on here."""
        if self._stopping and self._scheduler.running:
            self._scheduler.shutdown(wait=False)

    @contextlib.contextmanager
    def _shielded(self) -> Iterator[None]:
        self._is_shielded = True
        try:
            yield
        finally:
            self._is_shielded = False
        if self._stopping:
            raise KeyboardInterrupt

    def _on_signal(self, *_: object) -> None:
        """A delivery gets a few seconds to finish, or until a second signal. Any other job is abandoned at once."""
        is_first = not self._stopping
        self._stopping = True
        if is_first and self._is_shielded:
            timer = threading.Timer(SECONDS_TO_FINISH, os.kill, (os.getpid(), signal.SIGTERM))
            timer.daemon = True
            timer.start()
        elif is_first or self._is_shielded:
            raise KeyboardInterrupt


class _Formatter(logging.Formatter):
    """A record to a line."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        at = f"{datetime.fromtimestamp(record.created, UTC):%Y-%m-%dT%H:%M:%SZ}"
        fields = {"time": at, "level": record.levelname.lower(), "message": one_line(record.getMessage())}
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        if self._as_json:
            return json.dumps(fields | ({"traceback": trace} if trace else {}))
        return f"{' '.join(fields.values())}\n{printable(trace)}".rstrip()


def start_logging(*, as_json: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("provenance").setLevel(logging.INFO)
