"""How publishers mark a work that has been taken back."""

import re
from typing import Literal

Mark = Literal["retracted", "withdrawn"]
_TAKEN_BACK = r"(retracted|withdrawn)(?: (?:article|chapter|paper|publication))?"
_TITLE_MARK = re.compile(rf"^\W{{0,3}}{_TAKEN_BACK} ?(?:[:\])]|[–—-] )|[\[(]{_TAKEN_BACK}[\])]$", re.I)
_THIS_WORK = r"this (?:\w+ )?(?:article|paper|chapter|preprint|manuscript|publication|study|work|submission)"
_BANNER = re.compile(
    rf"\W{{0,3}}(?:\w+(?: \w+)?[:.!] |retract\w+ |withdraw\w+ )?(?:{_THIS_WORK}"
    r" (?:has been|was|is) (?:\w+ly |now )?(?<!partially )(?<!partly )(retracted|withdrawn)\b"
    r"|the (?:authors?|editors?|editors?-in-chief|publishers?|journal)(?: and (?:the )?[\w-]+)? ha(?:s|ve)"
    rf" (retracted|withdrawn) {_THIS_WORK}\b"
    r"|(retracted|withdrawn) (?:article|paper|chapter|publication)\W*$)",
    re.I,
)


def mark_in_title(title: str) -> Mark | None:
    """As in "RETRACTED: Notes" and "Notes [Withdrawn]", and not in "Retracted papers are still cited"."""
    return _mark(_TITLE_MARK.search(title.strip()))


def mark_in_banner(line: str) -> Mark | None:
    return _mark(_BANNER.match(line))


def _mark(match: re.Match[str] | None) -> Mark | None:
    if match is None:
        return None
    return "retracted" if match[match.lastindex or 0].lower() == "retracted" else "withdrawn"
