"""`check` and `report`."""

import os
import sys
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from provenance.cli.options import ConfigFile, progress_bar, settings

if TYPE_CHECKING:
    from provenance.config.keys import Config
    from provenance.model.report import Report
    from provenance.report.outline import Outline


class CheckFormat(StrEnum):
    """What `check` can print."""

    TEXT = auto()
    JSON = auto()
    MARKDOWN = auto()
    GITHUB = auto()
    JUNIT = auto()


class DigestFormat(StrEnum):
    """What `report` can print."""

    TEXT = auto()
    MARKDOWN = auto()


def check(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH|URL]...", help="Files, folders or addresses, if not the configured records."),
    ] = None,
    format: Annotated[CheckFormat, typer.Option(help="What to print.")] = CheckFormat.TEXT,
    changed_since: Annotated[
        str | None, typer.Option(metavar="REF", help="Only citations added or edited since the merge base with REF.")
    ] = None,
    pending: Annotated[
        bool,
        typer.Option("--pending", help="Only what is new or edited since the last full check, or what it left open."),
    ] = False,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Also ask the Wayback Machine, and wait for arXiv's pages.")
    ] = False,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="Also fail on this finding's warnings, such as retracted. May be repeated."),
    ] = None,
    allow_inconclusive: Annotated[
        bool, typer.Option("--allow-inconclusive", help="Exit 0 instead of 3 when the network is at fault.")
    ] = False,
    config: ConfigFile = None,
) -> None:
    """Check every citation once and write the dated reports. Never edits a record.

    A folder that holds no event record is searched for documents and bibliographies.

    Exits 1 if a primary source is dead or --fail-on applies, 2 on bad usage or records, 3 if inconclusive, 4 on an
    error of its own.

    Examples:

    - `provenance check .`
    - `provenance check data/events`
    - `provenance check refs.bib README.md https://example.org/paper`
    - `provenance check --pending`
    - `provenance check --changed-since origin/main --format github`
    """
    import provenance

    chosen = settings(config)
    with progress_bar() as progress:
        found = provenance.check(
            paths or (),
            config=chosen,
            changed_since=changed_since,
            pending=pending,
            thorough=thorough,
            fail_on=" ".join(fail_on or ()).replace(",", " ").split(),
            progress=progress,
        )
    _print(found, format, chosen)
    raise typer.Exit(0 if allow_inconclusive and found.outcome == "inconclusive" else found.exit_code)


def _print(found: "Report", format: CheckFormat, chosen: "Config") -> None:
    from provenance.cli.screen import Screen
    from provenance.report import files as report_files
    from provenance.report.formats import ci
    from provenance.report.formats.json import render_json
    from provenance.report.formats.markdown import render_markdown
    from provenance.report.formats.terminal import render_terminal

    if format is CheckFormat.JSON:
        sys.stdout.buffer.writelines(render_json(found))
    elif format is CheckFormat.JUNIT:
        sys.stdout.buffer.write(f"{ci.render_junit(found)}\n".encode())
    elif format is CheckFormat.MARKDOWN:
        print(render_markdown(report_files.outline(found, chosen)))
    elif format is CheckFormat.GITHUB:
        outline = report_files.outline(found, chosen)
        print(*ci.render_github(outline), sep="\n")
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with Path(summary).open("a", encoding="utf-8") as stream:
                stream.write(render_markdown(outline))
    else:
        screen = Screen()
        screen.show(render_terminal(report_files.outline(found, chosen), screen.width))
        if found.name and not found.inconclusive:
            screen.say(f"Report: {report_files.report_file(found, chosen, 'html')}", "dim")


def report(
    days: Annotated[
        int | None,
        typer.Option(min=1, max=36500, help="The length of the period: 7, or with --send, since the last one sent."),
    ] = None,
    format: Annotated[DigestFormat, typer.Option(help="What to print.")] = DigestFormat.TEXT,
    send: Annotated[bool, typer.Option("--send", help="Deliver it to every configured channel.")] = False,
    issue: Annotated[
        str | None,
        typer.Option(metavar="OWNER/NAME", help="With --send, keep it as an issue in this GitHub repository."),
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Write the digest of a period from the history. Only --send uses the network.

    Examples:

    - `provenance report --days 30`
    - `PROVENANCE_NOTIFY=mailtos://user:password@example.org provenance report --send`
    """
    from provenance.cli.screen import Screen
    from provenance.deliver import publish_digest
    from provenance.report.formats.markdown import render_markdown
    from provenance.report.formats.terminal import render_terminal

    def show(outline: "Outline") -> None:
        if format is DigestFormat.MARKDOWN:
            print(render_markdown(outline))
        else:
            screen = Screen()
            screen.say(outline.title, "bold")
            screen.show(render_terminal(outline, screen.width))

    publish_digest(settings(config), days, show, send=send, issue=issue or "")
