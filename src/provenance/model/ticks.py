"""The person behind a tick in the issue."""

from dataclasses import dataclass

LOGIN = r"[A-Za-z0-9_-]{1,64}"


@dataclass(frozen=True, slots=True)
class Ticker:
    """Who ticked a box or, if that is not certain, who started the first run that saw the tick."""

    login: str
    is_certain: bool
