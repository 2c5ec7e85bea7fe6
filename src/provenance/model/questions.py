"""What a rule can ask of the outside world. Each question's type parameter is the type of its answer."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from typing import ClassVar, Generic, TypeVar

from provenance.model.history import Reading, UrlHistory
from provenance.model.memos import Match
from provenance.model.records import Work
from provenance.model.registries import Absent, Answer, Capture, IndexedWork, ListedCode, Ref, Replayed, Unavailable
from provenance.model.web import Fetched, Page

A = TypeVar("A")


@dataclass(frozen=True, slots=True)
class Question(Generic[A]):
    """A frozen, hashable request for evidence."""

    shared: ClassVar[bool] = True  # equal questions get one answer for the whole run


@dataclass(frozen=True, slots=True)
class Fetch(Question[Fetched]):
    """What does this address serve? If its bytes are still those of `known`, they are not parsed again."""

    shared: ClassVar[bool] = False  # the answer holds a snapshot, which is too large to keep
    url: str
    again: bool = False  # a second look, after a pause
    known: Reading | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Probe(Question[Fetched]):
    """What does this address serve, which nobody cites? It is not retried, and no snapshot is made."""

    url: str


@dataclass(frozen=True, slots=True)
class Reparse(Question[Page | None]):
    """What does today's extractor make of this stored snapshot? None if it is lost."""

    shared: ClassVar[bool] = False
    snapshot: str


@dataclass(frozen=True, slots=True)
class History(Question[UrlHistory]):
    """What is stored about this other address?"""

    url: str


@dataclass(frozen=True, slots=True)
class MostSitesUnreached(Question[bool]):
    """Once every cited page has been tried: did most sites take no connection?"""


@dataclass(frozen=True, slots=True)
class SearchTurn(Question[Unavailable | None]):
    """Once every cited page has been tried: is there time to search this address's site for it? None if so."""

    url: str


@dataclass(frozen=True, slots=True)
class Moves(Question[tuple[tuple[str, str], ...]]):
    """Which addresses of this site have been seen to move, and where to?"""

    site: str


@dataclass(frozen=True, slots=True)
class SimilarPages(Question[tuple[str, ...] | Unavailable]):
    """Which addresses in its site's sitemaps are most like this one and these titles? The likeliest come first."""

    url: str
    titles: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Candidate(Question[Fetched | Unavailable]):
    """What is at this address, to which a lost page may have moved?"""

    url: str


class Want(Enum):
    """How much is wanted of a registry."""

    OPTIONAL = auto()  # the record, unless requests are scarce: no verdict depends on it
    RECORD = auto()
    ALL_VERSIONS = auto()
    FILES = auto()
    OPTIONAL_FILES = auto()
    README = auto()


@dataclass(frozen=True, slots=True)
class Lookup(Question[Answer]):
    """What does a registry know of this thing?"""

    ref: Ref
    want: Want = Want.RECORD


@dataclass(frozen=True, slots=True)
class Indexes(Question[tuple[str, ...]]):
    """Which registries answer `Search`? Their names come in the order in which to ask them."""


@dataclass(frozen=True, slots=True)
class Search(Question[tuple[IndexedWork, ...] | Unavailable]):
    """Which works in this registry's index are most like this one? Their order proves nothing."""

    work: Work
    registry: str


@dataclass(frozen=True, slots=True)
class Publication(Question[Match | Unavailable]):
    """What does an index that merges a work's versions have for this preprint?"""

    preprint: Ref


@dataclass(frozen=True, slots=True)
class CodeOfPaper(Question[ListedCode | None]):
    """Which repository is listed for this paper?"""

    paper: Ref


class Job(Enum):
    """Why the archive is being asked."""

    BASELINE = auto()
    WALL = auto()
    REPAIR = auto()
    SAVE = auto()


@dataclass(frozen=True, slots=True)
class Replay(Question[Replayed | Absent | Unavailable]):
    """What does the archive's capture nearest this time hold?"""

    shared: ClassVar[bool] = False
    url: str
    near: datetime
    job: Job = field(compare=False)


@dataclass(frozen=True, slots=True)
class Captures(Question[tuple[Capture, ...] | Unavailable]):
    """Which successful captures, or which captured redirects, does the archive list? The nearest come first."""

    url: str
    near: datetime
    job: Job = field(compare=False)
    since: datetime | None = None
    redirects: bool = False


@dataclass(frozen=True, slots=True)
class RepositoryCopy(Question[Capture | Absent | Unavailable]):
    """Which copy of this address's repository is nearest this time? `Absent` if it is in no repository."""

    url: str
    near: datetime


@dataclass(frozen=True, slots=True)
class SaveCapture(Question[Capture | Unavailable]):
    """Will the archive capture this address now?"""

    url: str
