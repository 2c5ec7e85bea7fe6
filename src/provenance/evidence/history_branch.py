"""The history on a git branch of its own, for machines on which nothing lasts.

Its one commit holds the database, the receipts and the latest reports.
"""

import contextlib
import hashlib
import re
import tempfile
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from provenance.config.keys import Config
from provenance.errors import InputError, ProvenanceError, StateError
from provenance.evidence.receipts import update_receipts
from provenance.files.atomic import sole_writer, write_atomically
from provenance.files.git import commit_tree, git, git_text, remote_head
from provenance.report.files import report_file
from provenance.report.stored import stored_reports
from provenance.store.database import State, exclusive, open_state
from provenance.store.interface import DATABASE_FILE
from provenance.store.lineage import Lineage, read_lineage
from provenance.store.receipts import RECEIPTS_FILE, load_receipts

Warn = Callable[[str], None]
MAX_FILE_BYTES = 100 * 2**20  # GitHub's limit
_REPORT = re.compile(r"drift-[\w.-]+\.json")
_NOT_NEEDED = "The history is at `database_url`, so no branch is needed."
_FORCE = "`provenance history restore --force` takes the branch's history, and sets this one aside."


class _Refs:
    """What this clone remembers of the branch. Only the state's writer may make one."""

    def __init__(self, branch: str) -> None:
        self.base = f"refs/provenance/{branch}"  # what it last restored or saved
        self.pushed = f"refs/provenance-pushed/{branch}"  # what it last tried to save
        self.fetched = f"refs/provenance-fetched/{branch}"
        for ref in (self.base, self.pushed, self.fetched):  # a killed git leaves its lock
            Path(git_text("rev-parse", "--git-path", f"{ref}.lock")).unlink(missing_ok=True)

    def is_ours(self, commit: str) -> bool:
        """Whether this clone restored its history from that commit, or saved it as that."""
        return commit in (_commit_at(self.base), _commit_at(self.pushed))


def restore_history(config: Config, remote: str, branch: str, warn: Warn, *, force: bool = False) -> str:
    """Returns what was done, as a sentence."""
    if config.database_url:
        return _NOT_NEEDED
    database = config.state_dir / DATABASE_FILE
    with exclusive(config.state_dir, "writer"):
        head, refs = remote_head(remote, branch), _Refs(branch)
        local = read_lineage(database)
        if local is None and not (force and head):
            raise InputError(f"{database} is damaged. {_FORCE if head else 'Move it away first.'}")
        if not head:
            return f"There is no {branch} yet; history starts here."
        if local and not local.is_empty and refs.is_ours(head) and not force:
            if not local.continues(_lineage_at(head)):
                warn(f"Part of the history on {branch} is missing here. {_FORCE}")
            _bring_companions(head, config, overwrite=False)
            return f"{branch} has not moved, so the history here was left as it is."

        source = f"+refs/heads/{branch}:{refs.fetched}"
        git("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--end-of-options", remote, source)
        head = _commit_at(refs.fetched)
        theirs = _lineage_at(head)
        is_held = local is not None and theirs.holds(local)
        is_written = not is_held and not (local and local.is_like(_lineage_at(_commit_at(refs.base))))
        if is_written and not force:
            raise InputError(f"{database} has been written to, and {branch} holds another history.\n{_FORCE}")
        is_superseded = local and not is_written and theirs.continues(local) and theirs.saved >= local.saved
        aside = None if is_superseded else _set_aside(config)
        # In this order, a restore that was killed is finished by the next.
        _bring_companions(head, config, overwrite=True)
        _bring_database(head, config)
        git("update-ref", refs.base, head)
    return f"Restored the history from {branch}." + (f" The one that was here is now {aside}." if aside else "")


def save_history(config: Config, remote: str, branch: str, warn: Warn) -> str:
    """Returns what was done, as a sentence. The branch is replaced only by a history that continues it."""
    if config.database_url:
        return _NOT_NEEDED
    with exclusive(config.state_dir, "writer"):
        head, refs = remote_head(remote, branch), _Refs(branch)
        if _continuing(config, branch, head, refs).is_empty:
            return "There is no history to save."
    with open_state(config, write=True) as state:
        if head:  # so that receipts which were deleted here are not lost there
            _bring_companions(head, config, overwrite=False)
        try:
            update_receipts(config, state)
        except ProvenanceError as error:
            warn(f"The receipts were not brought up to date: {error}")
        tree = _write_tree(config, state, head)
        if not head or tree != git_text("rev-parse", f"{head}^{{tree}}"):
            _push(tree, remote, branch, head, refs)
    return f"Saved the history to {branch}."


def _continuing(config: Config, branch: str, head: str, refs: _Refs) -> Lineage:
    """The local history's lineage. Raises unless it continues the branch."""
    database = config.state_dir / DATABASE_FILE
    way_on = (
        "The history was not saved. To go on from the branch, run `provenance history restore --force` "
        f"and a new check. To give up the branch's history, delete {branch} on the remote."
    )
    local = read_lineage(database)  # reading it rolls back whatever a killed run left half done
    if local is None:
        raise StateError(f"{database} is damaged.\n{way_on}")
    if head and not refs.is_ours(head):
        raise InputError(f"{branch} holds a history that this one was not restored from.\n{way_on}")
    if not local.continues(_lineage_at(head)):
        raise InputError(f"{branch} holds a history that is missing here, in whole or in part.\n{way_on}")
    return local


def _push(tree: str, remote: str, branch: str, head: str, refs: _Refs) -> None:
    """The branch is one commit, so that it never grows. It is replaced only if it is still at `head`."""
    commit = commit_tree(tree, "Save the check history")
    # Both are noted before the push, so that whichever the branch holds after a kill is known as ours.
    if head:
        git("update-ref", refs.base, head)
    git("update-ref", refs.pushed, commit)
    lease = f"--force-with-lease=refs/heads/{branch}:{head}"
    git("push", "--quiet", lease, "--end-of-options", remote, f"{commit}:refs/heads/{branch}")
    git("update-ref", refs.base, commit)


def _commit_at(ref: str) -> str:
    return git_text("for-each-ref", "--format=%(objectname)", ref)


def _write_tree(config: Config, state: State, head: str) -> str:
    """Puts the files into this clone's objects, and returns their tree."""
    paths, entries = [config.state_dir / DATABASE_FILE], []
    try:
        load_receipts(config.state_dir)
        paths.append(config.state_dir / RECEIPTS_FILE)
    except StateError:  # they are damaged, so the branch keeps those that it has
        entries.append(git("ls-tree", "--full-tree", head, RECEIPTS_FILE).decode() if head else "")
    with contextlib.suppress(StateError):  # a damaged report is no reason to lose the rest
        paths += [report_file(report, config, "json") for report in stored_reports(state)]
    for path in filter(Path.is_file, dict.fromkeys(paths)):
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise InputError(
                f"{path} is {size / 2**20:.0f} MB, and GitHub takes no file over 100 MB. The history was not saved.\n"
                "Run `provenance prune` with fewer --keep-days, or keep the history at a `database_url`."
            )
        blob = git_text("hash-object", "-w", "--no-filters", "--", str(path))
        entries.append(f"100644 blob {blob}\t{path.name}\n")
    return git_text("mktree", given="".join(entries).encode())


def _bring_companions(commit: str, config: Config, *, overwrite: bool) -> None:
    """Writes a commit's receipts and reports. The branches of releases 0.1 and 0.2 have none."""
    for name in git_text("ls-tree", "--full-tree", "--name-only", commit).splitlines():
        if name != RECEIPTS_FILE and not _REPORT.fullmatch(name):
            continue
        folder = config.state_dir if name == RECEIPTS_FILE else config.reports_dir
        if overwrite or not (folder / name).exists():
            with sole_writer(folder):
                write_atomically(folder / name, _file_at(commit, name))


def _bring_database(commit: str, config: Config) -> None:
    database = (config.state_dir / DATABASE_FILE).resolve()
    with sole_writer(config.state_dir):
        # SQLite would play a lost database's journal back into the restored one.
        Path(f"{database}-journal").unlink(missing_ok=True)
        write_atomically(database, _file_at(commit, DATABASE_FILE))


def _set_aside(config: Config) -> Path:
    """Copies the database and its receipts, so that a kill leaves them in place. Returns the database's copy."""
    database = (config.state_dir / DATABASE_FILE).read_bytes()
    name = f"{DATABASE_FILE}-aside-{datetime.now(UTC).date()}-{hashlib.sha256(database).hexdigest()[:8]}"
    receipts, their_copy = config.state_dir / RECEIPTS_FILE, config.state_dir / f"{name}.{RECEIPTS_FILE}"
    with sole_writer(config.state_dir):
        write_atomically(config.state_dir / name, database)
        if receipts.exists() and not their_copy.exists():  # after a kill, they may be the branch's already
            write_atomically(their_copy, receipts.read_bytes())
    return config.state_dir / name


def _lineage_at(commit: str) -> Lineage:
    """A damaged history on the branch has nothing to lose, so it counts as empty, as does no commit at all."""
    if not commit:
        return Lineage()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, DATABASE_FILE)
        copy.write_bytes(_file_at(commit, DATABASE_FILE))
        return read_lineage(copy) or Lineage()


def _file_at(commit: str, name: str) -> bytes:
    return git("cat-file", "blob", f"{commit}:{name}")
