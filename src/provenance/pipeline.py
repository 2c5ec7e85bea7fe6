"""One pass: read the records, observe, judge, store and report."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from provenance import registries
from provenance.config import load_config
from provenance.decisions import load_decisions
from provenance.judge.run import cited_urls, conclude
from provenance.model.outcomes import RunContext
from provenance.model.report import Report
from provenance.observe.loop import check_urls
from provenance.records.changes import new_since
from provenance.records.files import display_name, read_chronicle
from provenance.report import files as report_files
from provenance.report.diffs import with_diffs
from provenance.report.formats.json import compressed
from provenance.settings import Config
from provenance.store import runs
from provenance.store.database import open_state

NO_HISTORY = "No earlier history was found, so pages are not compared yet."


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
    named = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)] or list(config.records)
    chronicle = read_chronicle(named)
    cited = chronicle.cited if changed_since is None else new_since(changed_since, chronicle.cited)
    recording = changed_since is None and bool(chronicle.events)
    scope = _scope(named, config)
    now = (now or datetime.now(UTC)).astimezone(UTC).replace(microsecond=0)
    saving = recording and thorough and config.registries.save_to_wayback
    run = RunContext(
        now,
        registries.identify,
        load_decisions(config.decisions, now.date()),
        thorough=thorough,
        refresh_after_days=config.refresh_after_days,
        save_after_days=config.registries.save_after_days if saving else None,
    )

    with open_state(config, write=recording) as state:
        is_first = recording and not runs.has_history(state)
        found = check_urls(cited_urls(cited, config.exclude, config.living), config, state, run, progress)
        if is_first:
            found = replace(found, notes=(NO_HISTORY, *found.notes))
        report = conclude(chronicle, found, run, runs.trend(state, scope) if recording else [])
        if recording:
            runs.save_run(state, scope, report, found.updates, compressed(report))
        report = with_diffs(report, state)
        if recording:
            report_files.write_reports(report, config)
    return report


def _scope(named: Sequence[Path], config: Config) -> str:
    """Empty for the configured records, and otherwise the paths that were named."""
    names = sorted(map(display_name, named))
    return "" if names == sorted(map(display_name, config.records)) else "\n".join(names)
