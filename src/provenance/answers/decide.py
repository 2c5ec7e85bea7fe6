"""What `dismiss`, `waive`, `confirm` and `living` do."""

import difflib
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from provenance.answers.edits import named
from provenance.answers.saved_page import store_saved_page
from provenance.config.decisions import record_decision
from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.model.records import Decision
from provenance.model.report import Report
from provenance.records.files import read_configured
from provenance.report.offers import everywhere
from provenance.store.database import open_state
from provenance.store.history import load_histories
from provenance.text.urls import as_address, without_fragment


def decision(reason: str, days: int, until: datetime | None = None) -> Decision:
    today = datetime.now(UTC).date()
    expires = until.date() if until else today + timedelta(days)
    if expires < today:
        raise InputError(f"--until {expires} is in the past")
    if not reason.strip():
        raise InputError("--reason is empty")
    return Decision(reason.strip(), today, expires)


def dismiss(suggestion_id: str, report: Report, decided: Decision, config: Config) -> None:
    is_finding = any(finding.id == suggestion_id for event in report.events for finding in event.findings)
    ids = [suggestion_id] if is_finding else [each.id for each in everywhere(report, named(report, [suggestion_id]))]
    for name in ids:
        record_decision(config.decisions, "dismiss", name, decided)


def waive(url: str, decided: Decision, config: Config) -> None:
    record_decision(config.decisions, "waive", _cited(url, config), decided)


def confirm(urls: Sequence[str], saved: Path | None, decided: Decision, config: Config) -> None:
    """Each confirmation names the text that it covers, where a check of today or the saved page shows that."""
    urls = [_cited(url, config) for url in urls]
    if saved and len(urls) > 1:
        raise InputError("--saved goes with one URL")
    if saved:
        seen = {urls[0]: store_saved_page(urls[0], saved, config, datetime.now(UTC)).text_id}
    else:
        with open_state(config) as state:
            histories = load_histories(state, urls, ())
        checked_today = {
            url: h for url, h in histories.items() if h.streaks and h.streaks[-1].last.date() == decided.decided
        }
        seen = {url: history.readings[-1].text_id for url, history in checked_today.items() if history.readings}
    for url in urls:
        record_decision(config.decisions, "confirm", url, replace(decided, seen=seen.get(url, "")))


def mark_living(url: str, decided: Decision, config: Config) -> None:
    record_decision(config.decisions, "living", _cited(url, config), decided)


def _cited(url: str, config: Config) -> str:
    """A decision about a mistyped address would do nothing, and say nothing."""
    url = without_fragment(as_address(url.strip()))
    cited = {without_fragment(citation.url) for _, citation in read_configured(config).cited}
    if cited and url not in cited:
        close = difflib.get_close_matches(url, cited, n=1, cutoff=0.8)
        raise InputError(f"no record cites {url}" + (f"; did you mean {close[0]} ?" if close else ""))
    return url
