"""Which citations a change in git has added."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from provenance.git import GitError, git, git_text
from provenance.model.records import Citation, Event
from provenance.records.files import SUFFIXES, read_content
from provenance.textfile import Unreadable

Cited = tuple[Event, Citation]


def new_since(ref: str, cited: Sequence[Cited]) -> list[Cited]:
    """The citations whose event, URL or `primary` the merge base with `ref` does not have."""
    try:
        top = Path(git_text("rev-parse", "--show-toplevel"))
        base = git_text("merge-base", "--end-of-options", ref, "HEAD")
    except GitError as error:
        raise GitError(f"no merge base with {ref!r} ({error}); a shallow clone needs its history fetched") from None
    at_base = _names(git("ls-tree", "-r", "-z", "--name-only", "--full-tree", base))
    changed = _names(git("-C", str(top), "diff", "--name-only", "--no-renames", "-z", base, "--"))
    files = {event.file: Path(event.file).resolve() for event, _ in cited}
    record_paths = set(files.values())
    old: set[tuple[str, str, bool]] = set()
    for name in changed & at_base:
        if name.lower().endswith(SUFFIXES) or top / name in record_paths:
            with contextlib.suppress(Unreadable, GitError):  # what could not be read then is new now
                events, _ = read_content(git("cat-file", "blob", f"{base}:{name}"), name)
                old.update(_identity(event, citation) for event in events for citation in event.citations)
    untouched = {top / name for name in at_base - changed}
    return [pair for pair in cited if files[pair[0].file] not in untouched and _identity(*pair) not in old]


def _names(listing: bytes) -> set[str]:
    return {os.fsdecode(name) for name in listing.split(b"\0") if name}


def _identity(event: Event, citation: Citation) -> tuple[str, str, bool]:
    return event.id, citation.url, citation.primary
