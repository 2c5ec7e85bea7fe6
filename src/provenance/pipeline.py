"""One check: read the records, observe, judge, store and report."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from provenance import registries
from provenance.config import DEFAULT_PATH, load_config
from provenance.decisions import load_decisions
from provenance.errors import StateError
from provenance.judge.former import with_former_urls
from provenance.judge.run import cited_urls, conclude
from provenance.model.outcomes import RunContext
from provenance.model.records import Chronicle, Decision, Problem
from provenance.model.report import Report
from provenance.observe.loop import check_urls
from provenance.records.changes import Change
from provenance.records.files import is_address, read_chronicle
from provenance.records.interface import ReadOptions
from provenance.records.listing import display_name
from provenance.redaction import redacted
from provenance.report import files as report_files
from provenance.report.diffs import with_diffs
from provenance.report.dossiers import without_passages
from provenance.report.formats.json import compressed
from provenance.settings import Config
from provenance.store import runs
from provenance.store.database import State, open_state
from provenance.urls import without_fragment

Progress = Callable[[int, int], None]
NO_HISTORY = "No earlier history was found, so pages are not compared yet."
GATE_CHANGED = "This change edits a file that decides what is checked and what may fail. Read it before merging."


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
        return _check_change(Change(changed_since), chronicle, config, run, progress)
    return _check_and_record(chronicle, scope, config, run, progress)


def _check_and_record(chronicle: Chronicle, scope: str, config: Config, run: RunContext, progress: Progress) -> Report:
    run = replace(run, archive_baselines=config.registries.archive_baselines)
    if run.thorough and config.registries.save_to_wayback:
        run = replace(run, save_after_days=config.registries.save_after_days)
    urls = cited_urls(chronicle.cited, config.exclude, config.living)
    with open_state(config, write=bool(chronicle.events)) as state:
        notes = _notes_on_history(state, run) if state.writable else []
        with contextlib.suppress(StateError):  # a damaged report is replaced by this run's
            for last in report_files.stored_reports(state):
                urls = with_former_urls(urls, last)
        found = check_urls(urls, config, state, run, progress)
        found = replace(found, notes=(*notes, *found.notes))
        report = conclude(chronicle, found, run, runs.trend(state, scope))
        if not state.writable:
            return report
        report = replace(report, name=_name(report, state))
        runs.save_run(state, scope, report, found.updates, compressed(without_passages(report)))
        report = with_diffs(report, state)
        report_files.write_reports(report, config)
    return report


def _check_change(change: Change, chronicle: Chronicle, config: Config, run: RunContext, progress: Progress) -> Report:
    """It writes nothing, since the change may be a stranger's and may have rewritten the configuration."""
    touched = change.citations(chronicle.cited, ReadOptions.of(config, run.today))
    # Rewording a citation does not make its old death this change's fault.
    added = {without_fragment(citation.url) for _, citation in touched.added}
    excuse = Decision("It was cited before this change", run.today, run.today)
    excused = {without_fragment(citation.url): excuse for _, citation in touched.edited}
    waived = dict.fromkeys(excused.keys() - added, excuse) | dict(run.decisions.waived)
    run = replace(run, decisions=replace(run.decisions, waived=waived))

    urls = cited_urls([*touched.added, *touched.edited], config.exclude, config.living)
    with open_state(config, migrate=False) as state:
        report = with_diffs(conclude(chronicle, check_urls(urls, config, state, run, progress), run, ()), state)
    rules = dict.fromkeys((config.path or DEFAULT_PATH, config.decisions, Config().decisions))
    cautions = tuple(Problem(display_name(path), 1, GATE_CHANGED) for path in rules if change.touches(path))
    return replace(report, cautions=cautions)


def _scope(named: Sequence[str | Path], config: Config) -> str:
    """Empty for the configured records, and otherwise the paths that were named."""
    names = sorted(redacted(each) if is_address(each) else display_name(Path(each)) for each in named)
    return "" if names == sorted(map(display_name, config.records)) else "\n".join(names)


def _notes_on_history(state: State, run: RunContext) -> list[str]:
    last = runs.last_run(state, conclusive=True)
    if last is None:
        return [NO_HISTORY]
    if last.at.date() > run.today:
        return [f"The last check is dated {last.at.date()}, so this machine's clock is wrong, or was then."]
    return []


def _name(report: Report, state: State) -> str:
    """A partial or inconclusive check does not replace a better report of the same day."""
    day = report.checked_at.date()
    better = runs.last_run(state, scope=None if report.inconclusive else "", conclusive=True)
    if (report.inconclusive or report.partial) and better and better.at.date() == day:
        return f"drift-{day}-{'inconclusive' if report.inconclusive else 'partial'}"
    return f"drift-{day}"
