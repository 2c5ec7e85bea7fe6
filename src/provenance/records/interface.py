"""What every file format provides."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from provenance.model.report import Step
from provenance.records.tree import Document, Node


class Refused(Exception):
    """The edit cannot be made safely, for the reason given."""


@dataclass(frozen=True, slots=True)
class Splice:
    """New text for one stretch of a file."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What reading a file depends on, besides its text."""

    today: date = field(default_factory=lambda: datetime.now(UTC).date())


@dataclass(frozen=True, slots=True)
class Format:
    """A kind of file. It presents its text as events in the chronicle's shape, with real offsets.

    Reading events, guarding patches and reading an edit back then work the same for every format.
    """

    suffixes: tuple[str, ...]
    parse: Callable[[str, str], Document]  # the text and the file's name; raises `Unreadable`
    edit: Callable[[Document, Node, Step], list[Splice]]  # one step on one event; raises `Refused`
    recognises: Callable[[str], bool] = lambda text: False  # for a file whose suffix says nothing
