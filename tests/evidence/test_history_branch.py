import contextlib
import shutil
import sqlite3
from pathlib import Path

import pytest
from support import NOW, ROOT, URL, commit, git, page

from provenance.config.loader import load_config
from provenance.errors import InputError, StateError
from provenance.evidence import history_branch
from provenance.evidence.prune import prune_state
from provenance.store.database import open_state
from provenance.store.lineage import Lineage
from provenance.store.retention import KEPT_RUNS

BRANCH = "provenance-history"
DATABASE = Path("state/history.sqlite")


def save():
    return history_branch.save_history(load_config(), "../remote.git", BRANCH, print)


def restore(force=False):
    return history_branch.restore_history(load_config(), "../remote.git", BRANCH, print, force=force)


def head():
    return git("rev-parse", BRANCH, cwd="../remote.git")


def run_sql(script):
    with contextlib.closing(sqlite3.connect(DATABASE)) as database:
        database.executescript(script)


@pytest.fixture
def clone(project):
    project.cite(URL, page())
    commit()
    git("init", "-q", "--bare", "../remote.git")
    return project


@pytest.fixture
def saved(clone):
    """Two checks and a digest are on the branch, and older.sqlite is the history after the first check."""
    clone.check(-14)
    shutil.copy(DATABASE, "older.sqlite")
    clone.check(-7)
    run_sql("insert into marks values ('sent', 1000, '')")
    save()
    return clone


HARMS = {
    "lost": lambda: shutil.rmtree("state"),
    "0 bytes": lambda: DATABASE.write_bytes(b""),
    "older copy": lambda: shutil.copy("older.sqlite", DATABASE),
    "last run lost": lambda: run_sql("delete from runs where id = 2"),
    "digest forgotten": lambda: run_sql("update marks set at = 999"),
}


@pytest.mark.parametrize("harm", HARMS)
def test_save_refuses_a_history_that_does_not_continue_the_branch(saved, harm, capsys):
    good = head()
    HARMS[harm]()
    for day in (0, 1):
        with pytest.raises(InputError, match="history restore"):
            save()
        saved.check(day)
    assert "left as it is" in restore()
    assert "--force" in capsys.readouterr().out
    assert head() == good
    restore(force=True)
    saved.check(2)
    assert save().startswith("Saved")


def test_save_refuses_a_history_without_its_readings_and_a_damaged_one(saved):
    run_sql("delete from readings")
    with pytest.raises(InputError, match="missing here"):
        save()
    DATABASE.write_bytes(DATABASE.read_bytes()[:9000])
    with pytest.raises(StateError, match="damaged"):
        save()


@pytest.mark.parametrize(
    "empty", [HARMS["0 bytes"], lambda: run_sql("delete from runs; delete from readings; delete from marks")]
)
def test_restore_replaces_an_empty_history(saved, empty):
    good = DATABASE.read_bytes()
    empty()
    restore()
    assert DATABASE.read_bytes() == good


def test_an_empty_history_starts_no_branch(clone):
    assert (save(), git("branch", cwd="../remote.git")) == ("There is no history to save.", "")


@pytest.mark.parametrize("release", [1, 2])
def test_an_earlier_releases_branch_is_continued_after_pruning(clone, release):
    shutil.copytree(ROOT / f"tests/fixtures/release-{release}/state", "state")
    written = DATABASE.read_bytes()
    git("-C", "state", "init", "-q")  # those releases kept the database alone there
    git("-C", "state", "add", DATABASE.name)
    git("-C", "state", "commit", "-qm", "Save the check history")
    git("-C", "state", "push", "-q", "../../remote.git", f"HEAD:refs/heads/{BRANCH}")
    shutil.rmtree("state")
    restore()
    assert DATABASE.read_bytes() == written
    with open_state(load_config()):  # a reader migrates it, which is no writing
        git("push", "-qf", "../remote.git", git("commit-tree", "-m", "Moved", f"{head()}^{{tree}}") + f":{BRANCH}")
    assert restore() == f"Restored the history from {BRANCH}."
    for day in (400, 407):
        clone.check(day)
        prune_state((), load_config(), NOW.replace(year=NOW.year + 4), 0)
        assert save().startswith("Saved")


@pytest.mark.parametrize(("later_runs", "continues"), [(KEPT_RUNS - 1, False), (KEPT_RUNS, True)])
def test_only_a_run_that_prune_would_drop_may_be_missing(later_runs, continues):
    later = Lineage(runs=dict.fromkeys(range(2, 2 + later_runs), ()))
    assert later.continues(Lineage(runs={1: ()})) == continues


def test_a_kill_just_after_the_push_stops_neither_save_nor_restore(project, tmp_path, monkeypatch):
    project.cite(URL, page())
    commit()
    git("clone", "-q", "--bare", ".", remote := str(tmp_path / "remote.git"))
    git("remote", "add", "origin", remote)
    real_git = history_branch.git

    def killed_after_push(*arguments):
        output = real_git(*arguments)
        if arguments[0] == "push":
            raise KeyboardInterrupt
        return output

    monkeypatch.setattr(history_branch, "git", killed_after_push)
    for day in (-2, -1):
        project.check(day)
        with pytest.raises(KeyboardInterrupt):
            history_branch.save_history(load_config(), "origin", "provenance-history", print)
    project.check()
    checked = Path("state/history.sqlite").read_bytes()
    assert [project.run("history", way).returncode for way in ("restore", "save")] == [0, 0]
    Path("state/history.sqlite").unlink()
    project.run("history", "restore")
    assert Path("state/history.sqlite").read_bytes() == checked
