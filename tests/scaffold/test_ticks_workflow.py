"""The workflow's own scripts, run in fresh clones of a bare repository, with a stand-in for `gh`."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml
from support import commit, git
from tracker import NEW, REPOSITORY, WORKFLOW, busy_week, serve_tracker

pytestmark = pytest.mark.skipif(not shutil.which("jq"), reason="the workflow needs jq")

BRANCH = "provenance-ticks"
# The open pull request's text is the file `open`. A fork always has one from a branch of the same name.
GH = r"""#!/bin/bash
cd "$(dirname "$0")"
case "$1 $2" in
  "api repos/lab/chronicle/collaborators/reader/permission") echo read ;;
  "api "*) echo write ;;
  "pr list")
    {
      echo '{"number": 1, "body": "", "isCrossRepository": true}'
      [ ! -f open ] || jq -Rs '{number: 7, body: ., isCrossRepository: false}' open
    } | jq -s "${!#}" ;;
  "pr create") echo create >> log; cp "${!#}" open ;;
  "pr edit") echo "edit $3" >> log; cp "${!#}" open ;;
  "pr close") echo "close $3" >> log; rm open ;;
  *) exit 1 ;;
esac
"""


class Runner:
    def __init__(self, folder, tracker):
        self.folder, self.tracker, self.remote = folder, tracker, folder / "remote.git"
        self.job = yaml.safe_load(Path(".github/workflows/provenance-ticks.yml").read_text())["jobs"]["propose"]
        (folder / "gh").write_text(GH)
        (folder / "gh").chmod(0o755)
        (folder / "log").touch()

    def edit(self, sender, *ids, mark="x"):
        """Someone ticks, and the job runs. Returns the name of the step that failed, if one did."""
        before = self.tracker.ours["body"]
        self.tracker.tick(*ids, mark=mark)
        temp = Path(tempfile.mkdtemp(dir=self.folder))
        event = {"sender": {"login": sender}, "issue": self.tracker.ours, "changes": {"body": {"from": before}}}
        (temp / "event").write_text(json.dumps(event))
        git("clone", "-q", "--depth", "1", self.remote.as_uri(), str(temp / "clone"))
        values = {"github.token": "secret", "github.event.sender.login": sender}
        values["github.event.repository.default_branch"] = "main"
        for step in self.job["steps"]:
            if "run" in step and step["name"] != "Install provenance" and not self.run(step, temp, values):
                return step["name"]
        return None

    def run(self, step, temp, values):
        given = self.job["env"] | step.get("env", {})
        environment = {
            **os.environ,
            **{name: re.sub(r"\$\{\{ (\S+) \}\}", lambda m: values[m[1]], text) for name, text in given.items()},
            "PATH": os.pathsep.join([str(self.folder), str(Path(sys.executable).parent), os.environ["PATH"]]),
            "RUNNER_TEMP": str(temp),
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_EVENT_PATH": str(temp / "event"),
            "GITHUB_OUTPUT": str(temp / "output"),
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary"),
        }
        (temp / "output").write_text("")
        done = subprocess.run(["bash", "-ec", step["run"]], cwd=temp / "clone", env=environment)
        for name, value in re.findall(r"(\w+)=(.*)", (temp / "output").read_text()):
            values[f"steps.{step['id']}.outputs.{name}"] = value
        return done.returncode == 0

    def read(self, name):
        return (self.folder / name).read_text()

    def proposed(self):
        return git("diff", "--name-only", "main", BRANCH, cwd=self.remote).split()


@pytest.fixture
def week(project, site, monkeypatch, tmp_path):
    tracker = serve_tracker(site, monkeypatch)
    tracker.login = WORKFLOW
    ids = busy_week(project)
    project.run("init")
    commit()
    git("clone", "-q", "--bare", ".", str(tmp_path / "remote.git"))
    git("remote", "add", "origin", str(tmp_path / "remote.git"))
    assert project.run("history", "save").returncode == 0
    return Runner(tmp_path, tracker), ids


def test_ticks_become_one_pull_request_that_follows_them(week):
    runner, ids = week
    assert runner.edit("ada", ids["move"]) is None
    assert runner.proposed() == ["events/evt-2024-moved.yaml"]

    runner.tracker.tick("routine")  # its own run was replaced by the next
    assert runner.edit("grace", ids["waive"]) is None
    assert [Path(name).parent.name for name in runner.proposed()] == ["config", "events", "events"]
    lines = {line.split("**")[1]: line for line in runner.read("open").splitlines() if line.startswith("- **")}
    assert NEW in lines["Cite the new address."]
    assert "Ticked by @ada." in lines["Cite the new address."]
    assert "Ticked by @grace." in lines["Waive."]
    assert "@grace, or earlier by someone else" in lines["Refresh 2 access dates."]

    head = git("rev-parse", BRANCH, cwd=runner.remote)
    assert runner.edit("ada") is None
    assert git("rev-parse", BRANCH, cwd=runner.remote) == head

    assert runner.edit("ada", ids["move"], ids["waive"], "routine", mark=" ") is None
    assert runner.read("log").splitlines() == ["create", "edit 7", "edit 7", "close 7"]
    assert git("branch", "--list", BRANCH, cwd=runner.remote) == ""


def test_nothing_is_proposed_for_a_reader_or_a_contradiction_and_a_fault_closes_nothing(week, site):
    runner, ids = week
    assert runner.edit("reader", ids["move"]) == "Make sure that the editor may push"
    assert runner.edit("ada", ids["stay"]) == "Keep one pull request"
    assert ids["stay"] in runner.read("summary")
    assert runner.edit("ada", ids["waive"]) is None
    assert "## Left out" in runner.read("open")
    site.pages[f"127.0.0.1:{site.server_port}"] = lambda handler: (404, {}, "")
    assert runner.edit("ada") == "Apply the ticks"
    assert runner.read("log") == "create\n"
