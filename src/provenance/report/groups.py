"""A report's citations gathered into one entry for each address that there is something to say about."""

from collections.abc import Mapping, Sequence

from provenance.model.codes import RULES_OF_EVENTS, Code, Verdict
from provenance.model.report import Choice, Report, Result, Suggestion
from provenance.report.entries import AnyEntry, Entry, EventEntry, distinct_findings
from provenance.report.offers import one_of_each
from provenance.text.urls import site, without_fragment

MANY_PAGES = 3  # of one site, for the same change on all of them to be one entry


def entries_of(report: Report, recovered: frozenset[str]) -> tuple[list[AnyEntry], list[list[Result]]]:
    """Those of addresses, most serious first, then those of events; and the citations of every other address."""
    by_address: dict[str, list[Result]] = {}
    for result in report.citations:
        by_address.setdefault(without_fragment(result.url), []).append(result)
    notable = {
        url: results
        for url, results in by_address.items()
        if not report.inconclusive and (url in recovered or any(map(_is_notable, results)))
    }
    offered: dict[str, list[Suggestion]] = {}
    for_events: list[Suggestion] = []
    for suggestion in one_of_each(each for each in report.suggestions if each.approval == "editor"):
        url = without_fragment(suggestion.urls[0]) if len(suggestion.urls) == 1 else ""
        has_its_cause_there = any(result.awaits_a_person for result in notable.get(url, ()))
        if url in notable and (suggestion.rule not in RULES_OF_EVENTS or has_its_cause_there):
            offered.setdefault(url, []).append(suggestion)
        else:
            for_events.append(suggestion)
    entries: list[AnyEntry] = [*_address_entries(report, notable, offered), *_event_entries(report, for_events)]
    return entries, [results for url, results in by_address.items() if url not in notable]


def _address_entries(
    report: Report, notable: Mapping[str, list[Result]], offered: Mapping[str, list[Suggestion]]
) -> list[Entry]:
    choices: dict[str, list[Choice]] = {}
    for choice in (choice for choice in report.choices if choice.kind != "dismiss"):
        for url in choice.urls:
            choices.setdefault(without_fragment(url), []).append(choice)
    chronicle = {(event.file, event.id) for event in report.events if event.kind == "event"}
    entries = []
    for url, results in notable.items():
        of_events = any((result.file, result.event) in chronicle for result in results)
        answers = tuple(offered.get(url, ())), tuple(choices.get(url, ()))
        entries.append(Entry(url, tuple(results), distinct_findings(results), *answers, of_events))
    return sorted(_site_wide_changes_merged(entries), key=lambda entry: entry.rank)


def _is_notable(result: Result) -> bool:
    """A wall that a person has confirmed is only counted."""
    is_unseen = result.verdict is Verdict.UNKNOWN and not result.confirmation
    return bool(result.findings) or result.verdict is Verdict.DEAD or is_unseen


def _event_entries(report: Report, suggestions: Sequence[Suggestion]) -> list[EventEntry]:
    offered: dict[tuple[str, str], list[Suggestion]] = {}
    for suggestion in suggestions:
        offered.setdefault((suggestion.file, suggestion.event), []).append(suggestion)
    reviews = {choice.event: (choice,) for choice in report.choices if choice.kind == "reviewed"}
    failing = {result.event for result in report.citations if result.fails}
    cited = {(result.file, result.event) for result in report.citations}
    entries = []
    for event in report.events:
        # That a dead primary source was not seen is said in the dossier only, since its death is listed already.
        findings = tuple(each for each in event.findings if not (each.code is Code.UNVERIFIED and event.id in failing))
        own = tuple(offered.pop((event.file, event.id), ()))
        is_unseen = event.reference == "not_looked_up" and (event.file, event.id) not in cited
        if findings or own or is_unseen:
            entries.append(EventEntry(event, findings, own, reviews.get(event.id, ())))
    return sorted(entries, key=lambda each: each.tone != "warning")


def _site_wide_changes_merged(entries: Sequence[Entry]) -> list[Entry]:
    """A new disclaimer on every page of a site is one thing to read. A page with any other finding stays apart."""
    groups: dict[object, list[Entry]] = {}
    for entry in entries:
        is_only_that = len(entry.findings) == 1 and not entry.explanation and not entry.is_touched
        change = entry.findings[0].change if is_only_that else ""
        groups.setdefault((site(entry.url), change, entry.tone) if change else entry.url, []).append(entry)
    merged = []
    for group in groups.values():
        if len(group) < MANY_PAGES:
            merged += group
            continue
        results = tuple(result for entry in group for result in entry.results)
        suggestions = tuple(suggestion for entry in group for suggestion in entry.suggestions)
        choices = tuple(choice for entry in group for choice in entry.choices)
        merged.append(Entry(group[0].url, results, group[0].findings, suggestions, choices, group[0].of_events))
    return merged
