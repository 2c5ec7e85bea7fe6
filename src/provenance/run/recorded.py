"""A check that is added to the history and leaves its reports."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from provenance.config.keys import Config
from provenance.errors import StateError
from provenance.evidence.saved_pages import take_in_saved_pages
from provenance.judge.conclusion import cited_urls, conclude
from provenance.judge.news import Noticed
from provenance.judge.pending import pending_entries, pending_urls, whole_report
from provenance.judge.succession import with_former_urls
from provenance.model.outcomes import RunContext
from provenance.model.records import Chronicle, CitedUrl, UnlinkedEntry
from provenance.model.report import Report
from provenance.report import files as report_files
from provenance.report.diffs import with_diffs
from provenance.report.formats.json import compressed
from provenance.report.merged import merged
from provenance.report.stored import stored_reports, without_page_text
from provenance.run.loop import Progress, check_urls
from provenance.store import runs
from provenance.store.database import State, open_state
from provenance.store.history import DatabaseStore
from provenance.text.words import counted

NO_HISTORY = "No earlier history was found, so pages are not compared yet."
NO_SAVED_PAGE = "The page that was saved for {} is not on this machine, so it is not the baseline here."


def check_and_record(
    chronicle: Chronicle, scope: str, config: Config, run: RunContext, progress: Progress, *, pending: bool = False
) -> Report:
    run = replace(run, archive_baselines=config.registries.archive_baselines)
    if run.thorough and config.registries.save_to_wayback:
        run = replace(run, save_after_days=config.registries.save_after_days)
    urls = cited_urls(chronicle.cited, config.exclude, config.living)
    entries: Sequence[UnlinkedEntry] = chronicle.unlinked
    with open_state(config, write=bool(chronicle.events or entries)) as state:
        notes = _notes_on_history(state, run) if state.writable else []
        if state.writable:
            notes += map(NO_SAVED_PAGE.format, take_in_saved_pages(state, run.decisions))
        store = DatabaseStore(state)
        earlier = _earlier_reports(state)
        noticed = Noticed(earlier, is_partial=bool(scope))
        run = replace(run, new_since=runs.new_since(state, run.now))
        if pending:
            urls = pending_urls(urls, earlier, store.postponed(), run.decisions)
            entries = pending_entries(entries, earlier, thorough=run.thorough)
            notes.append(_note_on_pending(urls, chronicle))
        for last in earlier:
            urls = with_former_urls(urls, last)
        whole = _to_merge_into(earlier, run) if pending else None
        earlier.clear()  # they may be large, and the check is long
        outcome = check_urls(urls, config, store, run, progress, entries)
        outcome = replace(outcome, notes=(*notes, *outcome.notes))
        report = conclude(chronicle, outcome, run, () if pending else runs.trend(state, scope), noticed)
        report = replace(report, partial=report.partial or pending)
        if not state.writable:
            return report
        report = replace(report, name=_name(report, state))
        save = partial(runs.save_run, state, runs.PENDING if whole else scope, report, outcome.updates)
        if whole is None or report.inconclusive:
            save(compressed(without_page_text(report)))
            report = with_diffs(report, state)
        else:
            # The database gets no page text, so the merged report is made twice: for it, and for its file.
            bare = merged(whole, without_page_text(report), chronicle, run)
            report = with_diffs(report, state)
            quoting = merged(_as_written(whole, state, config), report, chronicle, run)
            save(compressed(bare))
            report_files.write_json(quoting, config)
        report_files.write_reports(report, config)
    return report


def _earlier_reports(state: State) -> list[Report]:
    try:
        return stored_reports(state)
    except StateError:  # a damaged report is replaced by this run's
        return []


def _to_merge_into(earlier: Sequence[Report], run: RunContext) -> Report | None:
    """With no whole report yet, a pending check of all the records begins one. One of some paths cannot."""
    return whole_report(earlier) or (None if run.partial else Report(checked_at=run.now, outcome="passed"))


def _as_written(report: Report, state: State, config: Config) -> Report:
    """With its passages and diffs. If its file is lost, the diffs can be made again."""
    written = report_files.with_passages(report, config)
    return with_diffs(report, state) if written is report else written


def _note_on_pending(urls: Sequence[CitedUrl], chronicle: Chronicle) -> str:
    taken = sum(len(cited.cited_by) for cited in urls)
    return f"Only what is pending was checked: {taken:,} of {counted(len(chronicle.cited), 'citation')}."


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
