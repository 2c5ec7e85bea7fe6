"""`export`."""

from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from provenance.cli.options import ConfigFile, progress_bar, settings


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
    config: ConfigFile = None,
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
        exported = exporter.export(events or (), form, output, settings(config), progress)
    Screen().say(f"Wrote {exported.what} to {output}.")
    for note in exported.notes:
        Screen(errors=True).say(note)
