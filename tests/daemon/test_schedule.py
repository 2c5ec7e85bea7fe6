from datetime import UTC, datetime, timedelta

import pytest
from apscheduler.schedulers.background import BackgroundScheduler

from provenance.daemon.schedule import CrontabTrigger, follow_clock


@pytest.mark.parametrize(
    ("expression", "zone", "expected"),
    [
        ("17 8 * * 0", "UTC", "01-04 08:17"),
        ("17 8 * * 7", "UTC", "01-04 08:17"),
        ("17 8 * * 1", "UTC", "01-05 08:17"),
        ("0 0 * * sat-sun", "UTC", "01-03 00:00"),
        ("0 0 20 * 5", "UTC", "01-02 00:00"),
        ("*/20 12 * * *", "UTC", "01-01 12:20"),
        ("@monthly", "UTC", "02-01 00:00"),
        ("0 9 1 jul *", "Europe/Berlin", "07-01 07:00"),
    ],
)
def test_schedules_read_as_in_cron(expression, zone, expected):
    thursday = datetime(2026, 1, 1, 12, tzinfo=UTC)
    assert f"{CrontabTrigger(expression, zone).after(thursday):%m-%d %H:%M}" == expected


def test_schedules_do_not_fire_twice_when_clocks_go_back():
    trigger = CrontabTrigger("30 2 * * *", "Europe/Berlin")
    first = trigger.after(datetime(2026, 10, 24, 12, tzinfo=UTC))
    assert trigger.after(first) - first > timedelta(hours=24)


def test_a_job_scheduled_by_a_clock_that_was_ahead_runs_at_once():
    now = datetime.now(UTC)
    trigger = CrontabTrigger("17 3 * * *", "UTC")
    scheduler = BackgroundScheduler(timezone=UTC)
    scheduler.start(paused=True)
    for name, clock in (("right", now), ("ahead", now + timedelta(365))):
        scheduler.add_job(print, trigger, id=name, next_run_time=trigger.after(clock))
    follow_clock(scheduler, now)
    assert {job.id: job.next_run_time for job in scheduler.get_jobs()} == {"right": trigger.after(now), "ahead": now}
    scheduler.shutdown()
