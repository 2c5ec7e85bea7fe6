"""Finding the record files among the paths that were named."""

import glob
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from provenance.model.records import Problem
from provenance.records.formats import FORMATS
from provenance.records.formats.json import looks_like_json

SUFFIXES = (*(suffix for each in FORMATS for suffix in each.suffixes), ".txt")
FOLDER_SUFFIXES = (*(suffix for each in FORMATS if each.in_folders for suffix in each.suffixes), ".txt")
_BIBLIOGRAPHIES = (".bib", ".cff")  # which someone who put them among the records would expect to be read
GLIMPSE = 2**16  # bytes by which a file with another name is judged
_EDITORS_LEFTOVERS = re.compile(r"^~\$|^\.#|~$|\.(?:part|sw[a-p])$")
_RECORD_KEYS = [re.compile(rf"(?im)(?:^[ \t-]*|\"){key}\"?\s*:") for key in ("id", "sources", "url")]


@dataclass
class Listing:
    """Names are relative to the working directory."""

    names: dict[str, bool] = field(default_factory=dict)  # whether each was named, and not just found in a folder
    not_named: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # files that look like records and are not named so
    problems: list[Problem] = field(default_factory=list)


def list_files(paths: Sequence[Path]) -> Listing:
    listing = Listing()
    for path in (match for pattern in paths for match in _matches(pattern)):
        if path.is_dir():
            _walk(display_name(path), listing)
        elif path.exists():
            listing.names[display_name(path)] = True
        else:
            advice = "name the records, or set `records` in the configuration"
            listing.problems.append(Problem(display_name(path), 1, f"no such file or folder; {advice}"))
    listing.not_named = sorted(set(listing.not_named).difference(listing.names))
    listing.passed_over = sorted(set(listing.passed_over).difference(listing.names))
    return listing


def display_name(path: Path) -> str:
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # another drive
        return path.as_posix()


def _matches(pattern: Path) -> list[Path]:
    """A name that exists is no glob, whatever brackets it has. `Path.glob` would also enter hidden folders."""
    found = [] if pattern.exists() else glob.glob(str(pattern), recursive=True)  # noqa: PTH207
    return [Path(name) for name in sorted(found)] or [pattern]


def _walk(top: str, listing: Listing) -> None:
    def unlisted(error: OSError) -> None:
        listing.problems.append(Problem(str(error.filename), 1, f"cannot be listed: {error.strerror}"))

    visited: set[Path] = set()
    for folder, folders, files in os.walk(top, onerror=unlisted, followlinks=True):
        real = Path(folder).resolve()
        if real in visited:  # by a link that leads in a circle
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if not _EDITORS_LEFTOVERS.search(name):
                _add(Path(folder, name), listing)


def _add(path: Path, listing: Listing) -> None:
    printable = path.as_posix().encode(errors="replace").decode()
    name = path.name.lower()
    named_as_records = name.endswith(FOLDER_SUFFIXES) and not name.startswith(".")
    if named_as_records and printable != path.as_posix():
        listing.problems.append(Problem(printable, 1, "has a name that is not UTF-8; rename it"))
    elif named_as_records and path.exists() and not path.is_file():
        listing.problems.append(Problem(printable, 1, "is not a regular file"))
    elif named_as_records and not name.endswith(".txt"):
        listing.names.setdefault(printable, False)
    elif name.endswith(_BIBLIOGRAPHIES):
        listing.not_named.append(printable)
    elif path.is_file():
        start = _start_of(path)
        if named_as_records and (start is None or looks_like_json(start)):  # notes and licences are .txt too
            listing.names.setdefault(printable, False)
        elif start and all(key.search(start) for key in _RECORD_KEYS):
            listing.passed_over.append(printable)


def _start_of(path: Path) -> str | None:
    try:
        with path.open("rb") as stream:
            return stream.read(GLIMPSE).replace(b"\0", b"").decode("ascii", "ignore")
    except OSError:
        return None
