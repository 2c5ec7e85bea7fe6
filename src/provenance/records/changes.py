"""What a change in git has done to the citations."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from provenance.files.git import GitError, git, git_text
from provenance.files.textfile import Unreadable, decode
from provenance.model.records import Citation, Event, UnlinkedEntry
from provenance.records.events import read_events, read_unlinked
from provenance.records.formats import SUFFIXES, parse
from provenance.records.interface import ReadOptions
from provenance.records.listing import RECORD_SUFFIXES
from provenance.records.tree import Document

Cited = tuple[Event, Citation]


@dataclass(frozen=True, slots=True)
class Touched:
    """The citations that a change is answerable for, and those that it only reworded."""

    added: list[Cited]  # a new event, URL or `primary`
    edited: list[Cited]  # a new title, author, date, quote or claim


class Change:
    """The working tree, untracked files included, beside its merge base with a ref."""

    def __init__(self, ref: str) -> None:
        try:
            self._top = Path(git_text("rev-parse", "--show-toplevel"))
            self._base = git_text("merge-base", "--end-of-options", ref, "HEAD")
        except GitError as error:
            raise GitError(f"no merge base with {ref!r} ({error}); a shallow clone needs its history fetched") from None
        at_base = _names(git("ls-tree", "-r", "-z", "--name-only", "--full-tree", self._base))
        differing = _names(git("-C", str(self._top), "diff", "--name-only", "--no-renames", "-z", self._base, "--"))
        self._modified = at_base & differing
        self._untouched = {self._top / name for name in at_base - differing}

    def touches(self, path: Path) -> bool:
        """Whether a file in the repository was added, edited or deleted."""
        places = {path.resolve(), path.parent.resolve() / path.name}  # a link, and what it points to
        inside = [place for place in places if place.is_relative_to(self._top) and place not in self._untouched]
        return any(place.exists() or place.relative_to(self._top).as_posix() in self._modified for place in inside)

    def citations(self, cited: Sequence[Cited], options: ReadOptions) -> Touched:
        paths = {event.file: Path(event.file).resolve() for event, _ in cited}
        old = self._old_citations({path: file for file, path in paths.items()}, options)
        old_places = {_place(*pair) for pair in old}
        old_wordings = {_wording(*pair) for pair in old}
        new = [
            pair for pair in cited if paths[pair[0].file] not in self._untouched and _wording(*pair) not in old_wordings
        ]
        return Touched(
            added=[pair for pair in new if _place(*pair) not in old_places],
            edited=[pair for pair in new if _place(*pair) in old_places],
        )

    def entries(self, unlinked: Sequence[UnlinkedEntry], options: ReadOptions) -> list[UnlinkedEntry]:
        """Those with no address that are new or edited."""
        paths = {file: Path(file).resolve() for file in {entry.file for entry in unlinked}}
        touched = [entry for entry in unlinked if paths[entry.file] not in self._untouched]
        before = self._old_documents({path: file for file, path in paths.items()}, options) if touched else ()
        old = {_entry_wording(entry) for document, name in before for entry in read_unlinked(document, name)}
        return [entry for entry in touched if _entry_wording(entry) not in old]

    def _old_citations(self, records: dict[Path, str], options: ReadOptions) -> list[Cited]:
        events = (event for each in self._old_documents(records, options) for event in read_events(*each, options)[0])
        return [(event, citation) for event in events for citation in event.citations]

    def _old_documents(self, records: dict[Path, str], options: ReadOptions) -> Iterator[tuple[Document, str]]:
        for name in self._modified:
            path = self._top / name
            may_have_moved = name.lower().endswith(RECORD_SUFFIXES if path.exists() else (*SUFFIXES, ".txt"))
            if may_have_moved or path in records:
                with contextlib.suppress(Unreadable, GitError):  # what could not be read then is new now
                    content = git("cat-file", "blob", f"{self._base}:{name}")
                    file = records.get(path, name)
                    document = parse(decode(content).text, file, options)
                    if document.kind != "file" or path in records or not path.exists():
                        yield document, file


def _names(listing: bytes) -> set[str]:
    return {os.fsdecode(name) for name in listing.split(b"\0") if name}


def _entry_wording(entry: UnlinkedEntry) -> tuple[object, ...]:
    return entry.key, entry.work.title, entry.work.year, *entry.work.authors


def _place(event: Event, citation: Citation) -> tuple[object, ...]:
    """A text's links are the same ones when the file is renamed."""
    return "" if event.kind == "file" else event.id, citation.url, citation.primary


def _wording(event: Event, citation: Citation) -> tuple[object, ...]:
    described = citation.work, citation.type, citation.published_date, citation.accessed_at
    claim = "" if event.kind == "file" else citation.citing_text  # a text's sentences are reworded all the time
    return *_place(event, citation), *described, citation.quotes, claim, *event.claim.values()
