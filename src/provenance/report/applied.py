"""A stored report without the suggestions and choices that people have answered since."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path

from provenance.config.decisions import load_decisions
from provenance.config.keys import Config
from provenance.files.textfile import Unreadable, decode, read_bytes
from provenance.model.codes import Code
from provenance.model.records import Decisions
from provenance.model.report import Answer, Choice, EventSummary, Finding, Report
from provenance.records.formats import parse
from provenance.records.interface import ReadOptions
from provenance.records.patching import events_by_id, is_applied
from provenance.records.tree import Node


def without_answered(report: Report, config: Config) -> Report:
    decisions = load_decisions(config.decisions, datetime.now(UTC).date())
    dismissed = decisions.dismissed
    events_in = cache(partial(_events_in, ReadOptions.of(config)))

    def was_taken(suggestion: Answer) -> bool:
        # An entry with no key goes by its first address, which the suggestion may have changed.
        names = (suggestion.event, str(suggestion.patch[-1].value) if suggestion.patch else "")
        return any(
            is_applied(event, suggestion) for name in names for event in events_in(suggestion.file).get(name, ())
        )

    # An offer that was taken also settles the other offer for that place.
    settled = {(each.file, each.event, each.replaces or each.id) for each in filter(was_taken, report.suggestions)}
    waiting = (each for each in report.suggestions if (each.file, each.event, each.replaces or each.id) not in settled)
    pinned = {(c.file, c.event, c.urls) for c in report.choices if c.kind == "pin" and was_taken(c)}
    waiting = (
        each for each in waiting if (each.file, each.event, each.urls) not in pinned and each.id not in dismissed
    )
    choices = (each for each in report.choices if (each.file, each.event, each.urls) not in pinned)
    choices = (each for each in choices if not _is_decided(each, decisions, report.checked_at))

    def is_answered(finding: Finding, event: EventSummary) -> bool:
        if finding.code is Code.REVIEW_DUE and finding.id not in dismissed:
            return any(_was_reviewed(each, report.checked_at) for each in events_in(event.file).get(event.id, ()))
        return finding.id in dismissed

    events = (replace(e, findings=tuple(f for f in e.findings if not is_answered(f, e))) for e in report.events)
    return replace(report, suggestions=tuple(waiting), choices=tuple(choices), events=tuple(events))


def _is_decided(choice: Choice, decisions: Decisions, checked_at: datetime) -> bool:
    if choice.kind == "confirm":
        made = decisions.confirmed.get(choice.urls[0])
        return made is not None and made.covers(checked_at) and made.seen in ("", choice.text_id)
    in_force = {"waive": decisions.waived, "living": decisions.living}
    return choice.kind in in_force and choice.urls[0] in in_force[choice.kind]


def _was_reviewed(event: Node, checked_at: datetime) -> bool:
    trail = event.trail("/editorial/last_reviewed")
    return trail is not None and str(trail[-1].value) >= str(checked_at.date())


def _events_in(options: ReadOptions, file: str) -> dict[str, list[Node]]:
    """A file that cannot be read now keeps its suggestions; the next check says what is wrong with it."""
    try:
        return events_by_id(parse(decode(read_bytes(Path(file))).text, file, options))
    except (Unreadable, OSError):
        return {}
