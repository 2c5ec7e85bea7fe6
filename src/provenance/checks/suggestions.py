"""Edits as guarded JSON Patches. Decisions name suggestions by id, so what goes into an id must never change."""

import re

from provenance.checks.interface import Edit
from provenance.model.codes import Rule
from provenance.model.records import Citation, Event
from provenance.model.report import Step, Suggestion
from provenance.text.urls import ADDABLE_DOI
from provenance.text.words import short_hash


def guard(citation: Citation, name: str) -> Step:
    """A step that fails if the field has been edited since the check."""
    return Step("test", citation.pointer(name), citation.written.get(name, citation.url))


def suggest(event: Event, citation: Citation, edit: Edit) -> Suggestion:
    guards = [guard(citation, name) for name in dict.fromkeys(("url", edit.field))]
    about = edit.value if edit.about is None else edit.about
    return Suggestion(
        id=short_hash(event.id, edit.rule, citation.kind, citation.id, citation.url, about),
        event=event.id,
        rule=edit.rule,
        approval="routine" if edit.rule is Rule.ACCESSED_AT else "editor",
        # It may be read alone, as a box among many, so no two should read alike.
        message=f"For {citation.url} in {event.file}:{citation.line}: {edit.message}",
        patch=(*guards, Step("replace", citation.pointer(edit.field), edit.value)),
        file=event.file,
        urls=(citation.url,),
        offer=edit.offer,
    )


def identifier_suggestion(event: Event, doi: str, message: str, *, replacing: bool = False) -> Suggestion | None:
    """Adds a DOI to an entry, if its file has room, or with `replacing` puts it in place of the one that it has."""
    if "/doi" not in event.written or not re.fullmatch(ADDABLE_DOI, doi):
        return None
    present = event.written["/doi"]
    if present and not replacing:
        return None
    guards = [Step("test", pointer, value) for pointer, value in event.written.items() if value is not None]
    return Suggestion(
        id=short_hash(event.id, Rule.IDENTIFIER, event.file, doi.lower()),
        event=event.id,
        rule=Rule.IDENTIFIER,
        approval="editor",
        message=f"For {event.id} in {event.file}:{event.line}: {message}",
        patch=(*guards, Step("replace" if present else "add", "/doi", doi)),
        file=event.file,
        urls=tuple(citation.url for citation in event.citations[:1]),
    )
