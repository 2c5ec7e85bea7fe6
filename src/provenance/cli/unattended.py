"""`daemon`, `status`, and the upkeep of the state."""

import sys
from datetime import UTC, datetime, timedelta
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from provenance.cli.options import ConfigFile, settings
from provenance.errors import InputError


class LogFormat(StrEnum):
    """How the daemon logs."""

    TEXT = auto()
    JSON = auto()


class Direction(StrEnum):
    """Which way `history` moves the state."""

    RESTORE = auto()
    SAVE = auto()


def daemon(
    log_format: Annotated[LogFormat, typer.Option(help="How to log, on standard error.")] = LogFormat.TEXT,
    config_file: ConfigFile = None,
) -> None:
    """Check and deliver digests on the configured schedule, until stopped.

    Examples:

    - `provenance daemon --log-format json`
    """
    from provenance.daemon.service import Daemon, start_logging

    start_logging(as_json=log_format is LogFormat.JSON)
    Daemon(settings(config_file)).run()


def status(
    grace: Annotated[
        int, typer.Option(min=0, metavar="MINUTES", help="How late a run may be before it is overdue.")
    ] = 60,
    config_file: ConfigFile = None,
) -> None:
    """Show the last and next runs. Exits 1 when one is overdue or none is conclusive, to serve as a health check.

    Examples:

    - `provenance status --grace 120`
    """
    from provenance.cli.screen import Screen
    from provenance.daemon import status as health

    lines = health.status(settings(config_file), datetime.now(UTC), timedelta(minutes=grace))
    screen = Screen()
    for line in lines:
        screen.say(line.text, "bold red" if line.unhealthy else "")
    raise typer.Exit(int(any(line.unhealthy for line in lines)))


def verify(config_file: ConfigFile = None) -> None:
    """Check the database, and every snapshot against its hash. Exits 1 on damage.

    Examples:

    - `provenance verify`
    """
    from provenance.cli.screen import Screen
    from provenance.evidence.verify import verify_state

    faults, remarks = verify_state(settings(config_file))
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
    config_file: ConfigFile = None,
) -> None:
    """Drop old readings, snapshots and reports. Every copy that was ever a baseline stays, and each latest one.

    Examples:

    - `provenance prune --keep-days 90`
    """
    from provenance.cli.screen import Screen
    from provenance.evidence.prune import prune_state
    from provenance.text.words import counted

    pruned, reports = prune_state(paths or (), settings(config_file), datetime.now(UTC), keep_days)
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
    force: Annotated[
        bool, typer.Option("--force", help="Restore over a history that was written to, and set that one aside.")
    ] = False,
    config_file: ConfigFile = None,
) -> None:
    """Keep the history on a git branch and the snapshots in their store, or bring both to this machine.

    A snapshot store that cannot be reached is a warning for `restore`, and exits 2 for `save`. The history still moves.

    Examples:

    - `provenance history restore && provenance check; provenance history save`
    - `provenance history restore --force`
    """
    from provenance.evidence.transfer import Transfer
    from provenance.report.escaping import one_line

    def warn(message: str) -> None:
        print(f"provenance: warning: {one_line(message)}", file=sys.stderr)

    if force and direction is Direction.SAVE:
        raise InputError(
            "--force goes with `history restore`; a save never replaces a history that it does not continue"
        )
    transfer = Transfer(settings(config_file), remote, branch, print, warn)
    if direction is Direction.RESTORE:
        transfer.restore(force=force)
    else:
        transfer.save()
