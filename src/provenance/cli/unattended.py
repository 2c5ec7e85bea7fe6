"""`daemon`, `status`, and the upkeep of the state."""

from datetime import UTC, datetime, timedelta
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from provenance.cli.options import ConfigFile, settings


class LogFormat(StrEnum):
    """How the daemon logs."""

    TEXT = auto()
    JSON = auto()


class Direction(StrEnum):
    """Which way `history` moves the database."""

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
    """Show the last and next runs. Exits 1 when one is overdue or none is conclusive, to serve as a health check.

    Examples:

    - `provenance status --grace 120`
    """
    from provenance.cli.screen import Screen
    from provenance.daemon import status as health

    lines = health.status(settings(config), datetime.now(UTC), timedelta(minutes=grace))
    screen = Screen()
    for line in lines:
        screen.say(line.text, "bold red" if line.unhealthy else "")
    raise typer.Exit(int(any(line.unhealthy for line in lines)))


def verify(config: ConfigFile = None) -> None:
    """Check the database, and every snapshot against its hash. Exits 1 on damage.

    Examples:

    - `provenance verify`
    """
    from provenance.cli.screen import Screen
    from provenance.evidence.verify import verify_state

    faults, remarks = verify_state(settings(config))
    screen = Screen()
    for fault in faults:
        screen.say(fault, "red")
    for remark in remarks:
        screen.say(remark)
    raise typer.Exit(int(bool(faults)))


def prune(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Record files or folders, if not the configured ones."),
    ] = None,
    keep_days: Annotated[int, typer.Option(min=0, max=36500, help="Keep everything from this many days.")] = 180,
    config: ConfigFile = None,
) -> None:
    """Drop old readings, snapshots and reports. Every copy that was ever a baseline stays, and each latest one.

    Examples:

    - `provenance prune --keep-days 90`
    """
    from provenance.cli.screen import Screen
    from provenance.evidence.prune import prune_state
    from provenance.text.words import counted

    pruned, reports = prune_state(paths or (), settings(config), datetime.now(UTC), keep_days)
    screen = Screen()
    for file in pruned.damaged:
        screen.say(f"{file} is damaged and was left alone; see `provenance verify`.", "yellow")
    screen.say(f"Dropped {counted(pruned.readings, 'reading')} and freed {pruned.bytes_freed / 2**20:.1f} MB.")
    if reports:
        screen.say(f"Deleted {counted(reports, 'old report file')}.")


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
    from provenance.evidence.history_branch import restore_history, save_history

    move = restore_history if direction is Direction.RESTORE else save_history
    print(move(settings(config), remote, branch))
