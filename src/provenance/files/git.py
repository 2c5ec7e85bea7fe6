"""Running git."""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from provenance.errors import InputError

_AUTHOR = {"NAME": "provenance", "EMAIL": "provenance@localhost"}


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


def remote_head(remote: str, branch: str, environment: Mapping[str, str] = {}) -> str:
    """Empty if there is no such branch yet. A remote that cannot be reached raises, and is never taken for that."""
    arguments = ("ls-remote", "--heads", "--end-of-options", remote, f"refs/heads/{branch}")
    return git_text(*arguments, environment=environment).partition("\t")[0]


def commit_tree(tree: str, message: str, parent: str = "", environment: Mapping[str, str] = {}) -> str:
    """Returns the commit. It needs no identity in git, which a CI machine lacks."""
    identity = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in _AUTHOR.items()}
    parents = ["-p", parent] if parent else []
    return git_text("commit-tree", tree, *parents, "-m", message, environment={**identity, **os.environ, **environment})


def tracked_names(folder: Path) -> set[str]:
    """The files in a folder that git tracks. Outside a repository there are none."""
    try:
        return set(git_text("-C", str(folder), "ls-files").splitlines())
    except GitError:
        return set()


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
