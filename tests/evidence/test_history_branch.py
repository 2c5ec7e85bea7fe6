from pathlib import Path

import pytest
from support import URL, commit, git, page

from provenance.config.loader import load_config
from provenance.evidence import history_branch


def test_a_kill_just_after_the_push_stops_neither_save_nor_restore(project, tmp_path, monkeypatch):
    project.cite(URL, page())
    commit()
    git("clone", "-q", "--bare", ".", remote := str(tmp_path / "remote.git"))
    git("remote", "add", "origin", remote)
    real_git = history_branch.git

    def killed_after_push(*arguments):
        real_git(*arguments)
        if arguments[0] == "push":
            raise KeyboardInterrupt

    monkeypatch.setattr(history_branch, "git", killed_after_push)
    for day in (-2, -1):
        project.check(day)
        with pytest.raises(KeyboardInterrupt):
            history_branch.save_history(load_config(), "origin", "provenance-history")
    project.check()
    checked = Path("state/history.sqlite").read_bytes()
    assert [project.run("history", way).returncode for way in ("restore", "save")] == [0, 0]
    Path("state/history.sqlite").unlink()
    project.run("history", "restore")
    assert Path("state/history.sqlite").read_bytes() == checked
