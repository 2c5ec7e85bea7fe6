"""One check: read the records, observe, judge, store and report."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from provenance.config.keys import Config
from provenance.config.loader import load_config
from provenance.model.report import Report
from provenance.records.files import is_address, read_chronicle
from provenance.records.interface import ReadOptions
from provenance.records.listing import display_name
from provenance.run import background
from provenance.text.redaction import redacted


def run_check(
    paths: Sequence[str | Path],
    config: Config | str | Path | None,
    changed_since: str | None,
    thorough: bool,
    now: datetime | None,
    progress: Callable[[int, int], None],
) -> Report:
    """The work of `provenance.check`, which documents it."""
    if not isinstance(config, Config):
        config = load_config(None if config is None else Path(config))
    now = (now or datetime.now(UTC)).astimezone(UTC).replace(microsecond=0)
    named = [paths] if isinstance(paths, str | Path) else paths or config.records
    read = background.started(partial(read_chronicle, named, ReadOptions.of(config, now.date())))
    # These take about as long to import as a thousand records to read. The gate can do without the database.
    from provenance import registries
    from provenance.config.decisions import load_decisions
    from provenance.model.outcomes import RunContext

    if changed_since is None:
        from provenance.run.recorded import check_and_record
    else:
        from provenance.run.gate import check_change
    chronicle = read()
    scope = _scope(named, config)
    run = RunContext(
        now,
        registries.identify,
        load_decisions(config.decisions, now.date()),
        exclude=config.exclude,
        thorough=thorough,
        may_search=changed_since is None,
        partial=bool(scope) or changed_since is not None,
        refresh_after_days=config.refresh_after_days,
    )
    if changed_since is not None:
        return check_change(changed_since, chronicle, config, run, progress)
    return check_and_record(chronicle, scope, config, run, progress)


def _scope(named: Sequence[str | Path], config: Config) -> str:
    """Empty for the configured records, and otherwise the paths that were named."""
    names = sorted(redacted(each) if is_address(each) else display_name(Path(each)) for each in named)
    return "" if names == sorted(map(display_name, config.records)) else "\n".join(names)
