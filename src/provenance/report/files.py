"""Between the store and the renderers: diffs from snapshots, digests from history, and the files in reports/."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import cache
from itertools import islice
from pathlib import Path

from provenance import git
from provenance.errors import InputError, StateError
from provenance.model.codes import Code
from provenance.model.report import Digest, Finding, Report, Words
from provenance.report.formats.html import render_html
from provenance.report.formats.json import parse_report, render_json
from provenance.report.formats.markdown import render_markdown
from provenance.report.outline import Outline, ReportOptions, outline_of
from provenance.settings import Config
from provenance.store import runs, snapshots
from provenance.store.database import State
from provenance.textfile import write_atomically

SHOWN_PASSAGES = 3
NO_CHECK = "there has been no conclusive check yet; run `provenance check`"
Passages = tuple[tuple[Words, ...], ...]


def changed_passages(state: State, before: str, after: str, *, whole: bool = False) -> Passages | None:
    """The change between two snapshots, or None if one of them is missing."""
    from provenance.pages.diff import MAX_WORDS, passages
    from provenance.pages.extract import prose_sentences

    responses = [response for digest in (before, after) if (response := snapshots.load(state, digest))]
    if len(responses) < 2:
        return None
    old, new = (prose_sentences(response.body, response.headers.get("content-type", "")) for response in responses)
    if whole:
        return tuple(passages(old, new, context=12, longest=MAX_WORDS))
    return tuple(passage[:15] for passage in islice(passages(old, new, context=7, longest=30), SHOWN_PASSAGES))


def with_diffs(report: Report, state: State) -> Report:
    """Diffs are other people's text, so they come from the snapshots each time and never enter the database."""

    @cache
    def shown(finding: Finding) -> Finding:
        if finding.code not in (Code.CONTENT_CHANGED, Code.CONTENT_REPLACED) or not finding.actual:
            return finding
        diff = changed_passages(state, finding.recorded, finding.actual)
        if diff is None:
            return replace(finding, message=f"{finding.message} No snapshot is at hand to show how.")
        return replace(finding, diff=diff)

    citations = (replace(r, findings=tuple(map(shown, r.findings))) if r.findings else r for r in report.citations)
    return replace(report, citations=tuple(citations))


def stored_report(state: State, *, prefer_whole: bool = False) -> Report:
    if (stored := runs.latest_report(state, prefer_whole=prefer_whole)) is None:
        raise InputError(NO_CHECK)
    return parse_report(stored, "the history")


def build_digest(state: State, start: datetime, end: datetime) -> Digest:
    report = with_diffs(stored_report(state, prefer_whole=True), state)
    last = runs.last_run(state)
    if last and not last.conclusive:
        report = replace(report, notes=(f"The check of {last.at.date()} was inconclusive.", *report.notes))
    if report.checked_at < start:
        report = replace(report, notes=("No conclusive check was made in this period.", *report.notes))
    return Digest(report, start, end, runs.recovered_since(state, start))


def report_file(subject: Report | Digest, config: Config, suffix: str) -> Path:
    stem = f"digest-{subject.end.date()}" if isinstance(subject, Digest) else f"drift-{subject.checked_at.date()}"
    return config.reports_dir / f"{stem}.{suffix}"


def outline(subject: Report | Digest, config: Config) -> Outline:
    report = subject.report if isinstance(subject, Digest) else subject
    json_file = report_file(report, config, "json").as_posix()
    return outline_of(subject, ReportOptions(config.language, git.browse_url(config.repository_url), json_file))


def write_reports(subject: Report | Digest, config: Config) -> None:
    laid_out = outline(subject, config)
    _write(report_file(subject, config, "md"), [render_markdown(laid_out).encode()])
    _write(report_file(subject, config, "html"), (part.encode() for part in render_html(laid_out)))
    if isinstance(subject, Report):
        _write(report_file(subject, config, "json"), render_json(subject))


def _write(path: Path, parts: Iterable[bytes]) -> None:
    try:
        write_atomically(path, parts)
    except OSError as error:
        raise StateError(f"cannot write {path}: {error.strerror}") from None
