"""One check: read the records, observe, judge, store and report."""

import threading
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from provenance import registries
from provenance.config.decisions import load_decisions
from provenance.config.keys import Config, finding_code
from provenance.config.loader import load_config
from provenance.errors import InputError
from provenance.model.outcomes import RunContext
from provenance.model.report import Report
from provenance.records.files import default_paths, is_address, read_configured
from provenance.records.listing import display_name
from provenance.text.redaction import redacted

# Two threads that enter one package by different modules can each be given a half-imported one.
_IMPORTING = threading.Lock()


def run_check(
    paths: Sequence[str | Path],
    config: Config | str | Path | None,
    changed_since: str | None,
    pending: bool,
    thorough: bool,
    fail_on: Sequence[str],
    now: datetime | None,
    progress: Callable[[int, int], None],
) -> Report:
    """The work of `provenance.check`, which documents it."""
    if pending and changed_since is not None:
        raise InputError("give either --pending or --changed-since: one goes by the last full check, the other by git")
    if not isinstance(config, Config):
        config = load_config(None if config is None else Path(config))
    try:
        failing = frozenset((*config.fail_on, *map(finding_code, [fail_on] if isinstance(fail_on, str) else fail_on)))
    except ValueError as error:
        raise InputError(f"--fail-on: {error}") from None
    now = (now or datetime.now(UTC)).astimezone(UTC).replace(microsecond=0)
    named = [paths] if isinstance(paths, str | Path) else paths or default_paths(config)
    chronicle = read_configured(config, named, now.date())
    scope = _scope(named, config)
    run = RunContext(
        now,
        lru_cache(maxsize=4096)(registries.identify),  # several rules ask, and each may be run again
        load_decisions(config.decisions, now.date()),
        exclude=config.exclude,
        thorough=thorough,
        fail_on=failing,
        may_search=changed_since is None,
        partial=bool(scope) or changed_since is not None,
        refresh_after_days=config.refresh_after_days,
    )
    # Imported late, since the gate can do without the database, which is slow to import.
    if changed_since is not None:
        with _IMPORTING:
            from provenance.run.gate import check_change
        return check_change(changed_since, chronicle, config, run, progress)
    with _IMPORTING:
        from provenance.run.recorded import check_and_record
    return check_and_record(chronicle, scope, config, run, progress, pending=pending)


def _scope(named: Sequence[str | Path], config: Config) -> str:
    """Empty for the configured records, and otherwise the paths that were named."""
    names = sorted(redacted(path) if is_address(path) else display_name(Path(path)) for path in named)
    return "" if names == sorted(map(display_name, default_paths(config))) else "\n".join(names)
