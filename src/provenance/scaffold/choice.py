"""What `init` puts in `records`: the files that `check .` would read, in few words."""

import glob
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from provenance.errors import InputError
from provenance.files.textfile import Unreadable
from provenance.records.discovery import Holds, Search, some_of
from provenance.records.files import read_file
from provenance.records.formats.yaml import looks_like_records
from provenance.records.interface import ReadOptions
from provenance.records.listing import RECORD_SUFFIXES, glimpse, list_files, matches


def choose_records(options: ReadOptions) -> tuple[list[str], list[str]]:
    """The paths and globs, and what to tell the user of the search."""
    search = Search(Path(), options)
    documents = [name for name in search.found[Holds.CITATIONS] if not _is_empty(name, options)]
    if search.records:
        # A chronicle's README is not its evidence.
        others = _as_globs([*documents, *search.found[Holds.TABLE]])
        hints = [f"To check these too, add them to `records`: {some_of(others)}"] if others else []
        return _as_folders(search.records), hints
    if documents:
        return _as_globs(documents), list(search.notes())
    if tables := search.found[Holds.TABLE]:
        return tables, []
    raise InputError("found no records, bibliography or document under this folder; name them with --records")


def _is_empty(name: str, options: ReadOptions) -> bool:
    """A bibliography with no entries is a problem once it is named."""
    try:
        return read_file(name, options).is_empty
    except Unreadable:
        return False


def _as_globs(names: Sequence[str]) -> list[str]:
    """Each is the widest below its top folder that takes in no other file, so that files to come are checked too."""
    wanted = set(map(Path, names))

    @cache
    def fits(pattern: str) -> bool:
        found = matches(Path(pattern))
        return len(found) > 1 and wanted.issuperset(found)

    def widest(path: Path) -> str:
        if path.suffix.lower() in RECORD_SUFFIXES:  # the next YAML or JSON file may be anything
            return path.as_posix()
        below = [Path(glob.escape(str(folder)), "**") for folder in reversed(path.parents[:-1])]
        patterns = ((folder / f"*{path.suffix}").as_posix() for folder in (*below, Path(glob.escape(str(path.parent)))))
        return next(filter(fits, patterns), path.as_posix())

    return sorted({widest(Path(name)) for name in names})


def _as_folders(names: Sequence[str]) -> list[str]:
    """Their folder, or its parent where they are split up by year or the like. Beside other data, the files."""
    records = set(names)
    by_folder: dict[Path, list[str]] = defaultdict(list)
    for name in names:
        by_folder[Path(name).parent].append(name)

    @cache
    def fits(folder: Path) -> bool:
        held = list_files([folder]).names
        return all(name in records or looks_like_records(glimpse(Path(name)) or "") for name in held)

    chosen: set[Path] = set()
    for folder, files in by_folder.items():
        has_siblings = any(other.parent == folder.parent and other != folder for other in by_folder)
        candidates = [folder.parent, folder] if has_siblings else [folder]
        widest = next((each for each in candidates if each != Path() and fits(each)), None)
        chosen.update([widest] if widest else map(Path, files))
    return sorted(path.as_posix() for path in chosen if chosen.isdisjoint(path.parents))
