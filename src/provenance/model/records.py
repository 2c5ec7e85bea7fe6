"""What we read from a chronicle, and what its people have decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

from provenance.text.urls import without_fragment

Kind = Literal["source", "artifact"]
EventKind = Literal["event", "entry", "file"]  # a chronicle's record; one of a bibliography or table; a text with links
# In a document: on example.com, with a part to fill in, or with an end that may belong to the sentence.
Placeholder = Literal["example", "template", "run_on"]
COMMAND_LINE = "(command line)"  # stands for the file of addresses that were given with none
EventKey = tuple[str, int]  # the file, and the event's place in it
CitationKey = tuple[EventKey, Kind, int]
MAX_QUOTE_LENGTH = 1000  # characters; a quote pins a passage, and is no copy of the page


@dataclass(frozen=True, slots=True)
class Author:
    """A person, whose `family` name includes particles such as "van", or a group, whose whole name it is."""

    family: str
    given: str = ""

    @classmethod
    def named(cls, name: str) -> "Author":
        """From "Family, Given", or else from a name whose last word stands for its surname."""
        if "," in name:
            family, _, given = name.partition(",")
        else:
            given, _, family = name.strip().rpartition(" ")
        return cls(family.strip(), given.strip())


@dataclass(frozen=True, slots=True)
class Work:
    """What is cited, as the record describes it."""

    title: str = ""
    authors: Sequence[Author] = ()
    year: int | None = None  # of an entry, where it has no more exact date
    venue: str = ""


@dataclass(frozen=True, slots=True)
class Citation:
    """One source or artifact of an event."""

    kind: Kind
    position: int
    id: str
    url: str
    line: int = 1
    work: Work = Work()
    citing_text: str = ""  # what it is cited for: a claim, or the sentence round a link
    listed_as: str = ""  # the text of the list item or table row that a link is in
    placeholder: Placeholder | None = None
    quotes: tuple[str, ...] = ()  # passages that the record pins
    type: str = ""
    type_is_guessed: bool = False  # from its having a DOI, as for a BibTeX @misc
    primary: bool = False
    published_date: date | None = None
    accessed_at: date | None = None
    # Editable fields exactly as the file has them, for the guards of a patch. Absent fields are absent here.
    written: Mapping[str, Any] = field(default_factory=dict)
    derived: tuple[str, ...] = ()  # those of them that do not stand in the file, such as the address of an `eprint`

    @property
    def address(self) -> str:
        """What is requested for it, which leaves out the fragment."""
        return without_fragment(self.url)

    @property
    def title(self) -> str:
        return self.work.title

    @property
    def year(self) -> int | None:
        return self.work.year

    @property
    def is_paper(self) -> bool:
        return self.kind == "source" and self.type == "paper"

    def can_edit(self, name: str) -> bool:
        return name in self.written and name not in self.derived

    def pointer(self, name: str) -> str:
        return f"/{self.kind}s/{self.position}/{name}"


@dataclass(frozen=True, slots=True)
class Event:
    """One record of the chronicle, or whatever else cites things, with the fields that we use."""

    id: str
    file: str
    citations: tuple[Citation, ...]
    position: int = 0  # among the events of its file
    kind: EventKind = "event"
    title: Mapping[str, str] = field(default_factory=dict)
    claim: Mapping[str, str] = field(default_factory=dict)
    line: int = 1
    happened: date | None = None
    level: str = ""
    status: str = ""
    last_reviewed: date | None = None
    # Values that a patch of its status, level or DOI tests or sets, by JSON Pointer.
    written: Mapping[str, Any] = field(default_factory=dict)

    @property
    def key(self) -> EventKey:
        return self.file, self.position

    def citing_texts(self, citation: Citation) -> tuple[str, ...]:
        """What a source is cited for, in each language that the record says it in."""
        return tuple(filter(None, dict.fromkeys((citation.citing_text, *self.claim.values()))))

    def key_of(self, citation: Citation) -> CitationKey:
        return self.key, citation.kind, citation.position


@dataclass(frozen=True, slots=True)
class UnlinkedEntry:
    """An entry of a bibliography or table that has no address or identifier."""

    key: str  # empty if the file gives it none
    file: str
    line: int
    work: Work
    written: Mapping[str, Any] = field(default_factory=dict, compare=False)  # for its event's `written`
    is_scholarly: bool = False  # and has a title, so that an index may be searched for it
    namesakes_above: int = 0  # in a table, whose rows may repeat an id or a title

    @property
    def name(self) -> str:
        name = self.key or self.work.title[:200] or f"line {self.line}"
        return f"{name} ({self.namesakes_above + 1})" if self.namesakes_above else name

    @property
    def event(self) -> Event:
        title = {"en": self.work.title}
        return Event(self.name, self.file, (), kind="entry", title=title, line=self.line, written=self.written)


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that keeps a file, or one event in it, from being read."""

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


@dataclass(frozen=True, slots=True)
class Chronicle:
    """Every event that could be read, and why the others could not."""

    events: tuple[Event, ...]
    problems: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()
    unlinked: tuple[UnlinkedEntry, ...] = ()
    files: tuple[str, ...] = ()  # all that were opened, including those that cite nothing

    @property
    def cited(self) -> list[tuple[Event, Citation]]:
        return [(event, citation) for event in self.events for citation in event.citations]


@dataclass(frozen=True, slots=True)
class FormerUrl:
    """An address that a citation had at the last check."""

    url: str
    move_was_seen: bool  # that check saw it lead to the present one


@dataclass(frozen=True, slots=True)
class CitedUrl:
    """One address to check, with everything that cites it."""

    url: str
    cited_by: tuple[tuple[Event, Citation], ...]
    excluded: bool = False
    living: bool = False
    formerly: tuple[FormerUrl, ...] = ()

    @property
    def citations(self) -> list[Citation]:
        return [citation for _, citation in self.cited_by]

    def is_only(self, placeholder: Placeholder) -> bool:
        """Whether all that cite it mean it so."""
        return {citation.placeholder for citation in self.citations} == {placeholder}


@dataclass(frozen=True, slots=True)
class Decision:
    """Why and when a person decided something, and the last day on which it holds."""

    reason: str
    decided: date
    expires: date | None  # a quote never does
    seen: str = ""  # for a confirmation, the id of the text that was current
    checked_at: datetime | None = None  # for a confirmation that answers a report, the time of that check
    saved: str = ""  # for a confirmation with a saved page, the SHA-256 of its body

    @property
    def as_of(self) -> date:
        return self.checked_at.date() if self.checked_at else self.decided

    @property
    def in_words(self) -> str:
        return f"{self.reason} (until {self.expires})"

    def covers(self, moment: datetime) -> bool:
        """Whether the person could have known of something that we first saw then."""
        return moment <= self.checked_at if self.checked_at else moment.date() <= self.decided


@dataclass(frozen=True, slots=True)
class Decisions:
    """The decisions in force: dismissals by suggestion id, the others by address."""

    dismissed: Mapping[str, Decision] = field(default_factory=dict)
    waived: Mapping[str, Decision] = field(default_factory=dict)
    confirmed: Mapping[str, Decision] = field(default_factory=dict)
    living: Mapping[str, Decision] = field(default_factory=dict)
    quoted: Mapping[str, Sequence[str]] = field(default_factory=dict)
