"""Pages that are meant to change, and those that change so often that they probably are."""

from collections.abc import Iterator

from provenance.checks.interface import Case, Found, info
from provenance.model.codes import Code
from provenance.model.memos import RECENT_CHANGES
from provenance.text.urls import is_root

RUNS_REMEMBERED = 6
FEWEST_CHANGES = 3


def is_living(case: Case) -> bool:
    """Whether the page is meant to change."""
    if turns_over(case) or case.citation.kind == "artifact" or case.citation.type == "repository":
        return True
    return case.seen.is_in_a_repository


def turns_over(case: Case) -> bool:
    """A front page or a leaderboard may replace all of its text, and be none the worse."""
    return is_marked_living(case) or is_root(case.url)


def is_marked_living(case: Case) -> bool:
    return case.seen.cited.living or case.url in case.run.decisions.living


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
