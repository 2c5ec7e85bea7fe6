"""Choices that a person makes by naming an address or a suggestion, whether or not a report offers them."""

import difflib
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from provenance.answers.saved_page import SavedPage, store_saved_page
from provenance.config.decisions import check_quote
from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.evidence.stored_texts import lacks_quote
from provenance.model.history import UrlHistory
from provenance.model.report import Choice, ChoiceKind, Report
from provenance.records.files import read_configured
from provenance.store.database import open_state
from provenance.store.history import load_histories
from provenance.text.urls import as_address, without_fragment


def dismissal(target: str, report: Report) -> Choice:
    findings = (finding.id for event in report.events for finding in event.findings)
    if target not in {*findings, *(suggestion.id for suggestion in report.suggestions)}:
        raise InputError(f"the check of {report.checked_at.date()} has no suggestion {target}")
    return Choice("", "dismiss", target=target)


def about_address(kind: ChoiceKind, url: str, config: Config) -> Choice:
    return Choice("", kind, urls=tuple(_cited([url], config)))


def saved_confirmation(urls: Sequence[str], path: Path, config: Config) -> tuple[Choice, SavedPage]:
    """Stores the page, and names it and its text."""
    url, *others = _cited(urls, config)
    if others:
        raise InputError("--saved goes with one URL")
    saved = store_saved_page(url, path, config, datetime.now(UTC))
    return Choice("", "confirm", urls=(url,), text_id=saved.text_id, value=saved.sha256), saved


def confirmations(urls: Sequence[str], config: Config) -> list[Choice]:
    """Each names the text that it covers, where a check of today shows that."""
    urls, now = _cited(urls, config), datetime.now(UTC)

    def text_of_today(history: UrlHistory) -> str:
        is_current = history.readings and history.streaks and history.streaks[-1].last.date() == now.date()
        return history.readings[-1].text_id if is_current else ""

    with open_state(config) as state:
        texts = {url: text_of_today(history) for url, history in load_histories(state, urls, ()).items()}
    return [Choice("", "confirm", urls=(url,), text_id=texts.get(url, "")) for url in urls]


def quotation(url: str, text: str, config: Config) -> Choice:
    (url,) = _cited([url], config)
    try:
        text = check_quote(text)
    except ValueError as error:
        raise InputError(str(error)) from None
    with open_state(config) as state:
        if missing := lacks_quote(url, text, config, state):
            nearest = f"; the nearest wording is “{missing.wording}”" if missing.wording else ""
            raise InputError(f"our copy of {url} does not have those words{nearest}")
    return Choice("", "quote", urls=(url,), value=text)


def reviews(ids: Sequence[str], config: Config) -> list[Choice]:
    chronicle = read_configured(config)
    files = {event.id: event.file for event in chronicle.events if event.kind == "event"}
    for name in (name for name in ids if name not in files):
        hints = [f"; did you mean {close}?" for close in difflib.get_close_matches(name, files, n=1, cutoff=0.8)]
        hints += [f"; it may be in {problem}" for problem in chronicle.problems]
        raise InputError(f"no record has the id {name}{''.join(hints[:1])}")
    return [Choice(name, "reviewed", name, file=files[name]) for name in dict.fromkeys(ids)]


def _cited(typed: Sequence[str], config: Config) -> list[str]:
    """A decision about a mistyped address would do nothing, and say nothing."""
    urls = [without_fragment(as_address(url.strip())) for url in typed]
    cited = {without_fragment(citation.url) for _, citation in read_configured(config).cited}
    for url in urls:
        if cited and url not in cited:
            close = difflib.get_close_matches(url, cited, n=1, cutoff=0.8)
            raise InputError(f"no record cites {url}" + (f"; did you mean {close[0]} ?" if close else ""))
    return urls
