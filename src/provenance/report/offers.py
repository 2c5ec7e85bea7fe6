"""Suggestions as an editor chooses among them: one offer for one address is one choice, wherever it is cited."""

from collections.abc import Iterable

from provenance.model.report import Report, Suggestion


def one_of_each(suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """A suggestion to stand for each choice. A new address comes before a copy, as it does in the report."""
    first: dict[str, Suggestion] = {}
    for suggestion in suggestions:
        first.setdefault(suggestion.choice, suggestion)
    return list(first.values())


def everywhere(report: Report, chosen: Iterable[Suggestion]) -> list[Suggestion]:
    """These, and those that make the same offers in other places."""
    by_id = {each.id: each for each in chosen}
    choices = {each.choice for each in by_id.values()}
    return list(({each.id: each for each in report.suggestions if each.choice in choices} | by_id).values())


def rivals(suggestions: Iterable[Suggestion]) -> list[list[Suggestion]]:
    """The offers that would replace the same address, of which only one can be taken."""
    by_address: dict[str, list[Suggestion]] = {}
    for suggestion in one_of_each(each for each in suggestions if each.replaces):
        by_address.setdefault(suggestion.replaces, []).append(suggestion)
    return [offers for offers in by_address.values() if len(offers) > 1]
