"""Searching a folder for documents and bibliographies, for `check` and `init` alike."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from provenance.config.keys import Fields
from provenance.config.loader import DEFAULT_PATH
from provenance.files.git import GitError, git
from provenance.files.seal import is_our_page
from provenance.files.textfile import Unreadable, decode, read_bytes
from provenance.records.formats import SUFFIXES, format_of, parse
from provenance.records.formats.csv import CSV
from provenance.records.formats.json import looks_like_json
from provenance.records.formats.yaml import looks_like_records
from provenance.records.interface import ReadOptions
from provenance.records.listing import PACKAGES, RECORD_SUFFIXES, Listing, display_name, glimpse, list_files, printable
from provenance.records.tree import Node, items_of, text_of
from provenance.text.words import counted

MOST_NAMED = 5


class Holds(Enum):
    """What a search takes a file for."""

    CITATIONS = auto()  # a document or a bibliography; or ours and broken, which reading it will tell the user
    RECORDS = auto()  # events, or rows that `[fields]` describes
    TABLE = auto()  # it may be a dataset of a million addresses, so it is read only when it is named
    OTHER_DATA = auto()  # another program's YAML or JSON
    NOTHING = auto()


class Search:
    """The files below a folder by what they hold, and what was not looked at."""

    def __init__(self, top: Path, options: ReadOptions) -> None:
        self.top = top
        self.found: dict[Holds, list[str]] = defaultdict(list)
        self._options = options
        self._listing = Listing()
        self._ignored = _ignored_by_git(top)
        self._left_out: list[str] = []
        self._projects: list[Path] = []  # other repositories, and folders with a configuration of their own
        # Where several names lead to one file, the one that is no link comes first, and the others are dropped.
        seen: set[Path] = set()
        for path in sorted(self._files(), key=lambda path: path.absolute() != path.resolve()):
            if path.resolve() not in seen and self._listing.can_be_read(path):
                seen.add(path.resolve())
                self.found[_what_it_holds(path, options)].append(path.as_posix())
        self.problems = self._listing.problems

    @cached_property
    def records(self) -> list[str]:
        """A folder that has any is a folder of records. They may be in a submodule, or be all that git ignores."""
        if self.found[Holds.RECORDS]:
            return self.found[Holds.RECORDS]
        submodules = [folder for folder in self._projects if not (folder / DEFAULT_PATH).exists()]
        unseen = list_files(submodules if self.found[Holds.CITATIONS] else [self.top], self._options.own_folders)
        return [name for name in unseen.names if _what_it_holds(Path(name), self._options) is Holds.RECORDS]

    def notes(self) -> Iterator[str]:
        """What was found, and what was left out."""
        files = self.found[Holds.CITATIONS]
        if self.records:
            if files:
                so = "so the documents beside it are read only when named"
                yield f"{self.records[0]} holds records, {so}: {some_of(files)}."
            return
        if files:
            kinds = Counter(Path(name).suffix.lower() for name in files).most_common()
            listed = ", ".join(f"{count:,} {suffix}" for suffix, count in kinds)
            yield f"The search of {display_name(self.top)}/ found {counted(len(files), 'file')}: {listed}."
        if others := self.found[Holds.OTHER_DATA]:
            are_not = counted(len(others), "YAML or JSON file that is", "YAML or JSON files that are")
            yield f"Left out {are_not} not a bibliography."
        if tables := self.found[Holds.TABLE]:
            yield f"A table of addresses is checked only when it is named: {some_of(tables)}."
        if self._left_out:
            yield f"Left out what git ignores, installed packages and other projects: {some_of(self._left_out)}."

    def _files(self) -> Iterator[Path]:
        own = {folder.resolve() for folder in self._options.own_folders}
        for folder, folders, files in self._listing.walk(self.top):
            folders[:] = [name for name in folders if self._is_entered(folder / name, own)]
            for path in (folder / name for name in files if not name.startswith(".")):
                if not path.name.lower().endswith((*SUFFIXES, *RECORD_SUFFIXES)) or not path.exists():
                    continue
                if path in self._ignored:
                    self._left_out.append(path.as_posix())
                else:
                    yield path

    def _is_entered(self, folder: Path, own: set[Path]) -> bool:
        if folder.resolve() in own or folder.name == "__pycache__":
            return False
        if folder.is_symlink() and folder.resolve().is_relative_to(self.top.resolve()):
            return False  # it is reached by its own name, unless it is left out
        is_installed = folder in self._ignored or folder.name in PACKAGES
        is_project = any(os.path.lexists(folder / mark) for mark in (".git", DEFAULT_PATH))
        if is_project and not is_installed:
            self._projects.append(folder)
        if is_installed or is_project or folder.is_symlink():
            self._left_out.append(f"{folder.as_posix()}/")
            return False
        return True


def some_of(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMED:,} more" if names[MOST_NAMED:] else ""
    return printable(", ".join(names[:MOST_NAMED]) + more)


def _ignored_by_git(top: Path) -> set[Path]:
    """A folder stands for all that is in it. Outside a repository, or within an ignored folder, there are none."""
    try:
        listed = git("-C", str(top), "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    except GitError:
        return set()
    return {Path(display_name(top), os.fsdecode(name)) for name in listed.split(b"\0") if name}


def _what_it_holds(path: Path, options: ReadOptions) -> Holds:
    name = path.as_posix()
    if name.lower().endswith(CSV.suffixes):
        return _what_a_table_holds(path, options)
    if not name.lower().endswith(RECORD_SUFFIXES):
        return Holds.NOTHING if is_our_page(path) else Holds.CITATIONS  # an export repeats what the others cite
    start = glimpse(path) or ""
    if name.lower().endswith(".txt") and not looks_like_json(start):
        return Holds.NOTHING
    # Any lock file has a `url`, and may be large, so most are never parsed.
    is_bibliography = not format_of(name, start).in_folders
    is_described = options.fields != Fields()
    if not (is_bibliography or is_described or looks_like_records(start)):
        return Holds.OTHER_DATA
    try:
        document = parse(decode(read_bytes(path)).text, name, options)
    except Unreadable:
        is_ours = is_bibliography or looks_like_records(start)
        return Holds.CITATIONS if is_ours and "{{" not in start else Holds.OTHER_DATA  # a template never parses
    if is_bibliography:
        is_titled = any(text_of(entry.get("title")) for entry in (*document.events, *document.unlinked))
        return Holds.CITATIONS if is_titled else Holds.OTHER_DATA
    if document.kind == "event":
        return Holds.RECORDS if any(map(_is_event, document.events)) else Holds.OTHER_DATA
    return Holds.RECORDS if is_described else Holds.OTHER_DATA


def _what_a_table_holds(path: Path, options: ReadOptions) -> Holds:
    try:
        has_rows = bool(CSV.parse(glimpse(path) or "", path.name, options).events)
    except Unreadable:
        has_rows = False
    if not has_rows:
        return Holds.NOTHING
    return Holds.TABLE if options.fields == Fields() else Holds.CITATIONS


def _is_event(node: Node) -> bool:
    """Other programs' files have `sources` too."""
    cites = any(source.find("url") for source in items_of(node.get("sources")))
    return bool(node.get("id") and node.get("sources") and (cites or node.get("verification")))
