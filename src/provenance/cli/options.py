"""What several commands share."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from provenance.config.keys import Config

ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="The configuration, if not config/provenance.toml."),
]
FromReport = Annotated[
    Path | None,
    typer.Option("--from", metavar="REPORT.json", help="Answer this report, and not the latest in the history."),
]
Url = Annotated[str, typer.Argument(metavar="URL", help="A cited address.")]


def settings(path: Path | None) -> Config:
    from provenance.config.loader import load_config

    return load_config(path)


@contextlib.contextmanager
def progress_bar(label: str = "Checking") -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
