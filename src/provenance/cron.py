"""Crontab expressions, read as cron reads them."""

from dataclasses import dataclass

WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_LONGEST_MONTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


@dataclass(frozen=True, slots=True)
class Crontab:
    minutes: frozenset[int]
    hours: frozenset[int]
    days: frozenset[int]
    months: frozenset[int]
    weekdays: frozenset[int]  # 0 is Sunday
    either_day: bool  # cron runs on a day that matches either field, when both are restricted


def parse_crontab(text: str) -> Crontab:
    fields = _SHORTHANDS.get(text.lower(), text.lower()).split()
    if len(fields) != 5:
        raise ValueError(f"{text!r} must have five fields: minute, hour, day, month, weekday")
    minute, hour, day, month, weekday = fields
    crontab = Crontab(
        _field(minute, "minute", 0, 59),
        _field(hour, "hour", 0, 23),
        _field(day, "day", 1, 31),
        _field(month, "month", 1, 12, MONTHS),
        frozenset(number % 7 for number in _field(weekday, "weekday", 0, 7, WEEKDAYS)),
        either_day=not day.startswith("*") and not weekday.startswith("*"),
    )
    if min(crontab.days) > max(_LONGEST_MONTHS[number - 1] for number in crontab.months):
        raise ValueError(f"{text!r} names a day that never comes")
    return crontab


def _field(text: str, label: str, low: int, high: int, names: tuple[str, ...] = ()) -> frozenset[int]:
    def number(word: str) -> int:
        return names.index(word) + low if word in names else int(word)

    chosen: set[int] = set()
    for item in text.split(","):
        span, _, step = item.partition("/")
        start, dash, end = span.partition("-")
        try:
            first = low if span == "*" else number(start)
            last = number(end) if dash else high if span == "*" or step else first
            if end == "sun" and first > 0:
                last = 7
            values = range(first, last + 1, int(step or 1))
        except ValueError:
            values = range(0)
        if not values or first < low or last > high:
            raise ValueError(f"{item!r} is not a valid {label} ({low} to {high})")
        chosen.update(values)
    return frozenset(chosen)
