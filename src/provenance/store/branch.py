"""The history database on a git branch of its own, for machines on which nothing lasts."""

import os
from pathlib import Path

from provenance.errors import InputError
from provenance.git import GitError, git, git_text
from provenance.textfile import write_atomically

_AUTHOR = {"NAME": "provenance", "EMAIL": "provenance@localhost"}


def restore(database: Path, remote: str, branch: str) -> bool:
    """False if there is no such branch yet. A remote that cannot be reached raises, and is never taken for that."""
    if database.exists():
        raise InputError(f"{database} exists already, and restoring would overwrite it")
    if not git_text("ls-remote", "--heads", "--end-of-options", remote, f"refs/heads/{branch}"):
        return False
    git("fetch", "--quiet", "--no-tags", "--end-of-options", remote, f"+refs/heads/{branch}:{_base(branch)}")
    write_atomically(database, git("cat-file", "blob", f"{_base(branch)}:{database.name}"))
    return True


def save(database: Path, remote: str, branch: str) -> None:
    """The branch is one commit, so that it never grows. It is replaced only if it is still what was restored."""
    blob = git_text("hash-object", "-w", "--no-filters", "--", str(database))
    tree = git_text("mktree", given=f"100644 blob {blob}\t{database.name}\n".encode())
    identity = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in _AUTHOR.items()}
    commit = git_text("commit-tree", tree, "-m", "Save the check history", environment={**identity, **os.environ})
    restored = git_text("for-each-ref", "--format=%(objectname)", _base(branch))
    lease = f"--force-with-lease=refs/heads/{branch}:{restored}"
    try:
        git("push", "--quiet", lease, "--end-of-options", remote, f"{commit}:refs/heads/{branch}")
    except GitError as error:
        hint = f"; {branch} holds a history that this one was not restored from" if "stale info" in str(error) else ""
        raise GitError(f"{error}{hint}") from None
    git("update-ref", _base(branch), commit)


def _base(branch: str) -> str:
    return f"refs/provenance/{branch}"
