"""Applying suggestions to a file's text, and proving that nothing else changed.

As many as do not touch each other are made in one pass and read back together, so the work grows with the file and
not with its square. Where the result is not as intended, those whose own values came back wrong are refused together.
Failing that, each half is tried alone until the one at fault is found.
"""

import bisect
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from provenance.files.textfile import Unreadable
from provenance.model.codes import Rule
from provenance.model.report import Answer, Step, Suggestion
from provenance.records.events import read_events
from provenance.records.formats import format_of, parse
from provenance.records.interface import Format, ReadOptions, Refused, Splice, adds_field, target
from provenance.records.tree import Derived, Document, Node, items_of, text_of
from provenance.records.vetting import vet

NewUrls = Mapping[str, Mapping[str, Sequence[str]]]  # by event and pointer
MOST_RETRIES = 100  # each reads the whole file again; past them, a batch that fails is refused whole
_ABSENT = object()
# An id may be an address that was changed, a sentence may hold one, and a quote goes to a DOI that was added.
# Whether an address looks like a placeholder changes with it.
_NOT_COMPARED = dict.fromkeys(("id", "claim", "quote", "placeholder"))
_WRONG_RESULT = "the edited file would not read back as intended, so it was left alone; edit it by hand"


@dataclass
class Patched:
    """A file's new text, and what became of each suggestion."""

    text: str
    applied: list[Suggestion] = field(default_factory=list)
    already: list[Suggestion] = field(default_factory=list)
    refused: list[tuple[Suggestion, str]] = field(default_factory=list)


def patched(text: str, name: str, suggestions: Sequence[Suggestion], moves: NewUrls, options: ReadOptions) -> Patched:
    """`moves` holds the new URLs that the same report offers, since taking one must not make other edits look stale."""
    options = replace(options, today=date.max)
    result, document = Patched(text), parse(text, name, options)
    waiting = [list(suggestions)]
    retries = 0
    while waiting:
        batch = waiting.pop()
        edits = _Edits(document, format_of(name, text), moves)
        for suggestion in batch:
            edits.add(suggestion)
        after = _parsed(edits.text(), name, options) if edits.done.applied else document
        if after is None or (edits.done.applied and not _is_as_meant(edits, after, options)):
            retries += 1
            wrong = batch if len(batch) == 1 or retries > MOST_RETRIES else edits.misread_in(after)
            result.refused += [(suggestion, _WRONG_RESULT) for suggestion in wrong]
            refused = set(map(id, wrong))
            rest = [suggestion for suggestion in batch if id(suggestion) not in refused]
            waiting += filter(None, [rest] if wrong else [rest[len(rest) // 2 :], rest[: len(rest) // 2]])
        else:
            document, result.text = after, after.text
            result.applied += edits.done.applied
            result.already += edits.done.already
            result.refused += edits.done.refused
            waiting += [edits.postponed] if edits.postponed else []
    return result


def is_applied(event: Node, suggestion: Answer) -> bool:
    """Whether an event has the suggested values, however its history note was worded."""
    found = (
        (event.trail(step.path), step.value) for step in suggestion.patch if step.op == "replace" or adds_field(step)
    )
    return all(trail and trail[-1].value == value for trail, value in found)


def events_by_id(document: Document) -> dict[str, list[Node]]:
    by_id: dict[str, list[Node]] = defaultdict(list)
    for event in (*document.events, *(entry for entry in document.unlinked if text_of(entry.get("id")))):
        by_id[text_of(event.get("id"))].append(event)
    return by_id


class _Edits:
    """Splices of one text that do not touch each other, and the values that they are meant to give."""

    def __init__(self, document: Document, file_format: Format, moves: NewUrls) -> None:
        self.document = document
        self.done = Patched(document.text)
        self.postponed: list[Suggestion] = []
        self.added: dict[str, dict[str, Any]] = {}  # the fields that entries gain, by the entry's id
        self._format = file_format
        self._moves = moves
        self._events = events_by_id(document)
        self._splices: list[Splice] = []  # in the order of the text
        self._values: dict[Node, Any] = {}
        self._edited: list[tuple[Suggestion, Node]] = []  # each with its event

    def add(self, suggestion: Suggestion) -> None:
        steps = [step for step in suggestion.patch if step.op != "test"]
        try:
            vet(suggestion)
            event = self._event_for(suggestion, steps)
            if event is None:
                self.done.already.append(suggestion)
                return
            splices = [splice for step in steps for splice in self._format.splices(self.document, event, step)]
        except Refused as error:
            self.done.refused.append((suggestion, str(error)))
            return
        if any(map(self._touches_another, splices)):
            self.postponed.append(suggestion)
            return
        for splice in splices:
            bisect.insort(self._splices, splice, key=lambda each: each.start)
        for step in steps:
            if adds_field(step) or step.path == "/doi":  # either changes the addresses that are made from it
                self.added.setdefault(text_of(event.get("id")), {})[step.path.removeprefix("/")] = step.value
                continue
            node = target(event, step)[-1]
            self._values[node] = [*self.data(node), step.value] if step.op == "add" else step.value
        self.done.applied.append(suggestion)
        self._edited.append((suggestion, event))

    def misread_in(self, after: Document | None) -> list[Suggestion]:
        """Those whose own values did not come back. That can be told only if every event kept its place."""
        if after is None or len(after.events) != len(self.document.events):
            return []
        became = dict(zip(self.document.events, after.events, strict=True))
        return [each for each, event in self._edited if event in became and not is_applied(became[event], each)]

    def text(self) -> str:
        text, done = self.document.text, 0
        pieces: list[str] = []
        for splice in self._splices:
            pieces += text[done : splice.start], splice.text
            done = splice.end
        return "".join([*pieces, text[done:]])

    def data(self, node: Node) -> Any:
        """As it is meant to be after the edits."""
        if node in self._values:
            return self._values[node]
        if isinstance(node.value, dict):
            return {name: self.data(child) for name, child in node.value.items()}
        return [self.data(child) for child in node.value] if isinstance(node.value, list) else node.value

    def _event_for(self, suggestion: Suggestion, steps: Sequence[Step]) -> Node | None:
        """The one whose guards hold, or None if the edit is there already."""
        moves = self._moves.get(suggestion.event, {})
        # An entry with no key goes by its first address, which may have been changed.
        names = (suggestion.event, *moves.get("/sources/0/url", ()))
        events = next((self._events[name] for name in names if name in self._events), None)
        if not events:
            raise Refused(f"the file no longer holds {suggestion.event}")
        stale = [self._stale(event, suggestion, {} if suggestion.rule is Rule.URL else moves) for event in events]
        fitting = [event for event, pointer in zip(events, stale, strict=True) if not pointer][:1]
        if any(all(self._in_effect(event, step) for step in steps) for event in fitting or events):
            return None
        if not fitting:
            raise Refused(f"{stale[0]} has been edited since the check; run `provenance check` again")
        return fitting[0]

    def _stale(self, event: Node, suggestion: Suggestion, moves: Mapping[str, Sequence[str]]) -> str | None:
        """The first pointer whose value is not what the check saw."""
        tests = (step for step in suggestion.patch if step.op == "test")
        return next((t.path for t in tests if self._at(event, t.path) not in (t.value, *moves.get(t.path, ()))), None)

    def _in_effect(self, event: Node, step: Step) -> bool:
        value = self._at(event, step.path.removesuffix("/-"))
        if step.path.endswith("/-"):
            return isinstance(value, list) and step.value in value
        return bool(value == step.value)

    def _at(self, event: Node, pointer: str) -> Any:
        trail = event.trail(pointer)
        return self.data(trail[-1]) if trail else _ABSENT

    def _touches_another(self, splice: Splice) -> bool:
        place = bisect.bisect(self._splices, splice.end, key=lambda each: each.start)
        return place > 0 and self._splices[place - 1].end >= splice.start


def _parsed(text: str, name: str, options: ReadOptions) -> Document | None:
    try:
        return parse(text, name, options)
    except Unreadable:
        return None


def _is_as_meant(edits: _Edits, after: Document, options: ReadOptions) -> bool:
    """Whether the edited document holds exactly the intended values and has no new problem."""
    before = edits.document
    is_as_meant = _content(after, Node.data, edits.added) == _content(before, edits.data, edits.added)
    entries = events_by_id(after)
    has_new_fields = all(
        any(text_of(entry.get(name)) == value for entry in entries[key])
        for key, fields in edits.added.items()
        for name, value in fields.items()
    )
    has_new_problems = len(read_events(after, "", options)[1]) > len(read_events(before, "", options)[1])
    return is_as_meant and has_new_fields and not has_new_problems


def _content(document: Document, data: Callable[[Node], Any], grown: Collection[str]) -> list[Any]:
    """For a bibliography, table or text, only the citations are compared.

    In the `grown` entries, which gain a field, only those whose addresses stand in the text: the field makes others.
    """
    if document.kind == "event":
        return list(map(data, document.events))
    citations = [
        citation
        for event in document.events
        for citation in items_of(event.get("sources"))
        if not (text_of(event.get("id")) in grown and isinstance(citation.get("url"), Derived))
    ]
    return [data(citation) | _NOT_COMPARED for citation in sorted(citations, key=lambda citation: citation.start)]
