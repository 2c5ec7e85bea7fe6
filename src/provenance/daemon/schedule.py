"""When checks and digests are due: crontab expressions as APScheduler triggers."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger

from provenance.cron import WEEKDAYS, parse_crontab
from provenance.settings import Schedule


@dataclass(frozen=True)
class Timetable:
    trigger: Any

    def after(self, moment: datetime) -> datetime:
        following: datetime = self.trigger.get_next_fire_time(None, moment + timedelta(seconds=1))
        return following.astimezone(UTC)


def timetable(expression: str, timezone: str) -> Timetable:
    """APScheduler counts weekdays from Monday and wants both day fields to match, so neither is left to it."""
    crontab = parse_crontab(expression)

    def listed(values: frozenset[int]) -> str:
        return ",".join(map(str, sorted(values)))

    zone = UTC if timezone == "UTC" else ZoneInfo(timezone)
    common = {"minute": listed(crontab.minutes), "hour": listed(crontab.hours), "month": listed(crontab.months)}
    day = {"day": listed(crontab.days)}
    weekday = {"day_of_week": ",".join(WEEKDAYS[number] for number in sorted(crontab.weekdays))}
    choices = [day, weekday] if crontab.either_day else [day | weekday]
    return Timetable(OrTrigger([CronTrigger(**common, **days, timezone=zone) for days in choices]))


def timetables(schedule: Schedule) -> tuple[Timetable, Timetable]:
    return timetable(schedule.check, schedule.timezone), timetable(schedule.report, schedule.timezone)
