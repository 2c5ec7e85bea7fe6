"""What a check of a whole event is given, and what it may yield."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from provenance.checks.interface import Gap
from provenance.judge.evidence import Evidence
from provenance.model.codes import Code
from provenance.model.outcomes import CitationOutcome, RunContext
from provenance.model.records import Citation, Event
from provenance.model.report import Figure, Finding, Result, Suggestion
from provenance.text.words import short_hash


@dataclass(frozen=True, slots=True)
class Checked:
    """A citation, and what became of it."""

    citation: Citation
    outcome: CitationOutcome

    @property
    def url(self) -> str:
        return self.citation.url

    @property
    def result(self) -> Result:
        return self.outcome.result


@dataclass(frozen=True, slots=True)
class EventCase:
    """One event, with what became of each of its citations."""

    event: Event
    citations: tuple[Checked, ...]
    run: RunContext
    evidence: Evidence

    @property
    def sources(self) -> list[Checked]:
        return [each for each in self.citations if each.citation.kind == "source"]

    @property
    def artifacts(self) -> list[Checked]:
        return [each for each in self.citations if each.citation.kind == "artifact"]

    def finding(self, code: Code, message: str, about: str) -> Finding:
        """`about` goes into its id, so that a dismissal covers this case and no later one."""
        return Finding(code, "warning", message, id=short_hash(self.event.id, code, about))


@dataclass(frozen=True, slots=True)
class Inspected:
    """An artifact that counts toward the event's level."""

    url: str


EventCheck = Callable[[EventCase], Iterable[Suggestion | Finding | Figure | Gap | Inspected]]
