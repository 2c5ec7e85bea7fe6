"""Reading the files that cite things."""

import contextlib
import os
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import TypeGuard

from provenance.config.keys import Config, Fields
from provenance.files.textfile import Unreadable, decode, read_bytes
from provenance.model.records import COMMAND_LINE, Chronicle, Citation, Event, Problem, UnlinkedEntry
from provenance.records.discovery import Holds, Search
from provenance.records.events import read_events, read_unlinked
from provenance.records.formats import PLAIN_SUFFIXES, SUFFIXES, format_of, parse
from provenance.records.formats.yaml import looks_like_records
from provenance.records.interface import ReadOptions
from provenance.records.listing import RECORD_SUFFIXES, display_name, glimpse, list_files
from provenance.records.tree import Document
from provenance.records.unread import note_on_unlinked, notes_on_unread, unread_addresses
from provenance.text.urls import as_address, is_web

_KINDS = f"document, bibliography or table ({', '.join(SUFFIXES)})"


def read_chronicle(
    paths: Sequence[str | Path], options: ReadOptions | None = None, *, searched: Collection[str | Path] = ()
) -> Chronicle:
    """`paths` are files, folders, globs, and addresses that are to be checked with no file.

    A folder is one of records, unless it is among those `searched` and holds none.
    """
    options = options or ReadOptions()
    addresses = [path for path in paths if is_address(path)]
    searches = [Search(Path(path), options) for path in searched if Path(path).is_dir()]
    notes = [note for search in searches for note in search.notes()]
    searches = [search for search in searches if not search.records]
    tops = {search.top for search in searches}
    others = [Path(path) for path in paths if path not in addresses and Path(path) not in tops]
    listing = list_files(others, options.own_folders)
    found = {name: True for search in searches for name in search.found[Holds.CITATIONS]}

    events, problems = _given(addresses), listing.problems
    unlinked: list[UnlinkedEntry] = []
    unread: list[tuple[str, str]] = []  # each address, and its file and line
    for name, may_be_any_kind in (listing.names | found).items():
        try:
            document = read_file(name, options)
            if document.kind != "event" and not may_be_any_kind and options.fields == Fields():
                raise Unreadable("is not an event record; to have it checked, name the file itself in `records`")
        except Unreadable as error:
            problems.append(Problem(name, error.line, error.message))
            continue
        if name in listing.names or not document.is_empty:  # such as a .bib file of abbreviations
            own_events, faults = read_events(document, name, options)
            events += own_events
            problems += faults
        unlinked += read_unlinked(document, name)
        unread += [(address, f"{name}:{line}") for address, line in unread_addresses(document).items()]

    problems += [problem for search in searches for problem in search.problems]
    if not (events or problems or unlinked):
        problems += [Problem(display_name(search.top), 1, f"holds no records, and no {_KINDS}") for search in searches]
        advice = f"holds no records ({', '.join(RECORD_SUFFIXES)}); name any other file itself, such as refs.bib"
        problems += [Problem(display_name(path), 1, advice) for path in others]
    notes += [f"{name} {why}" for name, why in sorted(listing.notes.items()) if name not in listing.names]
    notes += notes_on_unread(unread)
    if unlinked:
        notes.append(note_on_unlinked(unlinked))
    problems += _repeated_ids(events)
    return Chronicle(tuple(events), tuple(problems), tuple(notes), tuple(unlinked), (*listing.names, *found))


def read_configured(config: Config, paths: Sequence[str | Path] = (), today: date | None = None) -> Chronicle:
    """The paths that were named, or else those of the configuration."""
    paths = paths or default_paths(config)
    configured = {path.resolve() for path in config.records}
    searched = [path for path in paths if not is_address(path) and Path(path).resolve() not in configured]
    return read_chronicle(paths, ReadOptions.of(config, today), searched=searched)


def default_paths(config: Config) -> Sequence[Path]:
    """At the top of a repository that sets no `records`, and has none in their usual place, that is all of it."""
    is_unset = "records" not in config.model_fields_set and not config.records[0].exists()
    return [Path()] if is_unset and Path(".git").exists() else config.records


def is_address(path: str | Path) -> TypeGuard[str]:
    return isinstance(path, str) and is_web(as_address(path)) and not os.path.lexists(path)


def read_file(name: str, options: ReadOptions) -> Document:
    """With a suffix that we do not know, it may still be records. If it does not seem so, the kinds are listed."""
    other_kind = Unreadable(f"is not a kind of file that provenance reads: records, plain text (.txt), or a {_KINDS}")
    is_known = Path(name).suffix.lower() in (*SUFFIXES, *PLAIN_SUFFIXES)
    try:
        text = decode(read_bytes(Path(name))).text
    except Unreadable:
        start = glimpse(Path(name))
        if is_known or start is None or looks_like_records(start):
            raise
        raise other_kind from None
    if is_known or format_of(name, text).recognises(text):
        return parse(text, name, options)
    with contextlib.suppress(Unreadable):
        if (table := parse(text, name, options)).kind == "entry":
            return table
    raise other_kind


def _given(addresses: Sequence[str]) -> list[Event]:
    urls = map(as_address, dict.fromkeys(addresses))
    citations = tuple(Citation("source", n, url, url, line=n + 1, primary=True) for n, url in enumerate(urls))
    return [Event(COMMAND_LINE, COMMAND_LINE, citations, kind="file")] if citations else []


def _repeated_ids(events: Sequence[Event]) -> Iterator[Problem]:
    """Suggestions and decisions find their event by its id. Other files' keys hold only within the file."""
    first: dict[str, Event] = {}
    for event in (event for event in events if event.kind == "event"):
        other = first.setdefault(event.id, event)
        if other.key != event.key:
            yield Problem(event.file, event.line, f"the id {event.id} is also used at {other.file}:{other.line}")
