"""The history database on a git branch of its own, for machines on which nothing lasts."""

import os
from pathlib import Path

from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.files.atomic import sole_writer, write_atomically
from provenance.files.git import GitError, git, git_text
from provenance.store.database import open_state
from provenance.store.interface import DATABASE_FILE
from provenance.store.lock import exclusive

_NOT_NEEDED = "The history is at `database_url`, so no branch is needed."
_AUTHOR = {"NAME": "provenance", "EMAIL": "provenance@localhost"}


def restore_history(config: Config, remote: str, branch: str) -> str:
    """Returns what was done, as a sentence."""
    if config.database_url:
        return _NOT_NEEDED
    database = config.state_dir / DATABASE_FILE
    with exclusive(config.state_dir, "writer"):
        if database.exists():
            if not _is_ours(_head(remote, branch), branch):
                raise InputError(f"{database} exists already, and restoring would overwrite it")
            return f"The history here is that of {branch} already."
        if not _head(remote, branch):
            return f"There is no {branch} yet; history starts here."
        git("fetch", "--quiet", "--no-tags", "--end-of-options", remote, f"+refs/heads/{branch}:{_base(branch)}")
        with sole_writer(config.state_dir):
            write_atomically(database.resolve(), git("cat-file", "blob", f"{_base(branch)}:{database.name}"))
    return f"Restored the history from {branch}."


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


def _save(database: Path, remote: str, branch: str) -> None:
    """The branch is one commit, so that it never grows. It is replaced only if it is still what was restored."""
    blob = git_text("hash-object", "-w", "--no-filters", "--", str(database))
    tree = git_text("mktree", given=f"100644 blob {blob}\t{database.name}\n".encode())
    identity = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in _AUTHOR.items()}
    commit = git_text("commit-tree", tree, "-m", "Save the check history", environment={**identity, **os.environ})
    head = _head(remote, branch)
    if head and not _is_ours(head, branch):
        raise GitError(f"{branch} holds a history that this one was not restored from")
    # Both are noted before the push, so that whichever the branch holds after a kill is known as ours.
    if head:
        git("update-ref", _base(branch), head)
    git("update-ref", _pushed(branch), commit)
    lease = f"--force-with-lease=refs/heads/{branch}:{head}"
    git("push", "--quiet", lease, "--end-of-options", remote, f"{commit}:refs/heads/{branch}")


def _head(remote: str, branch: str) -> str:
    """Empty if there is no such branch yet. A remote that cannot be reached raises, and is never taken for that."""
    return git_text("ls-remote", "--heads", "--end-of-options", remote, f"refs/heads/{branch}").partition("\t")[0]


def _is_ours(commit: str, branch: str) -> bool:
    """Whether this clone restored its history from that commit, or saved it as that."""
    return commit in git_text("for-each-ref", "--format=%(objectname)", _base(branch), _pushed(branch)).split()


def _base(branch: str) -> str:
    return f"refs/provenance/{branch}"


def _pushed(branch: str) -> str:
    return f"refs/provenance-pushed/{branch}"
