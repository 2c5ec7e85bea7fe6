"""Finding the files under the working directory that hold citations."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from provenance.config.keys import Fields
from provenance.errors import InputError
from provenance.files.textfile import Unreadable, decode, read_bytes
from provenance.model.records import Event
from provenance.records.files import read_chronicle, read_content
from provenance.records.formats import format_of
from provenance.records.interface import ReadOptions
from provenance.records.listing import SUFFIXES

LIST_OF_LINKS = 20  # a text with fewer is not taken for a reading list
_NOT_RECORDS = frozenset({"node_modules", "state", "reports", "dist", "build", "venv", "provenance-demo"})


def find_records(options: ReadOptions) -> tuple[list[str], list[str]]:
    """What to check, and other files that could be: a chronicle's README is not its evidence."""
    events = {path: found for path in _files() if (found := _events_in(path, options))}
    chronicle = [path for path, found in events.items() if found[0].kind == "event"]
    others = {path.as_posix(): found for path, found in events.items() if path not in chronicle}
    bibliographies = [name for name, found in others.items() if found[0].kind == "entry"]
    texts = {name: len(found[0].citations) for name, found in others.items() if found[0].kind == "file"}
    has_bibliography = any(not name.lower().endswith(".cff") for name in bibliographies)
    lists = [name for name, links in texts.items() if links >= (LIST_OF_LINKS if has_bibliography or chronicle else 1)]
    if chronicle:
        return _folder_of(chronicle, options), [*bibliographies, *lists]
    if not bibliographies and not lists:
        raise InputError("found no records, bibliography or links under this folder; name them with --records")
    return [*bibliographies, *lists], []


def _files() -> Iterator[Path]:
    for folder, folders, files in os.walk("."):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _NOT_RECORDS)
        yield from (Path(folder, name) for name in sorted(files) if name.lower().endswith(SUFFIXES) and name[0] != ".")


def _events_in(path: Path, options: ReadOptions) -> list[Event]:
    """Any configuration or lock file has a `url`, so a YAML or JSON table counts only once `[fields]` describes it."""
    try:
        content = read_bytes(path)
        events, _ = read_content(content, path.as_posix(), options)
        is_general = format_of(path.name, decode(content).text).in_folders
    except Unreadable:
        return []
    return [] if events and is_general and events[0].kind != "event" and options.fields == Fields() else events


def _folder_of(files: Sequence[Path], options: ReadOptions) -> list[str]:
    """The folder that holds the most of them, or its parent where they are split up by year or the like."""
    counts = Counter(path.parent for path in files)
    best = counts.most_common(1)[0][0]
    if best == Path():  # beside other files, which would be problems
        return [path.as_posix() for path in files if path.parent == best]
    has_siblings = any(folder.parent == best.parent and folder != best for folder in counts)
    use_parent = has_siblings and best.parent != Path() and not read_chronicle([best.parent], options).problems
    return [(best.parent if use_parent else best).as_posix()]
