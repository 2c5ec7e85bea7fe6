"""What an address's run of verdicts shows."""

from collections.abc import Iterator

from provenance.checks.interface import Case, Found, info, warning
from provenance.judge import timeline
from provenance.model.codes import Code, Reason, Verdict
from provenance.model.memos import ARCHIVE_SAW, POSTPONED

UNCONFIRMED_DAYS = 60


def note_recovery(case: Case) -> Iterator[Found]:
    died = timeline.dead_until_now(case.seen.history.streaks)
    if died and case.verdict is Verdict.ALIVE:
        yield info(Code.RECOVERED, f"It is alive again, after being dead since {died.date()}.")


def note_long_silence(case: Case) -> Iterator[Found]:
    if case.verdict is not Verdict.UNKNOWN or case.confirmation:
        return
    since = timeline.since(case.streaks).date()
    if archive_saw := case.recall(ARCHIVE_SAW):
        since = max(since, archive_saw.date())
    if (case.run.today - since).days >= UNCONFIRMED_DAYS:
        yield warning(Code.LONG_UNCONFIRMED, f"No check has been able to see it since {since}.")


def go_first_next_time(case: Case) -> Iterator[Found]:
    """Otherwise an address listed after those that make us leave a site alone would never be requested."""
    seen = case.seen
    skipped = Reason.NOT_ASKED in (seen.verdict.reason, seen.fetched and seen.fetched.failure)
    if skipped != bool(case.recall(POSTPONED)):
        yield case.memo(POSTPONED, skipped or None)
