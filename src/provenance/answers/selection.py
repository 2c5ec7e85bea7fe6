"""From a report and some ids to the answers that a person means."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from provenance.config.decisions import load_decisions
from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.evidence.stored_texts import as_they_stand
from provenance.files.textfile import Unreadable, decode, read_bytes
from provenance.judge.choices import quote_id
from provenance.model.report import Answer, Report, Suggestion
from provenance.report.diffs import with_diffs
from provenance.report.files import with_passages
from provenance.report.formats.json import parse_report
from provenance.report.stored import stored_report
from provenance.store.database import State, open_state
from provenance.text.urls import without_fragment

MAX_REPORT_BYTES = 512 * 2**20


def load_report(source: Path | None, config: Config, *, diffs: bool = False, prefer_whole: bool = False) -> Report:
    """The report in a file, or else the latest check's."""
    if source is None:
        with open_state(config) as state:
            report = with_passages(stored_report(state, prefer_whole=prefer_whole), config)
            report = _with_words_to_quote(report, config, state)
            return with_diffs(report, state) if diffs else report
    try:
        return parse_report(decode(read_bytes(source, MAX_REPORT_BYTES)).text, str(source))
    except Unreadable as error:
        raise InputError(f"{source}:{error.line}: {error.message}") from None


def _with_words_to_quote(report: Report, config: Config, state: State) -> Report:
    """The history has no page text, so a fresh clone finds them in the snapshots. The id proves them the same."""
    wordless = {choice.urls[0] for choice in report.choices if choice.kind == "quote" and not choice.value}
    if not wordless:
        return report
    citing = (each for each in report.citations if without_fragment(each.url) in wordless)
    results = as_they_stand(citing, config, state)
    words = {quote_id(without_fragment(each.url), passage): passage for each in results for passage in each.passages}
    choices = (replace(each, value=words[each.id]) if each.id in words else each for each in report.choices)
    return replace(report, choices=tuple(choices))


def named(report: Report, ids: Sequence[str]) -> list[Answer]:
    by_id = {answer.id: answer for answer in report.answers}
    if missing := [name for name in ids if name not in by_id]:
        raise InputError(f"the check of {report.checked_at.date()} has no suggestion or choice {', '.join(missing)}")
    return [by_id[name] for name in dict.fromkeys(ids)]


def routine_dates(report: Report, config: Config) -> list[Suggestion]:
    """Those that nobody has dismissed since the check."""
    dismissed = load_decisions(config.decisions).dismissed
    return [each for each in report.suggestions if each.approval == "routine" and each.id not in dismissed]
