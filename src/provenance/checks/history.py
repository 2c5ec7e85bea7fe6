"""What an address's run of verdicts shows."""

from collections.abc import Iterator
from dataclasses import replace

from provenance.checks.interface import Case, Found, info, warning
from provenance.judge import timeline
from provenance.model.codes import Code, Group, Reason, Verdict
from provenance.model.memos import ARCHIVE_LOST, ARCHIVE_SAW, POSTPONED

UNCONFIRMED_DAYS = 60
RECENT_CAPTURE_DAYS = 90


def note_recovery(case: Case) -> Iterator[Found]:
    """It is told for as long as it is new."""
    if recovery := timeline.last_recovery(case.streaks):
        died, came_back = recovery
        if came_back == case.run.now or (case.run.new_since and came_back > case.run.new_since):
            message = f"It is alive again, after being dead since {died.date()}."
            yield replace(info(Code.RECOVERED, message), noticed_at=came_back)


def note_loss_behind_a_wall(case: Case) -> Iterator[Found]:
    """Our own later reading outranks what the archive saw."""
    lost = case.recall(ARCHIVE_LOST)
    if not lost or case.reason.group is not Group.CLOSED:
        return
    was_read_since = any(
        streak.reason in (Reason.READ, Reason.DOWNLOAD) and streak.last > lost for streak in case.streaks
    )
    if not was_read_since and (case.run.now - lost).days <= RECENT_CAPTURE_DAYS:
        message = "The Wayback Machine used to read it, and its recent captures say that the page is not there."
        yield warning(Code.MISSING_IN_ARCHIVE, message)


def note_long_silence(case: Case) -> Iterator[Found]:
    if case.verdict is not Verdict.UNKNOWN or case.confirmation or case.has(Code.MISSING_IN_ARCHIVE):
        return
    since = timeline.since(case.streaks).date()
    if archive_saw := case.recall(ARCHIVE_SAW):
        since = max(since, archive_saw.date())
    if (case.run.today - since).days >= UNCONFIRMED_DAYS:
        yield warning(Code.LONG_UNCONFIRMED, f"No check has been able to see it since {since}.")


def go_first_next_time(case: Case) -> Iterator[Found]:
    """Otherwise an address listed after those that make us leave a site alone would never be requested."""
    fetched = case.seen.fetched
    skipped = Reason.NOT_ASKED in (case.reason, fetched and fetched.failure)
    if skipped != bool(case.recall(POSTPONED)):
        yield case.memo(POSTPONED, skipped or None)
