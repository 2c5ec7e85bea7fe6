"""What every file format provides."""

from collections.abc import Callable
from dataclasses import dataclass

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
class Format:
    """A kind of file. It presents its text as events in the chronicle's shape, with real offsets.

    Reading events, guarding patches and reading an edit back then work the same for every format.
    """

    suffixes: tuple[str, ...]
    parse: Callable[[str, str], Document]  # the text and the file's name; raises `Unreadable`
    edit: Callable[[Document, Node, Step], list[Splice]]  # one step on one event; raises `Refused`
    recognises: Callable[[str], bool] = lambda text: False  # for a file whose suffix says nothing
