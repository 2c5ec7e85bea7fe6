"""The history database on a git branch of its own, for machines on which nothing lasts."""

import os
from pathlib import Path

from provenance.errors import InputError
from provenance.git import GitError, git, git_text
from provenance.settings import Config
from provenance.store.database import DATABASE_FILE, open_state
from provenance.store.lock import exclusive
from provenance.textfile import write_atomically

_NOT_NEEDED = "The history is at `database_url`, so no branch is needed."
_AUTHOR = {"NAME": "provenance", "EMAIL": "provenance@localhost"}


def restore_history(config: Config, remote: str, branch: str) -> str:
    """Returns what was done, as a sentence."""
    if config.database_url:
        return _NOT_NEEDED
    with exclusive(config.state_dir, "writer"):
        found = _restore(config.state_dir / DATABASE_FILE, remote, branch)
    return f"Restored the history from {branch}." if found else f"There is no {branch} yet; history starts here."


def save_history(config: Config, remote: str, branch: str) -> str:
    """Returns what was done, as a sentence."""
    database = config.state_dir / DATABASE_FILE
    if config.database_url:
        return _NOT_NEEDED
    if not database.exists():
        return "There is no history to save."
    with open_state(config, write=True):  # opening it rolls back whatever a killed run left half done
        _save(database, remote, branch)
    return f"Saved the history to {branch}."


def _restore(database: Path, remote: str, branch: str) -> bool:
    """False if there is no such branch yet. A remote that cannot be reached raises, and is never taken for that."""
    if database.exists():
        raise InputError(f"{database} exists already, and restoring would overwrite it")
    if not git_text("ls-remote", "--heads", "--end-of-options", remote, f"refs/heads/{branch}"):
        return False
    git("fetch", "--quiet", "--no-tags", "--end-of-options", remote, f"+refs/heads/{branch}:{_base(branch)}")
    write_atomically(database, git("cat-file", "blob", f"{_base(branch)}:{database.name}"))
    return True


def _save(database: Path, remote: str, branch: str) -> None:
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
