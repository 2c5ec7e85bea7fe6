"""What comparing one citation with the evidence turns up."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date

from provenance.judge.titles import plain
from provenance.model.codes import Code, Rule
from provenance.model.records import Event
from provenance.model.registries import Period
from provenance.model.report import Finding
from provenance.urls import doi_in


@dataclass(frozen=True, slots=True)
class Edit:
    """A new value for one field of a citation."""

    rule: Rule
    field: str
    value: str
    message: str


@dataclass(slots=True)
class Comparison:
    findings: list[Finding] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # what could not be compared this time
    limits: list[str] = field(default_factory=list)  # what never can be
    title_matches: bool = False  # with a registry's
    dates: tuple[Period, ...] = ()  # the registry's
    change: str = ""  # names the version or text that an editor may accept

    def wrong_title(self, recorded: str, actual: str, according_to: str) -> None:
        message = f"The recorded title is not the one given by {according_to}."
        self.findings.append(warning(Code.TITLE_MISMATCH, message, recorded, plain(actual)))

    def wrong_date(self, recorded: date, actual: date, according_to: str) -> None:
        message = f"The record says {recorded}, and {according_to} says {actual}."
        self.findings.append(warning(Code.DATE_MISMATCH, message, str(recorded), str(actual)))
        if self.title_matches:
            advice = f"Change published_date from {recorded} to {actual}, as {according_to} has it."
            self.edits.append(Edit(Rule.PUBLISHED_DATE, "published_date", str(actual), advice))


def warning(code: Code, message: str, recorded: str = "", actual: str = "") -> Finding:
    return Finding(code, "warning", message, recorded, actual)


def info(code: Code, message: str, recorded: str = "", actual: str = "") -> Finding:
    return Finding(code, "info", message, recorded, actual)


def figures_gone(event: Event, before: Collection[str], after: Collection[str], place: str) -> list[Finding]:
    gone = sorted(event.figures.intersection(before).difference(after), key=float)
    if not gone:
        return []
    return [warning(Code.FIGURE_GONE, f"The claim cites {', '.join(gone)}, which the {place} no longer does.")]


def published(event: Event, doi: str) -> list[Finding]:
    is_news = doi and all(doi_in(citation.url) != doi for citation in event.citations)
    return [info(Code.PUBLISHED, f"It has been published with the DOI {doi}.")] if is_news else []


def days_from(day: date, period: Period) -> int:
    return max(0, (period.first - day).days, (day - period.last).days)
