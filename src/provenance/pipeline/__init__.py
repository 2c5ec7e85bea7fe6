"""One check: read the records, observe, judge, store and report."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from provenance import registries
from provenance.config import load_config
from provenance.decisions import load_decisions
from provenance.model.outcomes import RunContext
from provenance.model.report import Report
from provenance.observe.loop import Progress
from provenance.pipeline.gate import check_change
from provenance.records.changes import Change
from provenance.records.files import is_address, read_chronicle
from provenance.records.interface import ReadOptions
from provenance.records.listing import display_name
from provenance.redaction import redacted
from provenance.settings import Config


def run_check(
    paths: Sequence[str | Path],
    config: Config | str | Path | None,
    changed_since: str | None,
    thorough: bool,
    now: datetime | None,
    progress: Progress,
) -> Report:
    """The work of `provenance.check`, which documents it."""
    if not isinstance(config, Config):
        config = load_config(None if config is None else Path(config))
    now = (now or datetime.now(UTC)).astimezone(UTC).replace(microsecond=0)
    named = [paths] if isinstance(paths, str | Path) else paths or config.records
    chronicle = read_chronicle(named, ReadOptions.of(config, now.date()))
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
        return check_change(Change(changed_since), chronicle, config, run, progress)
    from provenance.pipeline.recorded import check_and_record  # late, since the gate can do without a database

    return check_and_record(chronicle, scope, config, run, progress)


def _scope(named: Sequence[str | Path], config: Config) -> str:
    """Empty for the configured records, and otherwise the paths that were named."""
    names = sorted(redacted(each) if is_address(each) else display_name(Path(each)) for each in named)
    return "" if names == sorted(map(display_name, config.records)) else "\n".join(names)
