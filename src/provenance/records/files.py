"""Reading a chronicle's record files."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeGuard

from provenance.config.keys import Config, Fields
from provenance.files.textfile import Unreadable, decode, read_bytes
from provenance.model.records import COMMAND_LINE, Chronicle, Citation, Event, Problem, UnlinkedEntry
from provenance.records.events import read_events, read_unlinked
from provenance.records.formats import parse
from provenance.records.interface import ReadOptions
from provenance.records.listing import FOLDER_SUFFIXES, display_name, list_files
from provenance.records.slips import MAX_URL_LENGTH
from provenance.records.unread import unread_addresses
from provenance.text.redaction import redacted
from provenance.text.urls import as_address, is_web
from provenance.text.words import counted

MOST_NAMED = 20  # unread addresses, or entries with no address, before the rest are only counted
MOST_SHOWN = 200  # characters of such an address or an entry's name


def read_chronicle(paths: Sequence[str | Path], options: ReadOptions | None = None) -> Chronicle:
    """`paths` are files, folders, globs, and addresses that are to be checked with no file."""
    options = options or ReadOptions()
    addresses = [path for path in paths if is_address(path)]
    listing = list_files([Path(path) for path in paths if path not in addresses])
    events, problems = _given(addresses), listing.problems
    unlinked: list[UnlinkedEntry] = []
    unread: list[tuple[str, str]] = []  # each address, and its file and line
    for name, was_named in listing.names.items():
        try:
            document = parse(decode(read_bytes(Path(name))).text, name, options)
            if document.kind != "event" and not was_named and options.fields == Fields():
                raise Unreadable("is not an event record; to have it checked, name the file itself in `records`")
        except Unreadable as error:
            problems.append(Problem(name, error.line, error.message))
            continue
        found, faults = read_events(document, name, options)
        events += found
        problems += faults
        unlinked += read_unlinked(document, name)
        unread += [(address, f"{name}:{line}") for address, line in unread_addresses(document).items()]
    if not (events or problems or unlinked):
        advice = f"holds no records ({', '.join(FOLDER_SUFFIXES)}); name any other file itself, such as refs.bib"
        problems += [Problem(display_name(Path(path)), 1, advice) for path in paths or ["."]]
    notes = [f"{name} looks like records, and was passed over because of its name." for name in listing.passed_over]
    notes += [f"{name} is read only if it is named in `records`." for name in listing.not_named]
    notes += _notes_on_unread(unread)
    if unlinked:
        notes.append(_note_on_unlinked(unlinked))
    return Chronicle(tuple(events), (*problems, *_repeated_ids(events)), tuple(notes), tuple(unlinked))


def read_configured(config: Config, paths: Sequence[Path] = ()) -> Chronicle:
    return read_chronicle(paths or config.records, ReadOptions.of(config))


def read_content(content: bytes, name: str, options: ReadOptions | None = None) -> tuple[list[Event], list[Problem]]:
    options = options or ReadOptions()
    return read_events(parse(decode(content).text, name, options), name, options)


def is_address(path: str | Path) -> TypeGuard[str]:
    return isinstance(path, str) and is_web(as_address(path)) and not os.path.lexists(path)


def _given(addresses: Sequence[str]) -> list[Event]:
    urls = map(as_address, dict.fromkeys(addresses))
    citations = tuple(Citation("source", n, url, url, line=n + 1, primary=True) for n, url in enumerate(urls))
    return [Event(COMMAND_LINE, COMMAND_LINE, citations, kind="file")] if citations else []


def _notes_on_unread(unread: Sequence[tuple[str, str]]) -> Iterator[str]:
    for address, place in unread[:MOST_NAMED]:
        yield f"{place}: {_shown(address)} was not read as a citation, so it was not checked."
    if rest := unread[MOST_NAMED:]:
        yield f"{counted(len(rest), 'more address was', 'more addresses were')} not read, from {rest[0][1]} on."


def _note_on_unlinked(entries: Sequence[UnlinkedEntry]) -> str:
    names = [
        f"{_shown(entry.key or entry.work.title or 'no name')} ({entry.file}:{entry.line})"
        for entry in entries[:MOST_NAMED]
    ]
    if rest := entries[MOST_NAMED:]:
        names.append(f"and {len(rest):,} more")
    return f"{counted(len(entries), 'entry has', 'entries have')} no link or identifier to check: {', '.join(names)}."


def _shown(text: str) -> str:
    """Secrets go before it is cut, since half of one would not be recognised."""
    text = " ".join(redacted(text[:MAX_URL_LENGTH]).split())
    return text if len(text) <= MOST_SHOWN else f"{text[:MOST_SHOWN]}…"


def _repeated_ids(events: Sequence[Event]) -> Iterator[Problem]:
    """Suggestions and decisions find their event by its id. Other files' keys hold only within the file."""
    first: dict[str, Event] = {}
    for event in (event for event in events if event.kind == "event"):
        other = first.setdefault(event.id, event)
        if other.key != event.key:
            yield Problem(event.file, event.line, f"the id {event.id} is also used at {other.file}:{other.line}")
