"""Edits as guarded JSON Patches."""

import hashlib

from provenance.judge.comparison import Edit
from provenance.model.codes import Rule
from provenance.model.records import Citation, Event
from provenance.model.report import Step, Suggestion


def suggestion_id(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:10]


def guard(citation: Citation, name: str) -> Step:
    return Step("test", citation.pointer(name), citation.written.get(name, citation.url))


def suggest(event: Event, citation: Citation, edit: Edit, about: str) -> Suggestion:
    """`about` goes into the id: what stays true from run to run, so that a dismissal covers this and no later case."""
    guards = [guard(citation, name) for name in dict.fromkeys(("url", edit.field))]
    return Suggestion(
        id=suggestion_id(event.id, edit.rule, citation.kind, citation.id, citation.url, about),
        event=event.id,
        rule=edit.rule,
        approval="routine" if edit.rule is Rule.ACCESSED_AT else "editor",
        message=edit.message,
        patch=(*guards, Step("replace", citation.pointer(edit.field), edit.value)),
        file=event.file,
        urls=(citation.url,),
    )
