"""What a rule can ask of the outside world. Each question's type parameter is the type of its answer."""

from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto
from typing import ClassVar, Generic, TypeVar

from provenance.model.history import Reading
from provenance.model.registries import Absent, Answer, Capture, Ref, Unavailable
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
class MostSitesUnreached(Question[bool]):
    """Once every cited page has been tried: did most sites take no connection?"""


class Want(Enum):
    """How much is wanted of a registry."""

    OPTIONAL = auto()  # the record, unless requests are scarce: no verdict depends on it
    RECORD = auto()
    ALL_VERSIONS = auto()


@dataclass(frozen=True, slots=True)
class Lookup(Question[Answer]):
    """What does a registry know of this thing?"""

    ref: Ref
    want: Want = Want.RECORD


@dataclass(frozen=True, slots=True)
class NearestCapture(Question[Capture | Absent | Unavailable]):
    """Which of the archive's captures of this address is nearest this day?"""

    url: str
    day: date


@dataclass(frozen=True, slots=True)
class SaveCapture(Question[Capture | Unavailable]):
    """Will the archive capture this address now?"""

    url: str
