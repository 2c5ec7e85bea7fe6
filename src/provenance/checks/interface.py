"""What a check is given, and what it may yield."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from provenance.judge.evidence import Evidence
from provenance.judge.readings import baseline_of
from provenance.model.codes import Code, Reason, Rule, Verdict
from provenance.model.excerpts import Passages
from provenance.model.history import Reading, Streak, UrlHistory
from provenance.model.memos import Memo, Topic
from provenance.model.outcomes import Note, Observation, RunContext
from provenance.model.records import Citation, Decision, Event
from provenance.model.registries import Period, RegisteredWork, Unavailable
from provenance.model.report import Choice, Comparison, Finding, Offer, Statement
from provenance.text.urls import split

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Edit:
    """A new value for one field of the citation.

    `about` goes into the suggestion's id in place of the value. It is what stays true from run to run, so that a
    dismissal covers this case and no later one.
    """

    rule: Rule
    field: str
    value: str
    message: str
    about: str | None = None
    offer: Offer = ""


@dataclass(frozen=True, slots=True)
class Gap:
    """Something that was not compared, as the end of a sentence. Unless it is `lasting`, a later run may manage it."""

    text: str
    lasting: bool = False

    @classmethod
    def outage(cls, answer: Unavailable, so: str) -> "Gap":
        return cls(f"{answer.registry} could not be used ({answer.why}), so {so}")


FAILED = Gap("a check failed because of a bug in provenance, so please report the traceback in the log")


@dataclass(frozen=True, slots=True)
class Acceptable:
    """A change that an editor may accept by moving the date. `name` says which."""

    name: str


@dataclass(frozen=True, slots=True)
class TextCompared:
    """How the text stands to its baseline."""

    result: Comparison


@dataclass(frozen=True, slots=True)
class TitleConfirmed:
    """A registry has a work of the recorded title, from these dates."""

    dates: tuple[Period, ...]


@dataclass(frozen=True, slots=True)
class OtherVersion:
    """The entry describes another version of the work, which it cites too, and is compared with that one."""


@dataclass(frozen=True, slots=True)
class QuotesIntact:
    """The citation has quotes, and all the sentences that hold them are still there."""


# For later checks to read.
Marker = Acceptable | TextCompared | TitleConfirmed | OtherVersion | QuotesIntact
Found = Finding | Edit | Choice | Gap | Passages | Statement | Marker | Memo | Note


@dataclass(frozen=True, slots=True)
class Case:
    """One citation, what was seen of its address, and what earlier checks have found."""

    event: Event
    citation: Citation
    seen: Observation
    streaks: tuple[Streak, ...]  # with this run's verdict
    run: RunContext
    evidence: Evidence
    found: list[Found] = field(default_factory=list)
    shared: dict[object, list[Any]] = field(default_factory=dict)  # by all the cases of its address

    def once(self, work: "Callable[[Case], Iterable[T]]") -> list[T]:
        """What depends only on the address is worked out for the first citation, and serves the others."""
        if work not in self.shared:
            self.shared[work] = list(work(self))
        return self.shared[work]

    @property
    def url(self) -> str:
        return self.seen.cited.url

    @property
    def verdict(self) -> Verdict:
        return self.seen.verdict.verdict

    @property
    def reason(self) -> Reason:
        return self.seen.verdict.reason

    @property
    def history(self) -> UrlHistory:
        return self.seen.history

    @property
    def baseline(self) -> Reading | None:
        return baseline_of(self.history, self.event, self.citation, self.confirmation)

    @property
    def title_on_page(self) -> str:
        """That of the work which the page says it describes."""
        return self.seen.reading.page.citation_title if self.seen.reading else ""

    @property
    def confirmation(self) -> Decision | None:
        return self.run.decisions.confirmed.get(self.url)

    @property
    def work(self) -> RegisteredWork | None:
        return self.seen.work

    def all(self, kind: type[T]) -> tuple[T, ...]:
        return of_kind(kind, self.found)

    def has(self, *codes: Code) -> bool:
        return any(finding.code in codes for finding in self.all(Finding))

    @property
    def has_warning(self) -> bool:
        return any(finding.severity == "warning" for finding in self.all(Finding))

    @property
    def has_open_gap(self) -> bool:
        return any(not gap.lasting for gap in self.all(Gap))

    def with_fragment(self, url: str) -> str:
        """Another address, pointing at the same part of the page as the cited one."""
        fragment = split(self.citation.url).fragment
        return f"{url}#{fragment}" if fragment else url

    def recall(self, topic: Topic[T]) -> T | None:
        return self.history.recall(topic)

    def memo(self, topic: Topic[T], value: T | None) -> Memo:
        return topic.memo(self.url, value, self.run.now)


Check = Callable[[Case], Iterable[Found]]


def attempted(check: Callable[[], Iterable[T]], evidence: Evidence) -> Sequence[T | Gap]:
    """All that a check yields, or else a gap, so that a check fails alone."""
    return evidence.attempt(lambda: list(check()), [FAILED])


def of_kind(kind: type[T], found: Iterable[object]) -> tuple[T, ...]:
    return tuple(each for each in found if isinstance(each, kind))


def warning(code: Code, message: str, recorded: str = "", actual: str = "") -> Finding:
    return Finding(code, "warning", message, recorded, actual)


def info(code: Code, message: str, recorded: str = "", actual: str = "") -> Finding:
    return Finding(code, "info", message, recorded, actual)
