"""A check that is added to the history and leaves its reports."""

import contextlib
from dataclasses import replace

from provenance.config.keys import Config
from provenance.errors import StateError
from provenance.judge.conclusion import cited_urls, conclude
from provenance.judge.former import with_former_urls
from provenance.model.outcomes import RunContext
from provenance.model.records import Chronicle
from provenance.model.report import Report
from provenance.report import files as report_files
from provenance.report.diffs import with_diffs
from provenance.report.formats.json import compressed
from provenance.report.page_text import without_page_text
from provenance.report.stored import stored_reports
from provenance.run.loop import Progress, check_urls
from provenance.store import runs
from provenance.store.database import State, open_state
from provenance.store.history import DatabaseStore

NO_HISTORY = "No earlier history was found, so pages are not compared yet."


def check_and_record(chronicle: Chronicle, scope: str, config: Config, run: RunContext, progress: Progress) -> Report:
    run = replace(run, archive_baselines=config.registries.archive_baselines)
    if run.thorough and config.registries.save_to_wayback:
        run = replace(run, save_after_days=config.registries.save_after_days)
    urls = cited_urls(chronicle.cited, config.exclude, config.living)
    with open_state(config, write=bool(chronicle.events)) as state:
        notes = _notes_on_history(state, run) if state.writable else []
        with contextlib.suppress(StateError):  # a damaged report is replaced by this run's
            for last in stored_reports(state):
                urls = with_former_urls(urls, last)
        found = check_urls(urls, config, DatabaseStore(state), run, progress)
        found = replace(found, notes=(*notes, *found.notes))
        report = conclude(chronicle, found, run, runs.trend(state, scope))
        if not state.writable:
            return report
        report = replace(report, name=_name(report, state))
        runs.save_run(state, scope, report, found.updates, compressed(without_page_text(report)))
        report = with_diffs(report, state)
        report_files.write_reports(report, config)
    return report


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
