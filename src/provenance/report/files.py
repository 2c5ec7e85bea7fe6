"""A report laid out for this project, and its files in reports/."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from provenance.config.keys import Config
from provenance.config.loader import DEFAULT_PATH
from provenance.errors import InputError, StateError
from provenance.files import git
from provenance.files.atomic import sole_writer, write_atomically
from provenance.model.report import Digest, Report
from provenance.report.applied import without_answered
from provenance.report.commands import Commands
from provenance.report.formats.html import render_html
from provenance.report.formats.json import parse_report, render_json
from provenance.report.formats.markdown import render_markdown
from provenance.report.outline import Outline, ReportOptions, outline_of


def report_file(subject: Report | Digest, config: Config, suffix: str) -> Path:
    if isinstance(subject, Digest):
        return config.reports_dir / f"digest-{subject.end.date()}.{suffix}"
    return config.reports_dir / f"{subject.name or f'drift-{subject.checked_at.date()}'}.{suffix}"


def with_passages(report: Report, config: Config) -> Report:
    """What a report quotes of its sources is in the check's JSON file, for as long as that is kept."""
    path = report_file(report, config, "json")
    try:
        written = parse_report(path.read_text(encoding="utf-8"), str(path))
    except (OSError, UnicodeError, InputError):
        return report
    return replace(written, notes=report.notes) if written.checked_at == report.checked_at else report


def outline(subject: Report | Digest, config: Config) -> Outline:
    if isinstance(subject, Digest):
        subject = replace(subject, report=without_answered(with_passages(subject.report, config), config))
    report = subject.report if isinstance(subject, Digest) else subject
    is_kept = isinstance(subject, Digest) or bool(report.name)
    commands = Commands(_config_file(config), report_file(report, config, "json").as_posix(), knows_ids=is_kept)
    return outline_of(subject, ReportOptions(config.language, git.browse_url(config.repository_url), commands))


def plain_outline(report: Report, config: Config) -> Outline:
    """With no links to the repository, and commands that rely on the history."""
    return outline_of(report, ReportOptions(config.language, commands=Commands(_config_file(config))))


def _config_file(config: Config) -> str:
    return config.path.as_posix() if config.path and config.path != DEFAULT_PATH else ""


def write_reports(subject: Report | Digest, config: Config) -> Outline:
    laid_out = outline(subject, config)
    contents: dict[str, Iterable[bytes]] = {
        "md": [render_markdown(laid_out).encode()],
        "html": (part.encode() for part in render_html(laid_out)),
    }
    if isinstance(subject, Report):
        contents["json"] = render_json(subject)
    _write(subject, config, contents)
    return laid_out


def write_json(report: Report, config: Config) -> None:
    _write(report, config, {"json": render_json(report)})


def _write(subject: Report | Digest, config: Config, contents: Mapping[str, Iterable[bytes]]) -> None:
    try:
        with sole_writer(config.reports_dir):
            for suffix, content in contents.items():
                write_atomically(report_file(subject, config, suffix), content)
    except OSError as error:
        raise StateError(f"cannot write the report in {config.reports_dir}: {error.strerror}") from None
