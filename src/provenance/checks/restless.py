"""Noticing a page that changes so often that it is probably meant to."""

from collections.abc import Iterator

from provenance.checks.content import is_living
from provenance.checks.interface import Case, Found, info
from provenance.model.codes import Code
from provenance.model.memos import RECENT_CHANGES

RUNS_REMEMBERED = 6
FEWEST_CHANGES = 3


def offer_living(case: Case) -> Iterator[Found]:
    seen = case.seen
    if seen.reading is None or len(seen.history.readings) < 2 or not seen.history.streaks or is_living(case):
        return
    earlier = case.recall(RECENT_CHANGES) or ()
    is_new_reading = seen.reading.id is None and seen.reading.at == case.run.now
    is_new_text = is_new_reading and seen.reading.page.prose != seen.history.readings[-2].page.prose
    recent = (*earlier, is_new_text)[-RUNS_REMEMBERED:]
    if recent != earlier:
        yield case.memo(RECENT_CHANGES, recent)
    changes = sum(recent)
    if changes >= FEWEST_CHANGES and changes * 2 > len(recent):
        yield info(Code.CHANGES_OFTEN, f"It has changed on {changes} of the last {len(recent)} checks.")
