"""Finding and reading a chronicle's record files."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from provenance.model.records import Chronicle, Event, Problem
from provenance.records.events import read_events
from provenance.records.formats import FORMATS, format_of
from provenance.records.formats.json import looks_like_json
from provenance.textfile import Unreadable, decode, read_bytes

SUFFIXES = (*(suffix for each in FORMATS for suffix in each.suffixes), ".txt")


def read_chronicle(paths: Sequence[Path]) -> Chronicle:
    problems: list[Problem] = []
    events: list[Event] = []
    for name in record_files(paths, problems):
        try:
            found, faults = read_content(read_bytes(Path(name)), name)
        except Unreadable as error:
            found, faults = [], [Problem(name, error.line, error.message)]
        events += found
        problems += faults
    if not events and not problems:
        suffixes = ", ".join(SUFFIXES)
        problems += [Problem(display_name(path), 1, f"holds no records ({suffixes})") for path in paths or [Path()]]
    return Chronicle(tuple(events), tuple(problems))


def read_content(content: bytes, name: str) -> tuple[list[Event], list[Problem]]:
    text = decode(content).text
    return read_events(format_of(name, text).parse(text, name), name)


def record_files(paths: Sequence[Path], problems: list[Problem]) -> list[str]:
    """Names relative to the working directory, each once. What cannot be listed is added to `problems`."""
    names: list[str] = []
    for path in paths:
        if path.is_dir():
            names += _walk(display_name(path), problems)
        elif path.exists():
            names.append(display_name(path))
        else:
            problems.append(
                Problem(
                    display_name(path), 1, "no such file or folder; name the records, or set `records` in the config"
                )
            )
    return list(dict.fromkeys(names))


def display_name(path: Path) -> str:
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # another drive
        return path.as_posix()


def _walk(top: str, problems: list[Problem]) -> Iterator[str]:
    def unlisted(error: OSError) -> None:
        problems.append(Problem(str(error.filename), 1, f"cannot be listed: {error.strerror}"))

    visited: set[Path] = set()
    for folder, folders, files in os.walk(top, onerror=unlisted, followlinks=True):
        real = Path(folder).resolve()
        folders[:] = [] if real in visited else sorted(name for name in folders if not name.startswith("."))
        for name in [] if real in visited else sorted(files):
            path = Path(folder, name)
            if name.startswith((".", "~$")) or not name.lower().endswith(SUFFIXES):
                continue
            if (printable := path.as_posix().encode(errors="replace").decode()) != path.as_posix():
                problems.append(Problem(printable, 1, "has a name that is not UTF-8; rename it"))
            elif path.exists() and not path.is_file():
                problems.append(Problem(printable, 1, "is not a regular file"))
            elif not name.lower().endswith(".txt") or _holds_json(path):
                yield printable
        visited.add(real)


def _holds_json(path: Path) -> bool:
    """Notes and licences are .txt too. One that cannot be opened is kept, so that it gets named."""
    try:
        with path.open("rb") as stream:
            start = stream.read(1024)
    except OSError:
        return True
    return looks_like_json(start.replace(b"\0", b"").decode("ascii", "ignore"))
