"""Reading a chronicle's record files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from provenance.model.records import Chronicle, Event, Problem
from provenance.records.events import read_events
from provenance.records.formats import parse
from provenance.records.interface import ReadOptions
from provenance.records.listing import SUFFIXES, display_name, list_files
from provenance.textfile import Unreadable, decode, read_bytes


def read_chronicle(paths: Sequence[Path], options: ReadOptions | None = None) -> Chronicle:
    listing = list_files(paths)
    events: list[Event] = []
    problems = listing.problems
    for name in listing.names:
        try:
            found, faults = read_content(read_bytes(Path(name)), name, options)
        except Unreadable as error:
            found, faults = [], [Problem(name, error.line, error.message)]
        events += found
        problems += faults
    if not events and not problems:
        suffixes = ", ".join(SUFFIXES)
        problems += [Problem(display_name(path), 1, f"holds no records ({suffixes})") for path in paths or [Path()]]
    notes = [f"{name} looks like records, and was passed over because of its name." for name in listing.passed_over]
    return Chronicle(tuple(events), (*problems, *_repeated_ids(events)), tuple(notes))


def read_content(content: bytes, name: str, options: ReadOptions | None = None) -> tuple[list[Event], list[Problem]]:
    return read_events(parse(decode(content).text, name), name, options or ReadOptions())


def _repeated_ids(events: Sequence[Event]) -> Iterator[Problem]:
    """Suggestions and decisions find their event by its id."""
    first: dict[str, Event] = {}
    for event in events:
        other = first.setdefault(event.id, event)
        if other.key != event.key:
            yield Problem(event.file, event.line, f"the id {event.id} is also used at {other.file}:{other.line}")
