"""The report. Its fields are the JSON format, so they may be added to and never renamed."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

from provenance.model.codes import Code, Reason, Rule, Verdict
from provenance.model.records import EventKind, Kind, Problem
from provenance.model.web import Hop
from provenance.text.urls import without_fragment

Outcome = Literal["passed", "failed", "inconclusive", "invalid"]
Offer = Literal["", "address", "copy"]
ChoiceKind = Literal["waive", "confirm", "living", "dismiss", "reviewed", "pin", "quote"]
Fate = Literal["untouched", "reworded", "gone", "no_passage", "unknown"]
Standing = Literal["open", "borne_out", "reachable", "unchecked"]
Reference = Literal["", "confirmed", "differing", "not_indexed", "not_looked_up"]
Comparison = Literal["unchanged", "changed", "not_compared_yet", "not_compared"]
EXIT_CODES: dict[Outcome, int] = {"passed": 0, "failed": 1, "invalid": 2, "inconclusive": 3}
_CHOICE_LABELS = {
    "waive": "Waive",
    "confirm": "Confirm",
    "living": "Mark as living",
    "dismiss": "Dismiss",
    "reviewed": "Mark as reviewed",
    "pin": "Cite it as it was",
    "quote": "Watch only this passage",
}


@dataclass(frozen=True, slots=True)
class Words:
    """A run of words in a diff."""

    change: Literal["same", "removed", "added"]
    text: str


@dataclass(frozen=True, slots=True)
class Finding:
    """Something that a check found. `recorded` and `actual` are the two titles, dates, addresses or snapshots."""

    code: Code
    severity: Literal["info", "warning"]
    message: str
    recorded: str = ""
    actual: str = ""
    since: datetime | None = None
    diff: tuple[tuple[Words, ...], ...] = ()
    acknowledged: bool = False
    diff_omitted: int = 0
    change: str = ""  # the same on pages that lost and gained the same sentences
    id: str = ""  # of an event's finding, by which it is dismissed
    diff_rest: tuple[tuple[Words, ...], ...] = ()  # the lesser passages, of those that `diff` omits
    noticed_at: datetime | None = None  # when it was first found as it is now
    new: bool = False
    in_fail_on: bool = False  # the check was told to fail on its code
    venues: tuple[str, str] = ("", "")  # the recorded and the actual, of a work that differs; they are not judged

    @property
    def fails(self) -> bool:
        return self.in_fail_on and self.needs_a_person

    @property
    def needs_a_person(self) -> bool:
        return self.severity == "warning" and not self.acknowledged

    @property
    def rank(self) -> tuple[bool, int]:
        return not self.needs_a_person, self.code.rank


@dataclass(frozen=True, slots=True)
class Statement:
    """What a changed source is cited for, and what has become of the passage that best bore that out."""

    claim: str
    fate: Fate
    then: str = ""
    now: str = ""

    @property
    def is_touched(self) -> bool:
        return self.fate in ("reworded", "gone")


@dataclass(frozen=True, slots=True)
class Result:
    """What became of one citation."""

    event: str
    kind: Kind
    id: str
    primary: bool
    url: str
    file: str
    line: int
    verdict: Verdict
    reason: Reason
    findings: tuple[Finding, ...] = ()
    title: str = ""
    accessed_at: date | None = None
    detail: str = ""
    since: datetime | None = None
    status: int | None = None
    redirects: tuple[Hop, ...] = ()
    final_url: str = ""
    content: Comparison = "not_compared"
    snapshot: str = ""
    capture: str = ""
    waiver: str = ""
    weeks: str = ""
    gaps: tuple[str, ...] = ()
    confirmation: str = ""
    text_id: str = ""  # names the latest text that was read
    passages: tuple[str, ...] = ()
    passages_sought: bool = False  # if so, having none means that nothing in the source resembles the claim
    quotes: tuple[str, ...] = ()
    statement: Statement | None = None
    noticed_at: datetime | None = None  # when a check of all the records first had it dead, or could not tell
    new: bool = False
    fingerprint: str = ""  # of its other recorded fields, so that a pending check can tell an edit

    @property
    def address(self) -> str:
        """What was requested, which leaves out the fragment."""
        return without_fragment(self.url)

    def has(self, *codes: Code) -> bool:
        return any(finding.code in codes for finding in self.findings)

    @property
    def is_sound(self) -> bool:
        return self.verdict is Verdict.ALIVE and not self.warnings

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    @property
    def awaits_a_person(self) -> bool:
        is_dead = self.verdict is Verdict.DEAD and not self.waiver
        return is_dead or any(finding.needs_a_person for finding in self.findings)

    @property
    def fails(self) -> bool:
        return self.primary and self.verdict is Verdict.DEAD and not self.waiver


@dataclass(frozen=True, slots=True)
class Step:
    """One RFC 6902 operation."""

    op: Literal["test", "replace", "add"]
    path: str
    value: Any


@dataclass(frozen=True, slots=True)
class Suggestion:
    """An edit to one event, ready to be accepted."""

    id: str
    event: str
    rule: Rule
    approval: Literal["routine", "editor"]
    message: str
    patch: tuple[Step, ...]
    file: str = ""
    urls: tuple[str, ...] = ()
    offer: Offer = ""  # for a change of URL: where the source now is, or an archived copy of it
    noticed_at: datetime | None = None
    new: bool = False

    @property
    def replaces(self) -> str:
        """The address that an offer would replace."""
        return without_fragment(self.urls[0]) if self.offer and self.urls else ""

    @property
    def choice(self) -> str:
        """Suggestions that make the same offer for the same address, wherever it is cited, are one choice."""
        return f"{self.offer} {self.replaces}" if self.replaces else self.id

    @property
    def label(self) -> str:
        return {"address": "Cite the new address", "copy": "Cite the archived copy"}.get(self.offer, self.rule.label)


@dataclass(frozen=True, slots=True)
class Choice:
    """An answer that a person may give, other than accepting a suggestion."""

    id: str
    kind: ChoiceKind
    event: str = ""
    urls: tuple[str, ...] = ()
    message: str = ""
    file: str = ""
    target: str = ""  # the suggestion or finding that it dismisses
    text_id: str = ""  # the text that it confirms
    value: str = ""  # the address to pin, the passage to quote, or the SHA-256 of a saved page
    patch: tuple[Step, ...] = ()  # the edit that pins

    @property
    def label(self) -> str:
        return _CHOICE_LABELS[self.kind]


Answer = Suggestion | Choice


@dataclass(frozen=True, slots=True)
class Figure:
    """A quantity in the English claim, with the source and the passage that bear it out, if any does."""

    text: str
    start: int
    url: str = ""
    passage: str = ""
    resembles_claim: bool = False  # the passage does, and the number does not merely stand somewhere in the source


@dataclass(frozen=True, slots=True)
class EventSummary:
    """An event as the report shows it."""

    id: str
    file: str
    evidence_level: str = ""
    status: str = ""
    title: dict[str, str] = field(default_factory=dict)
    claim: dict[str, str] = field(default_factory=dict)
    line: int = 1
    findings: tuple[Finding, ...] = ()
    figures: tuple[Figure, ...] = ()
    gaps: tuple[str, ...] = ()
    kind: EventKind = "event"
    standing: Standing = "unchecked"
    inspected: tuple[str, ...] = ()  # the artifacts that we know to hold some work
    reference: Reference = ""  # of a scholarly entry, how it stands to the registries and indexes
    fingerprint: str = ""  # of an entry with no address, so that a pending check can tell an edit

    def is_open_for(self, finding: Finding) -> bool:
        """Any finding of a chronicle's event is for its editor. Of an entry's, only the warnings are."""
        return self.kind == "event" or finding.needs_a_person


@dataclass(frozen=True, slots=True)
class Health:
    """Citations by verdict in one run. `warned` ones are alive and not counted as `alive`."""

    at: datetime
    alive: int
    warned: int
    unknown: int
    dead: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """Everything that one check found."""

    format: Literal[1] = 1
    checked_at: datetime
    outcome: Outcome
    citations: tuple[Result, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    choices: tuple[Choice, ...] = ()
    problems: tuple[Problem, ...] = ()
    inconclusive: str = ""
    notes: tuple[str, ...] = ()
    events: tuple[EventSummary, ...] = ()
    trend: tuple[Health, ...] = ()
    partial: bool = False  # only some of the records were checked
    cautions: tuple[Problem, ...] = ()  # about files that a pull request edits
    name: str = ""  # of its files in reports/, if it has any
    rechecked: tuple[str, ...] = ()  # the addresses whose results are from pending checks since the last full one

    @property
    def answers(self) -> tuple[Answer, ...]:
        """Everything that a person can say to it."""
        return (*self.suggestions, *self.choices)

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.outcome]


@dataclass(frozen=True, slots=True)
class Digest:
    """The latest conclusive check, seen from the start of a period."""

    report: Report
    start: datetime
    end: datetime
    recovered: frozenset[str] = frozenset()
