"""A stored report without the suggestions and choices that people have answered since."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from itertools import filterfalse
from pathlib import Path

from provenance.config.decisions import load_decisions
from provenance.config.keys import Config
from provenance.files.textfile import Unreadable, decode, read_bytes
from provenance.model.codes import TEXT_CODES, Code, Rule
from provenance.model.records import Decision, Decisions
from provenance.model.report import Answer, Choice, EventSummary, Report, Result
from provenance.records.formats import parse
from provenance.records.interface import ReadOptions
from provenance.records.patching import events_by_id, is_applied
from provenance.records.tree import Node
from provenance.text.urls import without_fragment

_Place = tuple[str, str, str]  # a file, an event in it, and an address that this cites


def without_answered(report: Report, config: Config) -> Report:
    decisions = load_decisions(config.decisions)
    events_in = cache(partial(events_now_in, config=config))

    def was_taken(answer: Answer) -> bool:
        # An entry with no key goes by its first address, which the answer may have changed.
        names = (answer.event, str(answer.patch[-1].value) if answer.patch else "")
        return any(is_applied(event, answer) for name in names for event in events_in(answer.file).get(name, ()))

    taken = list(filter(was_taken, report.suggestions))
    # An offer that was taken also settles the other offer for that place.
    settled = {(each.file, each.event, each.replaces or each.id) for each in taken}
    pinned = {(pin.file, pin.event, pin.urls) for pin in report.choices if pin.kind == "pin" and was_taken(pin)}

    def is_answered(answer: Answer) -> bool:
        if (answer.file, answer.event, answer.urls) in pinned:
            return True
        if isinstance(answer, Choice):
            return _is_decided(answer, decisions, report.checked_at)
        return answer.id in decisions.dismissed or (answer.file, answer.event, answer.replaces or answer.id) in settled

    def with_findings_left(event: EventSummary) -> EventSummary:
        findings = [finding for finding in event.findings if finding.id not in decisions.dismissed]
        due = [finding for finding in findings if finding.code is Code.REVIEW_DUE]
        if due and was_reviewed(events_in(event.file).get(event.id, ()), report.checked_at):
            findings = [finding for finding in findings if finding not in due]
        return replace(event, findings=tuple(findings))

    rest = replace(_without(is_answered, report), events=tuple(map(with_findings_left, report.events)))
    confirmed = {
        choice.urls[0]: decisions.confirmed[choice.urls[0]]
        for choice in report.choices
        if choice.kind == "confirm" and _is_decided(choice, decisions, report.checked_at)
    }
    accepted = {_place(suggestion) for suggestion in taken if suggestion.rule is Rule.ACCEPT_CHANGE}
    return _with_warnings_at_rest(rest, confirmed, accepted) if confirmed or accepted else rest


def _without(is_unwanted: Callable[[Answer], bool], report: Report) -> Report:
    suggestions = tuple(filterfalse(is_unwanted, report.suggestions))
    return replace(report, suggestions=suggestions, choices=tuple(filterfalse(is_unwanted, report.choices)))


def _place(answer: Answer) -> _Place:
    return answer.file, answer.event, without_fragment(answer.urls[0]) if answer.urls else ""


def _with_warnings_at_rest(report: Report, confirmed: Mapping[str, Decision], accepted: set[_Place]) -> Report:
    """What a person has confirmed or accepted since the check does not ask for them again."""
    at_rest: set[_Place] = set()

    def answered(result: Result) -> Result:
        url = without_fragment(result.url)
        place, codes = (result.file, result.event, url), set[Code]()
        # A warning stands if the check gave it in spite of this confirmation.
        if url in confirmed and confirmed[url].in_words != result.confirmation:
            result, codes = replace(result, confirmation=confirmed[url].in_words), set(Code)
        elif place in accepted:
            codes = {*TEXT_CODES, Code.NEW_VERSION}
        if not codes:
            return result
        findings = (each for each in result.findings if each.code is not Code.LONG_UNCONFIRMED)
        findings = (replace(f, acknowledged=True) if f.needs_a_person and f.code in codes else f for f in findings)
        result = replace(result, findings=tuple(findings))
        at_rest.update(() if result.awaits_a_person else [place])
        return result

    citations = tuple(map(answered, report.citations))
    warned = {without_fragment(result.url) for result in citations if result.awaits_a_person}

    def is_needless(answer: Answer) -> bool:
        place = _place(answer)
        if not isinstance(answer, Choice):
            return place in at_rest and answer.rule is Rule.ACCEPT_CHANGE
        is_for_a_warning = answer.kind in ("pin", "quote") or (answer.kind == "confirm" and place[2] not in warned)
        return place in at_rest and is_for_a_warning

    return replace(_without(is_needless, report), citations=citations)


def _is_decided(choice: Choice, decisions: Decisions, checked_at: datetime) -> bool:
    if choice.kind == "confirm":
        made = decisions.confirmed.get(choice.urls[0])
        return made is not None and made.covers(checked_at) and made.seen in ("", choice.text_id)
    in_force = {"waive": decisions.waived, "living": decisions.living}
    return choice.kind in in_force and choice.urls[0] in in_force[choice.kind]


def was_reviewed(events: Iterable[Node], since: datetime) -> bool:
    """Whether one of these records now dates its last review to that day or a later one."""
    trails = (event.trail("/editorial/last_reviewed") for event in events)
    days = (str(trail[-1].value) for trail in trails if trail)
    return any(day[:4].isdecimal() and day >= str(since.date()) for day in days)


def events_now_in(file: str, config: Config) -> dict[str, list[Node]]:
    """By id. A file that cannot be read has none; the next check, or an edit, says what is wrong with it."""
    try:
        return events_by_id(parse(decode(read_bytes(Path(file))).text, file, ReadOptions.of(config)))
    except (Unreadable, OSError, ValueError):
        return {}
