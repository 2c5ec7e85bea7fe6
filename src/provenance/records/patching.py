"""Applying a suggestion to a file's text, and proving that nothing else changed."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from typing import Any

import jsonpatch
from jsonpointer import JsonPointerException, resolve_pointer

from provenance.model.codes import Rule
from provenance.model.report import Step, Suggestion
from provenance.records.events import read_events, text_of
from provenance.records.formats import format_of, parse
from provenance.records.interface import ReadOptions, Refused
from provenance.records.tree import Document
from provenance.textfile import Unreadable

_DATE = r"\d{4}-\d\d-\d\d"
_URL = r"https?://\S+"
_STATUS_AND_LEVEL = {
    "/verification/status": r"[a-z_]+",
    "/verification/evidence_level": r"E\d",
    "/verification/formal_assurance": r"none|artifact_available",
    "/dates/last_updated": _DATE,
    "/dates/paper_release": _DATE,
    "/editorial/last_reviewed": _DATE,
}
# A report is input like any other: these are all the places that a rule may set, and the forms of their values.
_ALLOWED: dict[Rule, dict[str, str]] = {
    Rule.ACCESSED_AT: {r"/sources/\d+/accessed_at": _DATE},
    Rule.ACCEPT_CHANGE: {r"/sources/\d+/accessed_at": _DATE},
    Rule.PUBLISHED_DATE: {r"/sources/\d+/published_date": _DATE},
    Rule.TITLE: {r"/sources/\d+/title": r".+"},
    Rule.URL: {r"/(?:sources|artifacts)/\d+/url": _URL},
    Rule.STATUS: _STATUS_AND_LEVEL,
    Rule.EVIDENCE_LEVEL: _STATUS_AND_LEVEL,
    Rule.ARTIFACT: _STATUS_AND_LEVEL,
}
HISTORY = "/verification/history/-"
_ABSENT = object()


def patched(document: Document, name: str, suggestion: Suggestion, moves: Sequence[Step]) -> Document | None:
    """The edited document, or None if the edit is there already.

    `moves` holds the new URLs that the same report offers for this event, by pointer, so that having taken one
    does not make the event's other suggestions look stale.
    """
    edits = [step for step in suggestion.patch if step.op != "test"]
    _vet(suggestion, edits)
    events = document.events
    candidates = {
        place: node.data() for place, node in enumerate(events) if text_of(node.get("id")) == suggestion.event
    }
    if not candidates:
        raise Refused(f"the file no longer holds {suggestion.event}")
    tests = [step for step in suggestion.patch if step.op == "test"]
    failed = {
        place: _failed(data, tests, () if suggestion.rule is Rule.URL else moves) for place, data in candidates.items()
    }
    place = next((place for place in candidates if not failed[place]), None)
    for data in candidates.values() if place is None else [candidates[place]]:
        if all(_in_effect(data, step) for step in edits):
            return None
    if place is None:
        raise Refused(f"{next(iter(failed.values()))} has been edited since the check; run `provenance check` again")
    text = document.text
    file_format = format_of(name, text)
    changes = [splice for step in edits for splice in file_format.edit(document, events[place], step)]
    for splice in sorted(changes, key=lambda splice: splice.start, reverse=True):
        text = text[: splice.start] + splice.text + text[splice.end :]
    expected = [node.data() for node in events]
    expected[place] = jsonpatch.apply_patch(expected[place], [asdict(step) for step in edits])
    return _verified(text, name, document, expected)


def is_applied(event: Any, suggestion: Suggestion) -> bool:
    """Whether an event's data has the suggested values, however its history note was worded."""
    return all(_in_effect(event, step) for step in suggestion.patch if step.op == "replace")


def _verified(text: str, name: str, before: Document, expected: list[Any]) -> Document:
    try:
        after = parse(text, name)
    except Unreadable:
        after = None
    if (
        after is None
        or [node.data() for node in after.events] != expected
        or len(read_events(after, "", ReadOptions(date.max))[1])
        > len(read_events(before, "", ReadOptions(date.max))[1])
    ):
        raise Refused("the edited file would not read back as intended, so it was left alone; edit it by hand")
    return after


def _vet(suggestion: Suggestion, edits: Sequence[Step]) -> None:
    allowed = _ALLOWED[suggestion.rule]
    if suggestion.approval == "routine" and suggestion.rule is not Rule.ACCESSED_AT:
        raise Refused(f"a change of {suggestion.rule} is never routine")
    if len({step.path for step in edits}) < len(edits):
        raise Refused("the patch sets one place twice")
    for step in edits:
        if (step.op, step.path) == ("add", HISTORY):
            sound = allowed is _STATUS_AND_LEVEL and _is_history_entry(step.value)
        elif (step.op, step.path) == ("add", "/artifacts/-"):
            sound = suggestion.rule is Rule.ARTIFACT and _is_artifact(step.value)
        else:
            forms = (form for path, form in allowed.items() if re.fullmatch(path, step.path))
            sound = (
                step.op == "replace" and isinstance(step.value, str) and any(re.fullmatch(f, step.value) for f in forms)
            )
        if not sound:
            raise Refused(f"a suggestion of the kind {suggestion.rule} may not {step.op} that at {step.path}")


def _is_artifact(value: Any) -> bool:
    if not isinstance(value, dict) or value.keys() != {"id", "kind", "title", "url"}:
        return False
    return all(isinstance(text, str) and text for text in value.values()) and bool(re.fullmatch(_URL, value["url"]))


def _is_history_entry(value: Any) -> bool:
    if not isinstance(value, dict) or value.keys() != {"date", "status", "evidence_level", "note"}:
        return False
    note = value["note"]
    texts = [
        value["date"],
        value["status"],
        value["evidence_level"],
        *(note.values() if isinstance(note, dict) else [0]),
    ]
    return all(isinstance(text, str) and text for text in texts) and note.keys() == {"en", "zh-CN"}


def _failed(data: Any, tests: Sequence[Step], moves: Sequence[Step]) -> str:
    """The first pointer whose value is not what the check saw."""
    met = {step.path for step in (*tests, *moves) if _at(data, step.path) == step.value}
    return next((test.path for test in tests if test.path not in met), "")


def _in_effect(data: Any, step: Step) -> bool:
    if step.op == "add":
        entries = _at(data, step.path.removesuffix("/-"))
        return isinstance(entries, list) and step.value in entries
    return bool(_at(data, step.path) == step.value)


def _at(data: Any, pointer: str) -> Any:
    try:
        return resolve_pointer(data, pointer, _ABSENT)
    except (JsonPointerException, TypeError):
        return _ABSENT
