"""`daemon`, `status`, and the upkeep of the state."""

from datetime import UTC, datetime, timedelta
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from provenance.cli.options import ConfigFile, settings
from provenance.errors import InputError, StateError


class LogFormat(StrEnum):
    TEXT = auto()
    JSON = auto()


class Direction(StrEnum):
    RESTORE = auto()
    SAVE = auto()


def daemon(
    log_format: Annotated[LogFormat, typer.Option(help="How to log, on standard error.")] = LogFormat.TEXT,
    config: ConfigFile = None,
) -> None:
    """Check and deliver digests on the configured schedule, until stopped.

    Examples:

    - `provenance daemon --log-format json`
    """
    from provenance.daemon.logs import start_logging
    from provenance.daemon.service import Daemon

    start_logging(as_json=log_format is LogFormat.JSON)
    Daemon(settings(config)).run()


def status(
    grace: Annotated[
        int, typer.Option(min=0, metavar="MINUTES", help="How late a run may be before it is overdue.")
    ] = 60,
    config: ConfigFile = None,
) -> None:
    """Show the last and next runs. Exits 1 when one is overdue, to serve as a health check.

    Examples:

    - `provenance status --grace 120`
    """
    from provenance.cli.screen import Screen
    from provenance.daemon.schedule import timetables
    from provenance.daemon.service import DIGEST, FAILURE, STARTED
    from provenance.store import runs
    from provenance.store.database import open_state

    chosen, screen = settings(config), Screen()
    with open_state(chosen) as state:
        last, marks = runs.last_run(state, scope=""), runs.load_marks(state)
    checks, digests = timetables(chosen.schedule)
    started, digest, failure = (marks.get(name) for name in (STARTED, DIGEST, FAILURE))
    late = datetime.now(UTC) - timedelta(minutes=grace)

    def shown(moment: datetime) -> str:
        return f"{moment:%Y-%m-%d %H:%M} UTC"

    def line(name: str, previous: str, due: datetime | None) -> bool:
        overdue = due is not None and due < late
        following = f"{'overdue since' if overdue else 'next'} {shown(due)}" if due else "no daemon has run here"
        screen.say(f"{name}: last {previous}; {following}", "bold red" if overdue else "")
        return overdue

    due = checks.after(last.at) if last else started.at if started else None
    unhealthy = line("Check", f"{shown(last.at)} ({last.outcome})" if last else "never", due) or due is None
    since = digest or started
    unhealthy |= line("Digest", shown(digest.at) if digest else "never", digests.after(since.at) if since else None)
    if failure:
        screen.say(f"Last failure: {shown(failure.at)}: {failure.note}", "yellow")
    raise typer.Exit(int(unhealthy))


def verify(config: ConfigFile = None) -> None:
    """Check the database, and every snapshot against its digest. Exits 1 on damage.

    Examples:

    - `provenance verify`
    """
    from provenance.cli.screen import Screen
    from provenance.store import upkeep
    from provenance.store.database import open_state
    from provenance.text import counted

    screen = Screen()
    try:
        with open_state(settings(config)) as state:
            count, faults = upkeep.verify(state)
    except StateError as error:
        screen.say(str(error), "red")
        raise typer.Exit(1) from None
    for fault in faults:
        screen.say(fault, "red")
    if faults:
        screen.say("Restore these files, or delete them and run `provenance prune`. Lost snapshots cost only diffs.")
        raise typer.Exit(1)
    screen.say(f"No damage in the database or its {counted(count, 'snapshot')}.")


def prune(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Record files or folders, if not the configured ones."),
    ] = None,
    keep_days: Annotated[int, typer.Option(min=0, max=36500, help="Keep everything from this many days.")] = 180,
    config: ConfigFile = None,
) -> None:
    """Drop old readings and snapshots. Every citation's baseline and latest reading stay.

    Examples:

    - `provenance prune --keep-days 90`
    """
    from provenance.cli.screen import Screen
    from provenance.decisions import load_decisions
    from provenance.judge.drift import baselines
    from provenance.judge.run import cited_urls
    from provenance.records.files import read_chronicle
    from provenance.store import upkeep
    from provenance.store.database import open_state
    from provenance.text import counted

    chosen, now, screen = settings(config), datetime.now(UTC), Screen()
    chronicle = read_chronicle(paths or chosen.records)
    if chronicle.problems:
        raise InputError(f"{chronicle.problems[0]}\nbaselines are known only from sound records")
    subjects = {subject.url: subject for subject in cited_urls(chronicle.cited, (), ())}
    confirmed = load_decisions(chosen.decisions, now.date()).confirmed
    with open_state(chosen, write=True) as state:
        pruned = upkeep.prune(
            state,
            subjects,
            lambda url, past: baselines(subjects[url], past.readings, confirmed.get(url)),
            now - timedelta(keep_days),
        )
    for file in pruned.damaged:
        screen.say(f"{file} is damaged and was left alone; see `provenance verify`.", "yellow")
    screen.say(f"Dropped {counted(pruned.readings, 'reading')} and freed {pruned.bytes_freed / 2**20:.1f} MB.")


def history(
    direction: Annotated[Direction, typer.Argument(help="Fetch it before a check, or push it after one.")],
    branch: Annotated[str, typer.Option(help="The branch that holds it.")] = "provenance-history",
    remote: Annotated[str, typer.Option(help="The git remote.")] = "origin",
    config: ConfigFile = None,
) -> None:
    """Keep the history database on a git branch, for CI machines on which nothing lasts.

    Examples:

    - `provenance history restore && provenance check; provenance history save`
    """
    from provenance.store.branch import restore, save
    from provenance.store.database import DATABASE_FILE, open_state
    from provenance.store.lock import exclusive

    chosen = settings(config)
    database = chosen.state_dir / DATABASE_FILE
    if chosen.database_url:
        print("The history is at `database_url`, so no branch is needed.")
    elif direction is Direction.RESTORE:
        with exclusive(chosen.state_dir, "writer"):
            found = restore(database, remote, branch)
        print(f"Restored the history from {branch}." if found else f"There is no {branch} yet; history starts here.")
    elif not database.exists():
        print("There is no history to save.")
    else:
        with open_state(chosen, write=True):  # opening it rolls back whatever a killed run left half done
            save(database, remote, branch)
        print(f"Saved the history to {branch}.")
