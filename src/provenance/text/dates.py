"""Dates and flags as people write them. Each reader raises ValueError with the cause and the fix."""

import re
from datetime import date
from typing import Any

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[Tt ]\s*\d\d?:\d\d.*)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})(?:,? +\d\d?:\d\d.*)?")
_IN_EITHER_ORDER = re.compile(r"\d\d?[-/.] ?\d\d?[-/.] ?\d{2,4}\b")
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})\.?"
_NAMED = [re.compile(rf"{order},?[ -](?P<year>\d{{4}})", re.I) for order in (f"{_DAY}[ -]{_MONTH}", f"{_MONTH} {_DAY}")]
_IMPRECISE = re.compile(r"\d{4}(?:-(?:0[1-9]|1[0-2]))?")
_FLAGS = dict.fromkeys(("true", "yes", "y", "on", "1"), True) | dict.fromkeys(("false", "no", "n", "off", "0"), False)


def read_date(value: Any, *, may_be_imprecise: bool = False) -> date | None:
    """A timestamp gives the day that it spells. A bare year or month is allowed but cannot be compared."""
    text = "" if value is None else str(value).strip()
    if not text or (may_be_imprecise and _IMPRECISE.fullmatch(text)):
        return None
    try:
        if match := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
            return date(int(match[1]), int(match[2]), int(match[3]))
        if match := _NAMED[0].fullmatch(text) or _NAMED[1].fullmatch(text):
            return date(int(match["year"]), MONTHS.index(match["month"][:3].lower()) + 1, int(match["day"]))
        if match := _YEAR_LAST.fullmatch(text):
            month, day = sorted((int(match[1]), int(match[2])))
            if day > len(MONTHS) or day == month:
                return date(int(match[3]), month, day)
    except ValueError:
        raise ValueError(f"{text[:40]!r} is not a day of the calendar") from None
    cause = "is not a date"
    if _IN_EITHER_ORDER.match(text):
        cause = "is ambiguous, since day and month come in either order"
    raise ValueError(f"{text[:40]!r} {cause}; write it as YYYY-MM-DD")


def read_flag(value: Any) -> bool:
    if value is None:
        return False
    text = str(value).strip()
    if text.lower() not in _FLAGS:
        raise ValueError(f"{text[:40]!r} is neither true nor false")
    return _FLAGS[text.lower()]
