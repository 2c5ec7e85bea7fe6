"""Crontab expressions, read by cronsim as Debian's cron reads them."""

import re
from datetime import datetime

from cronsim import CronSim, CronSimError

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
# cronsim reads `sun` as 0 wherever it stands, so it refuses `sat-sun`.
_RANGE_TO_SUNDAY = re.compile(r"(?<!sun)(?<!0)-sun")


def next_time(expression: str, after: datetime) -> datetime:
    """The first time after `after`, in its time zone. Raises ValueError for a bad expression."""
    plain = _RANGE_TO_SUNDAY.sub("-7", _SHORTHANDS.get(expression.lower(), expression.lower()))
    if len(plain.split()) != 5:
        raise ValueError(f"{expression!r} must have five fields: minute, hour, day, month, weekday")
    try:
        return next(CronSim(plain, after))
    except CronSimError as error:
        raise ValueError(f"{expression!r} is not a valid schedule: {str(error).lower()}") from None
    except StopIteration:
        raise ValueError(f"{expression!r} names a day that never comes") from None
