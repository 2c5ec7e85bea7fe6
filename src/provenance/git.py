"""What we ask of git: which citations are new, and where the repository can be browsed."""

import contextlib
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from provenance.errors import InputError
from provenance.model.records import Citation, Event
from provenance.records.files import SUFFIXES, read_content
from provenance.textfile import Unreadable

Cited = tuple[Event, Citation]


class GitError(InputError):
    """git failed, and this is what it said."""


def git(*arguments: str, given: bytes = b"", environment: Mapping[str, str] = {}) -> bytes:
    variables = {**os.environ, "GIT_TERMINAL_PROMPT": "0", **environment}
    try:
        done = subprocess.run(["git", *arguments], input=given, capture_output=True, env=variables, timeout=600)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(f"git {arguments[0]} could not be run: {error}") from None
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())
        raise GitError(f"git {arguments[0]} failed" + (f": {said}" if said else ""))
    return done.stdout


def git_text(*arguments: str, given: bytes = b"", environment: Mapping[str, str] = {}) -> str:
    return os.fsdecode(git(*arguments, given=given, environment=environment)).strip()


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


def browse_url(configured: str) -> str:
    """The web address under which the working directory's files are found, or nothing."""
    try:
        prefix, _, commit = git_text("rev-parse", "--show-prefix", "HEAD").rpartition("\n")
        remote = configured or git_text("remote", "get-url", "origin")
    except GitError:
        return f"{configured}/blob/HEAD/" if configured else ""
    # Only hosts whose layout we know, and never the credentials that a remote may carry.
    known = re.fullmatch(r"(?:\w+://)?(?:[^/@]+@)?(github\.com|gitlab\.com)[:/]([\w./-]+?)(?:\.git)?/?", remote)
    repository = configured or (f"https://{known[1]}/{known[2]}" if known else "")
    return f"{repository}/blob/{commit}/{quote(prefix)}" if repository else ""


def _names(listing: bytes) -> set[str]:
    return {os.fsdecode(name) for name in listing.split(b"\0") if name}


def _identity(event: Event, citation: Citation) -> tuple[str, str, bool]:
    return event.id, citation.url, citation.primary
