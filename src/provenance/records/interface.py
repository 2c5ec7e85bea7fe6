"""What every file format provides."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from provenance.config.keys import Config, Fields
from provenance.model.report import Step
from provenance.records.tree import Derived, Document, Node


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
    fields: Fields = field(default_factory=Fields)
    primary_by_default: bool = True

    @classmethod
    def of(cls, config: Config, today: date | None = None) -> "ReadOptions":
        return cls(today or datetime.now(UTC).date(), config.fields, config.primary_by_default)


@dataclass(frozen=True, slots=True)
class Format:
    """A kind of file. It presents its text as events in the chronicle's shape, with real offsets.

    Reading events, guarding patches and reading an edit back then work the same for every format.
    """

    suffixes: tuple[str, ...]
    parse: Callable[[str, str, ReadOptions], Document]  # the text and the file's name; raises `Unreadable`
    edit: Callable[[Document, Node, Step], list[Splice]]  # one step on one event; raises `Refused`
    recognises: Callable[[str], bool] = lambda text: False  # where the suffix does not settle it
    in_folders: bool = False  # such files are read for lying in a folder of records, and not only when named


def target(event: Node, step: Step) -> list[Node]:
    """The nodes down to the one that a step changes. Raises `Refused` if that may not be edited."""
    pointer = step.path.removesuffix("/-")
    trail = event.trail(pointer)
    if trail is None:
        raise Refused(f"the record has no {pointer}")
    if isinstance(trail[-1], Derived):
        raise Refused(f"{trail[-1].why}; edit it by hand")
    if any(node.shared for node in trail):
        raise Refused(
            f"{pointer} is shared through a YAML alias, so editing it would change two places; edit it by hand"
        )
    return trail
