"""What one commit of the history branch holds: the database, the receipts and the latest reports."""

import contextlib
import hashlib
import re
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from provenance.config.keys import Config
from provenance.errors import InputError, StateError
from provenance.files.atomic import sole_writer, write_atomically
from provenance.files.git import git, git_text
from provenance.report.files import report_file
from provenance.report.stored import stored_reports
from provenance.store.database import State
from provenance.store.interface import DATABASE_FILE
from provenance.store.lineage import Lineage, read_lineage
from provenance.store.receipts import RECEIPTS_FILE, load_receipts

MAX_FILE_BYTES = 100 * 2**20  # GitHub's limit
_REPORT = re.compile(r"drift-[\w.-]+\.json")


def write_tree(config: Config, state: State, head: str) -> str:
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


def bring_companions(commit: str, config: Config, *, overwrite: bool) -> None:
    """Writes a commit's receipts and reports. The branches of releases 0.1 and 0.2 have none."""
    for name in git_text("ls-tree", "--full-tree", "--name-only", commit).splitlines():
        if name != RECEIPTS_FILE and not _REPORT.fullmatch(name):
            continue
        folder = config.state_dir if name == RECEIPTS_FILE else config.reports_dir
        if overwrite or not (folder / name).exists():
            with sole_writer(folder):
                write_atomically(folder / name, _file_at(commit, name))


def bring_database(commit: str, config: Config) -> None:
    database = (config.state_dir / DATABASE_FILE).resolve()
    with sole_writer(config.state_dir):
        # SQLite would play a lost database's journal back into the restored one.
        Path(f"{database}-journal").unlink(missing_ok=True)
        write_atomically(database, _file_at(commit, DATABASE_FILE))


def set_aside(config: Config) -> Path:
    """Copies the database and its receipts, so that a kill leaves them in place. Returns the database's copy."""
    database = (config.state_dir / DATABASE_FILE).read_bytes()
    name = f"{DATABASE_FILE}-aside-{datetime.now(UTC).date()}-{hashlib.sha256(database).hexdigest()[:8]}"
    receipts, their_copy = config.state_dir / RECEIPTS_FILE, config.state_dir / f"{name}.{RECEIPTS_FILE}"
    with sole_writer(config.state_dir):
        write_atomically(config.state_dir / name, database)
        if receipts.exists() and not their_copy.exists():  # after a kill, they may be the branch's already
            write_atomically(their_copy, receipts.read_bytes())
    return config.state_dir / name


def lineage_at(commit: str) -> Lineage:
    """A damaged history on the branch has nothing to lose, so it counts as empty, as does no commit at all."""
    if not commit:
        return Lineage()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, DATABASE_FILE)
        copy.write_bytes(_file_at(commit, DATABASE_FILE))
        return read_lineage(copy) or Lineage()


def _file_at(commit: str, name: str) -> bytes:
    return git("cat-file", "blob", f"{commit}:{name}")
