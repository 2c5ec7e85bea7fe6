"""The history database on a git branch of its own, for machines on which nothing lasts."""

import os
import tempfile
from pathlib import Path

from provenance.config.keys import Config
from provenance.errors import InputError, StateError
from provenance.files.atomic import sole_writer, write_atomically
from provenance.files.git import git, git_text
from provenance.store.interface import DATABASE_FILE
from provenance.store.lineage import Lineage, read_lineage
from provenance.store.lock import exclusive

_NOT_NEEDED = "The history is at `database_url`, so no branch is needed."
_AUTHOR = {"NAME": "provenance", "EMAIL": "provenance@localhost"}


def restore_history(config: Config, remote: str, branch: str) -> str:
    """Returns what was done, as a sentence."""
    if config.database_url:
        return _NOT_NEEDED
    database = config.state_dir / DATABASE_FILE
    with exclusive(config.state_dir, "writer"):
        head = _head(remote, branch)
        local = read_lineage(database)
        if local is None or not local.is_empty:
            if local and _is_ours(head, branch) and local.continues(_lineage_at(head)):
                return f"The history here is that of {branch} already."
            raise InputError(f"{database} exists already, and restoring would overwrite it; move it away first")
        if not head:
            return f"There is no {branch} yet; history starts here."
        git("fetch", "--quiet", "--no-tags", "--end-of-options", remote, f"+refs/heads/{branch}:{_base(branch)}")
        with sole_writer(config.state_dir):
            # SQLite would play a lost database's journal back into the restored one.
            Path(f"{database.resolve()}-journal").unlink(missing_ok=True)
            write_atomically(database.resolve(), _database_at(_base(branch)))
    return f"Restored the history from {branch}."


def save_history(config: Config, remote: str, branch: str) -> str:
    """Returns what was done, as a sentence. The branch is replaced only by a history that continues it."""
    if config.database_url:
        return _NOT_NEEDED
    database = config.state_dir / DATABASE_FILE
    way_on = (
        f"Nothing was saved. To go on from the branch, move {database} away if it exists, and run "
        f"`provenance history restore` and a new check. To give up the branch's history, delete {branch} on the remote."
    )
    with exclusive(config.state_dir, "writer"):
        local = read_lineage(database)  # reading it rolls back whatever a killed run left half done
        if local is None:
            raise StateError(f"{database} is damaged.\n{way_on}")
        head = _head(remote, branch)
        if head and not _is_ours(head, branch):
            raise InputError(f"{branch} holds a history that this one was not restored from.\n{way_on}")
        if head and not local.continues(_lineage_at(head)):
            raise InputError(f"{branch} holds a history that is missing here, in whole or in part.\n{way_on}")
        if local.is_empty:
            return "There is no history to save."
        _save(database, remote, branch, head)
    return f"Saved the history to {branch}."


def _save(database: Path, remote: str, branch: str, head: str) -> None:
    """The branch is one commit, so that it never grows. It is replaced only if it is still at `head`."""
    blob = git_text("hash-object", "-w", "--no-filters", "--", str(database))
    tree = git_text("mktree", given=f"100644 blob {blob}\t{database.name}\n".encode())
    identity = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in _AUTHOR.items()}
    commit = git_text("commit-tree", tree, "-m", "Save the check history", environment={**identity, **os.environ})
    # Both are noted before the push, so that whichever the branch holds after a kill is known as ours.
    if head:
        git("update-ref", _base(branch), head)
    git("update-ref", _pushed(branch), commit)
    lease = f"--force-with-lease=refs/heads/{branch}:{head}"
    git("push", "--quiet", lease, "--end-of-options", remote, f"{commit}:refs/heads/{branch}")


def _database_at(commit: str) -> bytes:
    return git("cat-file", "blob", f"{commit}:{DATABASE_FILE}")


def _lineage_at(commit: str) -> Lineage:
    """A damaged history on the branch has nothing to lose, so it counts as empty."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, DATABASE_FILE)
        copy.write_bytes(_database_at(commit))
        return read_lineage(copy) or Lineage()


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
