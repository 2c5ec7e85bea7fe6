"""Keeps a research chronicle's evidence honest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from provenance.errors import InputError, ProvenanceError, StateError
from provenance.version import VERSION as __version__

if TYPE_CHECKING:
    from provenance.config.keys import Config
    from provenance.model.report import Report

__all__ = ["InputError", "ProvenanceError", "StateError", "__version__", "check"]


def check(
    paths: Sequence[str | Path] = (),
    *,
    config: Config | str | Path | None = None,
    changed_since: str | None = None,
    pending: bool = False,
    thorough: bool = False,
    fail_on: Sequence[str] = (),
    now: datetime | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Checks the files or addresses in `paths`, or the configured records, and returns the report. It edits none.

    With `pending` it takes only what is new or edited since the last full check, or what that check left dead, warned
    about or not asked. `fail_on` adds to the configured codes of findings whose warnings fail the check.

    It adds to the history and writes the dated reports, unless `changed_since` names a git ref. It runs an event
    loop of its own, so from async code call it in a thread. Bad records are in the report; bad configuration raises
    `InputError`, and a state that cannot be used `StateError`.
    """
    from provenance.run.pipeline import run_check  # late, so that importing the package, and `--help`, stay quick

    return run_check(paths, config, changed_since, pending, thorough, fail_on, now, progress)
