"""The files that a list of paths stands for, where each folder is one of records."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from provenance.files.seal import is_our_page
from provenance.model.records import Problem
from provenance.records.formats import FORMATS
from provenance.records.formats.json import looks_like_json
from provenance.records.formats.yaml import looks_like_records

RECORD_SUFFIXES = (*(suffix for each in FORMATS if each.in_folders for suffix in each.suffixes), ".txt")
PACKAGES = frozenset({"node_modules", "site-packages"})  # other people's, even where git does not ignore them
GLIMPSE = 2**16  # bytes by which a file is judged before it is read
_BIBLIOGRAPHIES = (".bib", ".cff", ".ris")  # which someone who put them among the records would expect to be read
_EDITORS_LEFTOVERS = re.compile(r"^~\$|^\.#|~$|\.(?:part|sw[a-p])$")


@dataclass
class Listing:
    """Names are relative to the working directory."""

    names: dict[str, bool] = field(default_factory=dict)  # whether each may be of any kind, or has to hold records
    notes: dict[str, str] = field(default_factory=dict)  # by name: why it is not read
    problems: list[Problem] = field(default_factory=list)

    def walk(self, top: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
        """As `os.walk`, in order, without hidden folders and editors' leftovers, and entering each folder once."""

        def unlisted(error: OSError) -> None:
            self.problems.append(Problem(str(error.filename), 1, f"cannot be listed: {error.strerror}"))

        visited: set[Path] = set()
        for folder, folders, files in os.walk(display_name(top), onerror=unlisted, followlinks=True):
            real = Path(folder).resolve()
            if real in visited:  # by a link
                folders.clear()
                continue
            visited.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            yield Path(folder), folders, sorted(name for name in files if not _EDITORS_LEFTOVERS.search(name))

    def can_be_read(self, path: Path) -> bool:
        """If not, that is a problem."""
        name = printable(path.as_posix())
        if name != path.as_posix():
            self.problems.append(Problem(name, 1, "has a name that is not UTF-8; rename it"))
        elif path.exists() and not path.is_file():
            self.problems.append(Problem(name, 1, "is not a regular file"))
        else:
            return True
        return False


def list_files(paths: Sequence[Path], own_folders: Sequence[Path] = ()) -> Listing:
    listing = Listing()
    own = {folder.resolve() for folder in own_folders}
    for path in (match for pattern in paths for match in matches(pattern)):
        if path.is_dir():
            for folder, folders, files in listing.walk(path):
                folders[:] = [name for name in folders if (folder / name).resolve() not in own]
                for name in files:
                    _add(folder / name, listing)
        elif path.exists():
            listing.names[display_name(path)] = True
        else:
            advice = "name what to check, as in `provenance check .`, or set `records` in the configuration"
            listing.problems.append(Problem(display_name(path), 1, f"no such file or folder; {advice}"))
    return listing


def display_name(path: Path) -> str:
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # another drive
        return path.as_posix()


def printable(name: str) -> str:
    """A file's name may have bytes that are not UTF-8."""
    return name.encode(errors="replace").decode()


def matches(pattern: Path) -> list[Path]:
    """A name that exists is no glob, whatever brackets it has."""
    found = [] if pattern.exists() else sorted(set(_expanded(pattern)), key=str)
    return [path for path in found if not is_our_page(path)] or [pattern]


def _expanded(pattern: Path) -> Iterator[Path]:
    """`glob`'s own `**` would go round a loop of links for hours, and take in what `npm install` adds."""
    if "**" not in pattern.parts:
        yield from map(Path, glob.glob(str(pattern)))  # noqa: PTH207 (`Path.glob` would enter hidden folders)
        return
    stars = pattern.parts.index("**")
    rest = pattern.parts[stars + 1 :] or ("*",)
    for top in _expanded(Path(*pattern.parts[:stars])):
        for folder, folders, _ in Listing().walk(top):
            folders[:] = [name for name in folders if name not in PACKAGES]
            yield from _expanded(Path(glob.escape(str(folder)), *rest))


def glimpse(path: Path) -> str | None:
    """The ASCII in the start of a file, whatever its encoding."""
    try:
        with path.open("rb") as stream:
            return stream.read(GLIMPSE).replace(b"\0", b"").decode("ascii", "ignore")
    except OSError:
        return None


def _add(path: Path, listing: Listing) -> None:
    shown = printable(path.as_posix())
    name = path.name.lower()
    named_as_records = name.endswith(RECORD_SUFFIXES) and not name.startswith(".")
    if named_as_records and not listing.can_be_read(path):
        return
    if named_as_records and not name.endswith(".txt"):
        listing.names.setdefault(shown, False)
    elif name.endswith(_BIBLIOGRAPHIES):
        listing.notes[shown] = "is read only if it is named in `records`."
    elif path.is_file():
        start = glimpse(path)
        if named_as_records and (start is None or looks_like_json(start)):  # notes and licences are .txt too
            listing.names.setdefault(shown, False)
        elif start and looks_like_records(start) and "url" in start.lower():
            listing.notes[shown] = "looks like records, and was passed over because of its name."
