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
    config_file: ConfigFile = None,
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

    config = settings(config_file)
    with progress_bar() as progress:
        report = provenance.check(
            paths or (),
            config=config,
            changed_since=changed_since,
            pending=pending,
            thorough=thorough,
            fail_on=" ".join(fail_on or ()).replace(",", " ").split(),
            progress=progress,
        )
    _print(report, format, config)
    raise typer.Exit(0 if allow_inconclusive and report.outcome == "inconclusive" else report.exit_code)


def _print(report: "Report", format: CheckFormat, config: "Config") -> None:
    from provenance.report.files import outline, report_file
    from provenance.report.formats.ci import render_github, render_junit
    from provenance.report.formats.json import render_json
    from provenance.report.formats.markdown import render_markdown

    if format is CheckFormat.JSON:
        sys.stdout.buffer.writelines(render_json(report))
    elif format is CheckFormat.JUNIT:
        sys.stdout.buffer.write(f"{render_junit(report)}\n".encode())
    elif format is CheckFormat.MARKDOWN:
        print(render_markdown(outline(report, config)))
    elif format is CheckFormat.GITHUB:
        laid_out = outline(report, config)
        print(*render_github(laid_out), sep="\n")
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with Path(summary).open("a", encoding="utf-8") as stream:
                stream.write(render_markdown(laid_out))
    else:
        from provenance.cli.screen import Screen

        screen = Screen()
        screen.show_outline(outline(report, config))
        if report.name and not report.inconclusive:
            screen.say(f"Report: {report_file(report, config, 'html')}", "dim")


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
    config_file: ConfigFile = None,
) -> None:
    """Write the digest of a period from the history. Only --send uses the network.

    Examples:

    - `provenance report --days 30`
    - `PROVENANCE_NOTIFY=mailtos://user:password@example.org provenance report --send`
    """
    from provenance.cli.screen import Screen
    from provenance.deliver import publish_digest
    from provenance.report.formats.markdown import render_markdown

    def show(outline: "Outline") -> None:
        if format is DigestFormat.MARKDOWN:
            print(render_markdown(outline))
        else:
            screen = Screen()
            screen.say(outline.title, "bold")
            screen.show_outline(outline)

    publish_digest(settings(config_file), days, show, send=send, issue=issue or "")
