"""`history save` and `history restore`, killed before each of their steps in turn."""

import itertools
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import pytest
from machines import restore, save, snapshots
from support import git

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]
CHANGING = {"fetch", "push", "update-ref"}  # git's other commands change nothing that is ever looked at again


def killed_at(step, action):
    """Runs it in a child. Returns False if it ended before that step."""
    steps = itertools.count()

    def watch(event, arguments):
        is_step = event == "os.rename" or (event == "subprocess.Popen" and arguments[1][1] in CHANGING)
        if is_step and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    if not (child := os.fork()):
        try:
            sys.addaudithook(watch)
            os._exit(action().exit_code)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0


def each_kill(machines, action):
    """Yields after each kill, having first put every repository back as it was."""
    before = shutil.copytree(machines.top, tempfile.mkdtemp(), dirs_exist_ok=True)
    here = Path.cwd()
    for step in itertools.count():
        os.chdir(before)
        shutil.rmtree(machines.top)
        shutil.copytree(before, machines.top)
        os.chdir(here)
        if not killed_at(step, action):
            assert step > 4
            return
        yield


def files():
    found = [*Path("state").glob("history.sqlite"), *Path("state").glob("receipts.json")]
    return snapshots() | {path.name: path.read_bytes() for path in found}


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path_factory.mktemp("scratch")))


def test_a_killed_save_is_finished_by_the_next(machines):
    machines.week(-7)
    machines.check(0)
    kept = snapshots()
    for _ in each_kill(machines, save):
        assert snapshots() == kept
        save()
        saved = files()
        with machines.on("laptop"):
            restore()
            assert files() == saved


@pytest.mark.parametrize("options", [(), ("--force",)])
def test_a_killed_restore_leaves_whole_files_and_is_finished_by_the_next(machines, options):
    machines.week(-14)
    with machines.on("laptop"):
        restore()
        if options:
            machines.check(-10)
        old = files()
    machines.week(-7)
    new = files()
    with machines.on("laptop"):
        for _ in each_kill(machines, lambda: restore(*options)):
            now = files()
            assert now.keys() >= old.keys()
            assert all(content in (old.get(name), new.get(name)) for name, content in now.items())
            restore(*options)
            assert files() == old | new
            assert not list(Path().rglob("*.part"))
            asides = [path.read_bytes() for path in Path("state").glob("history.sqlite-aside-*")]
            assert (old["history.sqlite"] in asides) == bool(options)


def test_the_lock_of_a_killed_git_stops_nothing(machines):
    machines.week(-7)
    machines.check(0)
    Path(git("rev-parse", "--git-path", "refs/provenance/provenance-history.lock")).touch()
    assert "Saved" in save().stdout
