"""`show`, `diff` and `export`."""

from dataclasses import replace
from datetime import datetime
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from provenance.cli.options import ConfigFile, Url, progress_bar, settings


def show(
    url: Annotated[str, typer.Argument(metavar="URL", help="A cited address, or an event's id.")],
    text: Annotated[bool, typer.Option("--text", help="Print the text of the latest snapshot instead.")] = False,
    raw: Annotated[
        bool, typer.Option("--raw", help="Write the latest snapshot's bytes to a pipe or file instead.")
    ] = False,
    at: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Print the copy of that day, or the earliest."),
    ] = None,
    config_file: ConfigFile = None,
) -> None:
    """Show a citation's verdict with its evidence, its history and its snapshots; or an event's dossier.

    Examples:

    - `provenance show https://arxiv.org/abs/2303.04910`
    - `provenance show evt-2023-baldur`
    - `provenance show https://example.org/paper.pdf --raw > paper.pdf`
    - `provenance show https://example.org/blog/result --at 2026-03-01`
    """
    from provenance.cli.show import print_account, print_dossier, print_page
    from provenance.evidence.copies import Copies
    from provenance.evidence.stored_texts import as_they_stand
    from provenance.judge.standing import with_standings
    from provenance.report.files import plain_outline
    from provenance.report.stored import report_of_event
    from provenance.store.database import open_state

    config = settings(config_file)
    with open_state(config) as state:
        if report := report_of_event(url, state, config):
            report = with_standings(replace(report, citations=tuple(as_they_stand(report.citations, config, state))))
            print_dossier(plain_outline(report, config))
            return
        copies = Copies(url, config, state)
        if text or raw or at:
            print_page(copies, copies.at(at.date() if at else None), raw=raw)
        else:
            print_account(copies)


def diff(
    url: Url,
    since: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="From the copy of that day, or the earliest."),
    ] = None,
    config_file: ConfigFile = None,
) -> None:
    """Show, word by word, what has changed since a citation's baseline.

    Examples:

    - `provenance diff https://example.org/blog/result`
    """
    from provenance.cli.show import print_change
    from provenance.evidence.copies import Copies
    from provenance.store.database import open_state

    config = settings(config_file)
    with open_state(config) as state:
        print_change(Copies(url, config, state).change(since.date() if since else None))


class ExportFormat(StrEnum):
    """What `export` writes."""

    JSON = auto()
    HTML = auto()
    WACZ = auto()


def export(
    output: Annotated[Path, typer.Option(metavar="PATH", help="The file to write, or for html the folder.")],
    events: Annotated[
        list[str] | None, typer.Argument(metavar="[EVENT_ID]...", help="The events to export, if not all.")
    ] = None,
    form: Annotated[
        ExportFormat,
        typer.Option("--format", help="Receipts as data or as web pages, or the stored copies as a web archive."),
    ] = ExportFormat.JSON,
    config_file: ConfigFile = None,
) -> None:
    """Write what was cited in a form that others can read. It uses no network.

    Examples:

    - `provenance export --format html --output site/evidence`
    - `provenance export --format json --output receipts.json`
    - `provenance export evt-2023-baldur --format wacz --output baldur.wacz`
    """
    from provenance.cli.screen import Screen
    from provenance.export import exporter

    with progress_bar("Exporting") as progress:
        exported = exporter.export(events or (), form, output, settings(config_file), progress)
    Screen().say(f"Wrote {exported.what} to {output}.")
    for note in exported.notes:
        Screen(errors=True).say(note)
