"""When checks and digests are due."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from apscheduler.schedulers.base import BaseScheduler
from apscheduler.triggers.base import BaseTrigger

from provenance.config.cron import next_time

CLOCK_WATCH = timedelta(minutes=1)
# The names under which the daemon records what it has done.
STARTED = "daemon:started"  # the first digest waits for the first slot after this
DIGEST = "daemon:digest"  # the end of the latest digest's period; its note is the start
FAILURE = "daemon:failure"


class CrontabTrigger(BaseTrigger):  # type: ignore[misc]  # APScheduler has no type hints
    """A crontab expression as a trigger.

    APScheduler's own counts weekdays from Monday, wants both day fields to match, and fires twice when clocks go back.
    """

    def __init__(self, expression: str, timezone: str) -> None:
        self._expression = expression
        self._zone = UTC if timezone == "UTC" else ZoneInfo(timezone)

    def after(self, moment: datetime) -> datetime:
        return next_time(self._expression, moment.astimezone(self._zone)).astimezone(UTC)

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return self.after(previous_fire_time or now - timedelta(microseconds=1))


def follow_clock(scheduler: BaseScheduler, now: datetime) -> None:
    """Runs at once any job that was scheduled while the clock was ahead, and would otherwise wait for that date."""
    for job in scheduler.get_jobs():
        if job.next_run_time > job.trigger.get_next_fire_time(None, now + CLOCK_WATCH):
            job.modify(next_run_time=now)
    scheduler.wakeup()  # its timer stands still while the machine sleeps
