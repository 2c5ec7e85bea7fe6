"""What `dismiss`, `waive`, `confirm` and `living` do."""

import difflib
from datetime import UTC, datetime, timedelta
from pathlib import Path

from provenance.apply import load_report, named
from provenance.decisions import record_decision
from provenance.errors import InputError
from provenance.model.records import Decision
from provenance.records.files import read_chronicle
from provenance.settings import Config
from provenance.urls import as_address, without_fragment


def decision(reason: str, days: int, until: datetime | None = None) -> Decision:
    today = datetime.now(UTC).date()
    expires = until.date() if until else today + timedelta(days)
    if expires < today:
        raise InputError(f"--until {expires} is in the past")
    if not reason.strip():
        raise InputError("--reason is empty")
    return Decision(reason.strip(), today, expires)


def dismiss(suggestion_id: str, report_file: Path | None, decided: Decision, config: Config) -> None:
    named(load_report(report_file, config), [suggestion_id])
    record_decision(config.decisions, "dismiss", suggestion_id, decided)


def waive(url: str, decided: Decision, config: Config) -> None:
    record_decision(config.decisions, "waive", _cited(url, config), decided)


def confirm(url: str, decided: Decision, config: Config) -> None:
    record_decision(config.decisions, "confirm", _cited(url, config), decided)


def mark_living(url: str, decided: Decision, config: Config) -> None:
    record_decision(config.decisions, "living", _cited(url, config), decided)


def _cited(url: str, config: Config) -> str:
    """A decision about a mistyped address would do nothing, and say nothing."""
    url = without_fragment(as_address(url.strip()))
    cited = {without_fragment(citation.url) for _, citation in read_chronicle(config.records).cited}
    if cited and url not in cited:
        close = difflib.get_close_matches(url, cited, n=1, cutoff=0.8)
        raise InputError(f"no record cites {url}" + (f"; did you mean {close[0]} ?" if close else ""))
    return url
