"""One pass: read the records, observe, judge, store and report."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from provenance.model.report import Report
    from provenance.settings import Config

NO_HISTORY = "No earlier history was found, so pages are not compared yet."


def check(
    paths: Sequence[str | Path] = (),
    *,
    config: Config | str | Path | None = None,
    changed_since: str | None = None,
    thorough: bool = False,
    now: datetime | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Checks the records at `paths`, or the configured ones, and returns the report. It never edits a record.

    It adds to the history and writes the dated reports, unless `changed_since` names a git ref. It runs an event
    loop of its own, so from async code call it in a thread. Bad records are in the report; bad configuration raises
    `InputError`, and a state that cannot be used `StateError`.
    """
    # Imports are late so that `--help` stays quick, and the heavy ones so that they overlap with reading the records.
    from provenance.config import load_config
    from provenance.records.ahead import start_reading
    from provenance.settings import Config

    if not isinstance(config, Config):
        config = load_config(None if config is None else Path(config))
    named = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)] or list(config.records)
    finish_reading = start_reading(named)

    from provenance import git
    from provenance.decisions import load_decisions
    from provenance.judge.citations import RunContext
    from provenance.judge.run import cited_urls, conclude
    from provenance.observe.loop import survey
    from provenance.records.files import display_name
    from provenance.report import files as report_files
    from provenance.report.formats.json import compressed
    from provenance.store import runs
    from provenance.store.database import open_state

    chronicle = finish_reading()
    now = (now or datetime.now(UTC)).astimezone(UTC).replace(microsecond=0)
    run_context = RunContext(now, config.refresh_after_days, load_decisions(config.decisions, now.date()))
    names = sorted(map(display_name, named))
    scope = "" if names == sorted(map(display_name, config.records)) else "\n".join(names)
    cited = chronicle.cited if changed_since is None else git.new_since(changed_since, chronicle.cited)
    subjects = cited_urls(cited, config.exclude, config.living)
    recording = changed_since is None and bool(chronicle.events)

    with open_state(config, write=recording) as state:
        notes = [NO_HISTORY] if recording and not runs.has_history(state) else []
        seen = survey(subjects, config, state, run_context, thorough, progress)
        trend = runs.trend(state, scope) if recording else []
        report = conclude(chronicle, seen.judged, run_context, seen.inconclusive_reason, notes + seen.notes, trend)
        if recording:
            runs.save_run(state, scope, report, seen.updates, compressed(report))
        report = report_files.with_diffs(report, state)
        if recording:
            report_files.write_reports(report, config)
    return report
