"""The entries of a report: what is said of one address, or of one event."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from provenance.model.codes import FIND_IT, NOTHING, Code, Group, Reason, Rule, Verdict
from provenance.model.report import Answer, Choice, EventSummary, Finding, Result, Statement, Suggestion
from provenance.report.wording import why
from provenance.text.urls import without_fragment
from provenance.text.words import listed, short_hash

MOST_STATEMENTS = 5
MOST_BOXES = 60  # to tick in one entry; a change to a whole site may have thousands
_NEW_ADDRESS = (Code.MOVED, Code.FOUND_AGAIN)
_OF_THE_RECORD = (Code.TITLE_MISMATCH, Code.AUTHORS_MISMATCH, Code.RETITLED, Code.DATE_MISMATCH)
_DEAD_ARTIFACT = "Find where it went and change the URL, or remove the artifact."
_WAIVED = "Nothing until the waiver expires."
_WITH_NO_ADDRESS = {Code.TITLE_MISMATCH: "If it is the work you mean, correct the title."}


@dataclass(frozen=True, slots=True)
class Entry:
    """One address that there is something to say about, with all its citations."""

    url: str
    results: tuple[Result, ...]
    findings: tuple[Finding, ...]
    suggestions: tuple[Suggestion, ...]
    choices: tuple[Choice, ...]  # about the address itself
    of_events: bool = True  # as against a bibliography or a document, whose reader knows only links

    @property
    def first(self) -> Result:
        return self.results[0]

    @property
    def urls(self) -> list[str]:
        """More than one where the same change was made to many pages of a site."""
        return list(dict.fromkeys(without_fragment(result.url) for result in self.results))

    @property
    def statements(self) -> list[tuple[Statement, str]]:
        """What it is cited for, with the address. Those that a change touches come first."""
        distinct = dict.fromkeys((result.statement, result.url) for result in self.results if result.statement)
        return sorted(distinct, key=lambda pair: not pair[0].is_touched)

    @property
    def is_touched(self) -> bool:
        return any(statement.is_touched for statement, _ in self.statements)

    @property
    def answers(self) -> list[Answer]:
        """All but dismissals. Where a quote or a figure has gone, pinning comes before accepting that."""
        has_lost_something = any(each.code in (Code.QUOTE_GONE, Code.FIGURE_GONE) for each in self.findings)
        pins = self.choices_of("pin")
        edits: list[Answer] = [*pins, *self.suggestions] if has_lost_something else [*self.suggestions, *pins]
        return [*edits, *(choice for choice in self.choices if choice.kind != "pin")]

    @property
    def anchor(self) -> str:
        return f"entry-{short_hash(self.url)}"

    @property
    def is_open(self) -> bool:
        return bool(self.suggestions) or (self.tone in ("dead", "warning") and not self.is_waived)

    @property
    def is_new(self) -> bool:
        """Of an open one, only news that asks for a person counts."""
        if any(suggestion.new for suggestion in self.suggestions):
            return True
        if self.tone == "warning" and self.first.verdict is Verdict.ALIVE:
            return any(finding.new for result in self.results for finding in result.findings if finding.needs_a_person)
        return any(result.new for result in self.results)

    @property
    def fails(self) -> bool:
        return any(result.fails for result in self.results)

    def choices_of(self, kind: str) -> list[Choice]:
        return [choice for choice in self.choices if choice.kind == kind]

    @property
    def is_waived(self) -> bool:
        return all(result.waiver for result in self.results) and not any(f.needs_a_person for f in self.findings)

    def records_with(self, finding: Finding) -> str:
        """Where a finding is, if it is not about every citation of the address."""
        if finding.code not in _OF_THE_RECORD or len(self.results) == 1:
            return ""
        places = [
            f"{result.file}:{result.line}"
            for result in self.results
            if any(other.code is finding.code and other.recorded == finding.recorded for other in result.findings)
        ]
        return f"In {listed(places)}."

    @property
    def tone(self) -> str:
        """One of dead, warning, unknown and info."""
        if self.first.verdict is Verdict.DEAD:
            return "dead"
        if self.first.reason is Reason.BLOCKED or any(finding.needs_a_person for finding in self.findings):
            return "warning"
        return "unknown" if self.first.verdict is Verdict.UNKNOWN else "info"

    @property
    def label(self) -> str:
        if self.tone == "dead":
            sources = any(result.kind == "source" for result in self.results)
            role = "primary source" if any(r.primary for r in self.results) else "source" if sources else "artifact"
            return f"Dead {role if self.of_events else 'link'}" + (" (waived)" if self.first.waiver else "")
        if self.tone == "unknown" or not self.findings:
            return "Can't tell" if self.first.verdict is Verdict.UNKNOWN else self.first.verdict.title()
        return self.findings[0].code.label

    @property
    def explanation(self) -> str:
        """Why it has its verdict, unless that is simply that we read it."""
        if others := self.urls[1:]:
            return f"The same change is on {len(others)} more pages of this site: {listed(others)}."
        return "" if self.first.verdict is Verdict.ALIVE else f"{why(self.first)}."

    @property
    def next_step(self) -> str:
        if any(finding.code is Code.FOUND_AGAIN for finding in self.findings):
            return Code.FOUND_AGAIN.advice
        if self.tone == "dead":
            if self.first.waiver:
                return _WAIVED
            if all(result.kind == "artifact" for result in self.results):
                return _DEAD_ARTIFACT
            # A failing reason's own advice is to wait, and the wait is over.
            return FIND_IT if self.first.reason.group is Group.FAILING else self.first.reason.advice
        if self.findings and self.tone != "unknown" and self.first.reason is not Reason.BLOCKED:
            finding = self.findings[0]
            changes = (Code.CONTENT_CHANGED, Code.NEW_VERSION, Code.CORRECTED)
            expected = finding.severity == "info" and finding.code in changes
            return NOTHING if expected or finding.acknowledged else finding.code.advice
        return self.first.reason.advice

    @property
    def since(self) -> datetime | None:
        """When what its label says began."""
        if self.first.verdict is Verdict.DEAD or not self.findings or self.tone == "unknown":
            return self.first.since if self.first.verdict is not Verdict.ALIVE else None
        return self.findings[0].since or self.findings[0].noticed_at

    @property
    def rank(self) -> tuple[int, int, bool]:
        """A dead primary source, then warnings that bear on a claim, then other dead links, then the rest."""
        code = min((f.code.rank for f in self.findings if f.needs_a_person), default=len(Code))
        if self.fails or any(finding.fails for finding in self.findings):
            tier = 0
        elif code <= Code.FIGURE_GONE.rank or self.is_touched:
            tier = 1
        else:
            tier = 2 if self.tone == "dead" and not self.first.waiver else 3
        return tier, code if self.tone != "info" else -len(self.suggestions), not any(r.primary for r in self.results)


@dataclass(frozen=True, slots=True)
class EventEntry:
    """An event's own findings, and its suggestions that stand with no address; or an entry that was not looked up."""

    event: EventSummary
    findings: tuple[Finding, ...]
    suggestions: tuple[Suggestion, ...]
    choices: tuple[Choice, ...]

    @property
    def answers(self) -> list[Answer]:
        return [*self.suggestions, *self.choices]

    @property
    def anchor(self) -> str:
        return anchor_of(self.event)

    @property
    def open_findings(self) -> list[Finding]:
        return [each for each in self.findings if self.event.is_open_for(each)]

    @property
    def is_open(self) -> bool:
        return bool(self.open_findings or self.suggestions)

    @property
    def tone(self) -> str:
        if self.open_findings or any(each.rule is not Rule.IDENTIFIER for each in self.suggestions):
            return "warning"
        return "info" if self.findings or self.suggestions else "unknown"

    @property
    def _first(self) -> Finding | Suggestion | None:
        ordered: list[Finding | Suggestion] = [*self.open_findings, *self.suggestions, *self.findings]
        return next(iter(ordered), None)

    @property
    def label(self) -> str:
        first = self._first
        return first.code.label if isinstance(first, Finding) else first.label if first else "Not looked up"

    @property
    def is_new(self) -> bool:
        return any(each.new for each in self.open_findings) or any(each.new for each in self.suggestions)

    @property
    def since(self) -> datetime | None:
        return self._first.noticed_at if self._first else None

    @property
    def next_step(self) -> str:
        if not isinstance(self._first, Finding):
            return NOTHING
        return _WITH_NO_ADDRESS.get(self._first.code, self._first.code.advice)


AnyEntry = Entry | EventEntry


def anchor_of(event: EventSummary) -> str:
    return f"{event.kind}-{short_hash(event.file, event.id)}"


def distinct_findings(results: Sequence[Result]) -> tuple[Finding, ...]:
    """An address cited twice is often found to have changed twice, once as a warning and once not."""
    ordered = sorted((f for r in results for f in r.findings), key=lambda finding: finding.rank)
    distinct: dict[tuple[Code, str, str], Finding] = {}
    for finding in ordered:
        distinct.setdefault(
            (finding.code, finding.message, "" if finding.code in _NEW_ADDRESS else finding.recorded), finding
        )
    return tuple(distinct.values())
