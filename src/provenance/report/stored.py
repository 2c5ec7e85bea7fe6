"""Reports as the history keeps them, and the digests that are made from it."""

import re
import zlib
from dataclasses import replace
from datetime import date, datetime

from provenance.config.keys import Config
from provenance.errors import InputError, StateError
from provenance.files import git
from provenance.files.atomic import sole_writer
from provenance.model.codes import Code
from provenance.model.report import Digest, Report, Result
from provenance.report.diffs import with_diffs
from provenance.report.files import report_file, with_passages
from provenance.report.formats.json import parse_report
from provenance.store import runs
from provenance.store.database import State
from provenance.text.words import counted

_FILE_NAME = re.compile(
    r"(?:drift|digest)-(?P<day>\d{4}-\d\d-\d\d)(?:-partial|-inconclusive|\.merged)?\.(?:html|md|json)"
)
_QUOTING = (Code.FIGURE_GONE, Code.QUOTE_GONE, Code.NEW_VERSION)


def stored_reports(state: State) -> list[Report]:
    """The latest conclusive check's, and then, if that was partial, the latest whole one's.

    A pending check leaves a whole report: the one before it, merged with what it found.
    """
    try:
        return [parse_report(stored, "it") for stored in runs.latest_reports(state)]
    except (InputError, zlib.error):
        raise StateError("the report in the history is damaged; `provenance check` replaces it") from None


def stored_report(state: State, *, prefer_whole: bool = False) -> Report:
    """An empty, inconclusive one where every check so far was inconclusive."""
    if reports := stored_reports(state):
        return reports[-1 if prefer_whole else 0]
    last = runs.last_run(state)
    if last is None:
        raise InputError("there has been no check yet; run `provenance check`")
    return Report(checked_at=last.at, outcome="inconclusive", inconclusive="no check so far was conclusive")


def report_of_event(event_id: str, state: State, config: Config) -> Report | None:
    """All that the latest check of an event says of it, and nothing else."""
    for stored in stored_reports(state):
        if any(event.id == event_id for event in stored.events):
            report = with_passages(stored, config)
            event = next(each for each in report.events if each.id == event_id)
            place = event.file, event.id
            citations = tuple(each for each in report.citations if (each.file, each.event) == place)
            suggestions = tuple(each for each in report.suggestions if (each.file, each.event) == place)
            return replace(report, events=(event,), citations=citations, suggestions=suggestions)
    return None


def latest_results(state: State) -> list[Result]:
    """Each citation's, from the latest check that took it."""
    results = (result for report in reversed(stored_reports(state)) for result in report.citations)
    return list({(result.event, result.kind, result.id, result.url): result for result in results}.values())


def build_digest(state: State, start: datetime, end: datetime) -> Digest:
    report = with_diffs(stored_report(state, prefer_whole=True), state)
    last = runs.last_run(state)
    if last and not last.conclusive and not report.inconclusive:
        report = replace(report, notes=(f"The check of {last.at.date()} was inconclusive.", *report.notes))
    full = runs.last_run(state, scope="", conclusive=True)
    if report.checked_at < start:
        report = replace(report, notes=("No conclusive check was made in this period.", *report.notes))
    if full and not report.partial and full.at < report.checked_at:
        later = counted(len(report.rechecked), "address was", "addresses were")
        note = f"The last full check was on {full.at.date()}. {later} checked since, by `--pending`."
        report = replace(report, notes=(note, *report.notes))
    return Digest(report, start, end, runs.recovered_since(state, start))


def prune_reports(state: State, config: Config, cutoff: date) -> int:
    """Deletes the files of reports from before `cutoff`, but for the latest check's and any that git tracks."""
    latest = {report_file(report, config, "json").stem for report in stored_reports(state)}
    tracked = git.tracked_names(config.reports_dir)
    with sole_writer(config.reports_dir):
        old = [
            path
            for path in config.reports_dir.iterdir()
            if (name := _FILE_NAME.fullmatch(path.name)) and name["day"] < str(cutoff)
            if path.stem not in latest and path.name not in tracked
        ]
        for path in old:
            path.unlink()
    return len(old)


def without_page_text(report: Report) -> Report:
    """As the database keeps it, which may be published and so holds no source's text."""
    events = (replace(e, figures=tuple(replace(each, passage="") for each in e.figures)) for e in report.events)
    choices = (replace(choice, value="") if choice.kind == "quote" else choice for choice in report.choices)
    return replace(report, citations=tuple(map(_bare, report.citations)), events=tuple(events), choices=tuple(choices))


def _bare(result: Result) -> Result:
    if not (result.findings or result.passages or result.statement):
        return result
    findings = (replace(each, actual="", diff=()) if each.code in _QUOTING else each for each in result.findings)
    statement = result.statement and replace(result.statement, then="", now="")
    return replace(result, findings=tuple(findings), passages=(), passages_sought=False, statement=statement)
