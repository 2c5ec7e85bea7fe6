"""What several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from provenance.model.settings import Config

ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="The configuration, if not config/provenance.toml."),
]
FromReport = Annotated[
    Path | None,
    typer.Option("--from", metavar="REPORT.json", help="Take the suggestions from this report, not from the history."),
]
Url = Annotated[str, typer.Argument(metavar="URL", help="A cited address.")]


def settings(path: Path | None) -> Config:
    from provenance.config import load_config

    return load_config(path)
