"""Whether checks and digests are happening on time."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from provenance.config.keys import Config
from provenance.daemon.schedule import DIGEST, FAILURE, STARTED, CrontabTrigger
from provenance.store import runs
from provenance.store.database import open_state


@dataclass(frozen=True, slots=True)
class StatusLine:
    """One thing to tell the operator, and whether it should fail a health check."""

    text: str
    unhealthy: bool = False


def status(config: Config, now: datetime, grace: timedelta) -> list[StatusLine]:
    with open_state(config) as state:
        last = runs.last_run(state, scope="")
        conclusive = runs.last_run(state, scope="", conclusive=True)
        marks = runs.load_marks(state, now)
    checks = CrontabTrigger(config.schedule.check, config.schedule.timezone)
    digests = CrontabTrigger(config.schedule.report, config.schedule.timezone)
    started = marks.get(STARTED)
    digest = marks.get(DIGEST)
    late = now - grace

    if last:
        lines = [_line("Check", f"{_shown(last.at)} ({last.outcome})", checks.after(last.at), late)]
    elif started:
        lines = [_line("Check", "never", started.at, late)]
    else:
        lines = [StatusLine("Check: last never; no daemon has run here", unhealthy=True)]
    if last and runs.is_from_the_future(last.at, now):
        lines.append(StatusLine("That is in the future, so this machine's clock is wrong, or was then", unhealthy=True))
    elif last and not conclusive:
        lines.append(StatusLine("No check has been conclusive", unhealthy=True))
    elif conclusive and conclusive != last:
        has_missed_two = checks.after(checks.after(conclusive.at)) < late
        lines.append(StatusLine(f"Last conclusive check: {_shown(conclusive.at)}", unhealthy=has_missed_two))
    if digest:
        lines.append(_line("Digest", _shown(digest.at), digests.after(digest.at), late))
    elif started:
        lines.append(_line("Digest", "never", digests.after(started.at), late))
    else:
        lines.append(StatusLine("Digest: last never; no daemon has run here"))
    if failure := marks.get(FAILURE):
        lines.append(StatusLine(f"Last failure: {_shown(failure.at)}: {failure.note}"))
    return lines


def _line(name: str, previous: str, due: datetime, late: datetime) -> StatusLine:
    overdue = due < late
    return StatusLine(f"{name}: last {previous}; {'overdue since' if overdue else 'next'} {_shown(due)}", overdue)


def _shown(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"
