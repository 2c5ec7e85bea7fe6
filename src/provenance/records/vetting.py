"""Which edits a suggestion may make at all."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

from provenance.model.codes import Rule
from provenance.model.report import Step, Suggestion
from provenance.records.interface import Refused, adds_field
from provenance.text.urls import ADDABLE_DOI
from provenance.text.words import plain_line

_INDEX = "(?:0|[1-9][0-9]*)"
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
    Rule.ACCESSED_AT: {rf"/sources/{_INDEX}/accessed_at": _DATE},
    Rule.ACCEPT_CHANGE: {rf"/sources/{_INDEX}/accessed_at": _DATE},
    Rule.PUBLISHED_DATE: {rf"/sources/{_INDEX}/published_date": _DATE},
    Rule.TITLE: {rf"/sources/{_INDEX}/title": r".+"},
    Rule.URL: {rf"/(?:sources|artifacts)/{_INDEX}/url": _URL},
    Rule.IDENTIFIER: {"/doi": ADDABLE_DOI},
    Rule.REVIEWED: {"/editorial/last_reviewed": _DATE},
    Rule.STATUS: _STATUS_AND_LEVEL,
    Rule.EVIDENCE_LEVEL: _STATUS_AND_LEVEL,
    Rule.ARTIFACT: _STATUS_AND_LEVEL,
}
HISTORY = "/verification/history/-"


def vet(suggestion: Suggestion) -> None:
    """Raises `Refused` unless a check could have made it."""
    edits = [step for step in suggestion.patch if step.op != "test"]
    guarded = {step.path for step in suggestion.patch if step.op == "test"}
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
            ops = ("add", "replace") if suggestion.rule is Rule.IDENTIFIER else ("replace",)
            sound = step.op in ops and isinstance(step.value, str) and any(re.fullmatch(f, step.value) for f in forms)
        if not sound or _has_controls(step.value):
            raise Refused(f"a suggestion of the kind {suggestion.rule} may not {step.op} that at {step.path}")
        if step.op == "replace":
            _vet_replacement(step, guarded)
        elif adds_field(step) and not guarded & {"/title", "/sources/0/url"}:
            raise Refused("the patch tests neither title nor address, so the entry could be another work by now")
    if not any(step.op == "replace" or adds_field(step) for step in edits):
        raise Refused("the patch replaces nothing")


def _vet_replacement(step: Step, guarded: set[str]) -> None:
    holder, _, name = step.path.rpartition("/")
    needed = {step.path, f"{holder}/url"} if holder.startswith(("/sources", "/artifacts")) else {step.path}
    if name not in ("last_updated", "last_reviewed") and not needed <= guarded:
        raise Refused(f"the patch does not test {min(needed - guarded)}, so it could overwrite a later edit")
    # Such a date would accept every change until it came.
    tomorrow = str(datetime.now(UTC).date() + timedelta(1))
    if name in ("accessed_at", "last_updated", "last_reviewed") and step.value > tomorrow:
        raise Refused(f"{step.value} is in the future, so the check's clock was wrong; run `provenance check` again")


def _has_controls(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_has_controls, value.values()))
    return plain_line(str(value)) != " ".join(str(value).split())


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
