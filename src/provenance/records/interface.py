"""What every file format provides."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path

from provenance.config.keys import Config, Fields
from provenance.model.report import Step
from provenance.records.tree import Derived, Document, Entry, Node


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
    own_folders: tuple[Path, ...] = ()  # of the state and the reports, which are never searched

    @classmethod
    def of(cls, config: Config, today: date | None = None) -> "ReadOptions":
        own_folders = config.state_dir, config.reports_dir
        return cls(today or datetime.now(UTC).date(), config.fields, config.primary_by_default, own_folders)


@dataclass(frozen=True, slots=True)
class Format:
    """A kind of file. It presents its text as events in the chronicle's shape, with real offsets.

    Reading events, guarding patches and reading an edit back then work the same for every format.
    """

    suffixes: tuple[str, ...]
    parse: Callable[[str, str, ReadOptions], Document]  # the text and the file's name; raises `Unreadable`
    # One step on one event; raises `Refused`. A format that is only read has None.
    edit: Callable[[Document, Node, Step], list[Splice]] | None
    recognises: Callable[[str], bool] = lambda text: False  # where the suffix does not settle it
    in_folders: bool = False  # such files are read for lying in a folder of records, and not only when named
    # Given an entry's fields as the file has them, a name and a value. The entry lacks that field, or has it empty.
    add_field: Callable[[Document, Node, str, str], Splice] | None = None

    def splices(self, document: Document, event: Node, step: Step) -> list[Splice]:
        """Raises `Refused` if the step cannot be made."""
        if self.edit is None:
            raise Refused("provenance reads this kind of file, and does not edit it; edit it by hand")
        if not adds_field(step):
            return self.edit(document, event, step)
        name = step.path.removeprefix("/")
        if self.add_field is None or not isinstance(event, Entry):
            raise Refused(f"`{name}` cannot be added to this kind of file; edit it by hand")
        present = event.written.find(name)
        if present and present.value not in (None, ""):
            raise Refused(f"the entry has another `{name}` now; run `provenance check` again")
        return [self.add_field(document, event.written, name, step.value)]


def adds_field(step: Step) -> bool:
    """Such as `add /doi`, as against a step that adds an item to a list."""
    return step.op == "add" and not step.path.endswith("/-")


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
