"""Noticing a page that changes so often that it is probably meant to."""

from collections.abc import Iterator

from provenance.checks.content import is_living
from provenance.checks.interface import Case, Found, info
from provenance.model.codes import Code

RUNS_REMEMBERED = 6
FEWEST_CHANGES = 3
_TOPIC = "recent_changes"  # a character for each of the last runs that read it: 1 if the text was new


def offer_living(case: Case) -> Iterator[Found]:
    seen = case.seen
    if seen.reading is None or len(seen.history.readings) < 2 or not seen.history.streaks or is_living(case):
        return
    memo = seen.history.memos.get(_TOPIC)
    earlier = memo.value if memo else ""
    recent = (earlier + ("1" if seen.reading.id is None and seen.reading.at == case.run.now else "0"))[
        -RUNS_REMEMBERED:
    ]
    if recent != earlier:
        yield case.memo(_TOPIC, recent)
    changes = recent.count("1")
    if changes >= FEWEST_CHANGES and changes * 2 > len(recent):
        yield info(Code.CHANGES_OFTEN, f"It has changed on {changes} of the last {len(recent)} checks.")
