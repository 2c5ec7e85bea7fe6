"""What a run works out, step by step: about an address, then each citation of it, then each event."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Protocol

from provenance.model.codes import Code, Reason, Verdict
from provenance.model.history import Additions, HistoryUpdate, Reading, UrlHistory
from provenance.model.records import CitationKey, CitedUrl, Decisions, Event, EventKey, UnlinkedEntry
from provenance.model.registries import Answer, Period, Record, Ref, RegisteredWork
from provenance.model.report import Choice, Figure, Finding, Reference, Result, Suggestion
from provenance.model.web import Fetched, Page


class Identify(Protocol):
    """Gives an address's names in the registries. Its page may give more."""

    def __call__(self, url: str, page: Page | None = None) -> tuple[Ref, ...]: ...


@dataclass(frozen=True, slots=True)
class RunContext:
    """What is the same for every citation of a run."""

    now: datetime
    identify: Identify
    decisions: Decisions
    exclude: tuple[str, ...] = ()  # patterns of addresses that are never requested
    thorough: bool = False
    archive_baselines: bool = False  # whether the archive may be asked about live addresses
    may_search: bool = True  # for where lost pages went, and for copies of them
    partial: bool = False  # only some of the records are being checked
    fail_on: frozenset[Code] = frozenset()
    refresh_after_days: int = 30
    save_after_days: int | None = None  # None unless the archive is to be asked for new captures
    new_since: datetime | None = None  # what was noticed after this is new; with None, everything is

    @property
    def today(self) -> date:
        return self.now.date()

    def repository_at(self, url: str) -> Ref | None:
        return next((ref for ref in self.identify(url) if ref.is_repository), None)


@dataclass(frozen=True, slots=True)
class UrlVerdict:
    """A verdict with its reason, and the particulars in words."""

    verdict: Verdict
    reason: Reason
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Observation:
    """One address in this run: its verdict, and what that rests on."""

    cited: CitedUrl
    history: UrlHistory  # with this run's reading, but not yet its verdict
    verdict: UrlVerdict
    fetched: Fetched | None = None
    answers: tuple[tuple[Ref, Answer], ...] = ()
    reading: Reading | None = None  # the text that it serves now, if we could read it
    stand_in: Reading | None = None  # if we could not, the text that the archive last saw
    stand_in_at: datetime | None = None
    met_a_bug: bool = False  # the verdict was reached without some part that failed

    @property
    def work(self) -> RegisteredWork | None:
        """The registry's record of the publication that is cited, if there is one."""
        return next((RegisteredWork(ref, record) for ref, record in self.records if ref.is_work), None)

    @property
    def records(self) -> list[tuple[Ref, Record]]:
        return [(ref, answer) for ref, answer in self.answers if isinstance(answer, Record)]

    @property
    def is_in_a_repository(self) -> bool:
        return any(ref.is_repository for ref, _ in self.answers)


@dataclass(frozen=True, slots=True)
class Note:
    """A line for the report's notes. Equal ones are counted, and `{}` in the text becomes "3 sources"."""

    text: str
    noun: str


@dataclass(frozen=True, slots=True)
class CitationOutcome:
    """What the checks made of one citation."""

    key: CitationKey
    result: Result
    suggestions: tuple[Suggestion, ...] = ()
    registered: tuple[Period, ...] | None = None  # the work's dates, if a registry confirms its title
    work: RegisteredWork | None = None
    is_landing_page: bool = False  # it describes a work whose text is elsewhere
    choices: tuple[Choice, ...] = ()
    changed_at: datetime | None = None  # when its text last became another
    first_read_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class UrlOutcome:
    """What the checks made of every citation of one address."""

    citations: tuple[CitationOutcome, ...]
    update: HistoryUpdate
    additions: tuple[Additions, ...]
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, slots=True)
class EventOutcome:
    """What the checks made of one event as a whole."""

    suggestions: tuple[Suggestion, ...] = ()
    findings: tuple[Finding, ...] = ()
    figures: tuple[Figure, ...] = ()
    gaps: tuple[str, ...] = ()
    inspected: tuple[str, ...] = ()
    reference: Reference = ""


@dataclass(frozen=True, slots=True)
class RunOutcome:
    """All that a run found, before it is put in the records' order."""

    citations: Mapping[CitationKey, CitationOutcome]
    events: Mapping[EventKey, EventOutcome]
    updates: tuple[HistoryUpdate, ...] = ()
    notes: tuple[str, ...] = ()
    inconclusive: str = ""  # why it cannot be believed
    unlinked: tuple[tuple[UnlinkedEntry, EventOutcome], ...] = ()

    def citations_of(self, event: Event) -> list[CitationOutcome]:
        """Those that were checked, in the event's order."""
        keys = map(event.key_of, event.citations)
        return [self.citations[key] for key in keys if key in self.citations]
