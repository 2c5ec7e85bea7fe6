"""Reports and digests from the history, and the files in reports/."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

from provenance import git
from provenance.errors import InputError, StateError
from provenance.model.report import Digest, Report, Result
from provenance.report.applied import without_applied
from provenance.report.diffs import with_diffs
from provenance.report.dossiers import Dossier, dossiers_of
from provenance.report.formats.html import render_html
from provenance.report.formats.json import parse_report, render_json
from provenance.report.formats.markdown import render_markdown
from provenance.report.outline import Outline, ReportOptions, outline_of
from provenance.settings import Config
from provenance.store import runs
from provenance.store.database import State
from provenance.writing import sole_writer, write_atomically

_FILE_NAME = re.compile(r"(?:drift|digest)-(?P<day>\d{4}-\d\d-\d\d)(?:-partial|-inconclusive)?\.(?:html|md|json)")


def stored_reports(state: State) -> list[Report]:
    """The latest conclusive check's, and then, if that was partial, the latest whole one's."""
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


def with_passages(report: Report, config: Config) -> Report:
    """The figures' passages are in the check's JSON file, for as long as that is kept."""
    path = report_file(report, config, "json")
    try:
        written = parse_report(path.read_text(encoding="utf-8"), str(path))
    except (OSError, UnicodeError, InputError):
        return report
    return replace(report, events=written.events) if written.checked_at == report.checked_at else report


def stored_dossier(event_id: str, state: State, config: Config) -> Dossier | None:
    for report in stored_reports(state):
        if any(event.id == event_id for event in report.events):
            return next(each for each in dossiers_of(with_passages(report, config)) if each.event.id == event_id)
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
    if report.checked_at < start:
        report = replace(report, notes=("No conclusive check was made in this period.", *report.notes))
    return Digest(report, start, end, runs.recovered_since(state, start))


def report_file(subject: Report | Digest, config: Config, suffix: str) -> Path:
    if isinstance(subject, Digest):
        return config.reports_dir / f"digest-{subject.end.date()}.{suffix}"
    return config.reports_dir / f"{subject.name or f'drift-{subject.checked_at.date()}'}.{suffix}"


def outline(subject: Report | Digest, config: Config) -> Outline:
    if isinstance(subject, Digest):
        subject = replace(subject, report=without_applied(with_passages(subject.report, config), config))
    report = subject.report if isinstance(subject, Digest) else subject
    json_file = report_file(report, config, "json").as_posix()
    return outline_of(subject, ReportOptions(config.language, git.browse_url(config.repository_url), json_file))


def write_reports(subject: Report | Digest, config: Config) -> Outline:
    laid_out = outline(subject, config)
    contents: dict[str, Iterable[bytes]] = {
        "md": [render_markdown(laid_out).encode()],
        "html": (part.encode() for part in render_html(laid_out)),
    }
    if isinstance(subject, Report):
        contents["json"] = render_json(subject)
    try:
        with sole_writer(config.reports_dir):
            for suffix, content in contents.items():
                write_atomically(report_file(subject, config, suffix), content)
    except OSError as error:
        raise StateError(f"cannot write the report in {config.reports_dir}: {error.strerror}") from None
    return laid_out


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
