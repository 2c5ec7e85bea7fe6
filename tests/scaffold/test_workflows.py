import json
import os
import re
import subprocess
import sys
from pathlib import Path

import yaml
from support import CLAIM, ROOT, TODAY, URL, commit, event, git, page, source

LOST = "http://lab.test/lost"
WEEKLY = ROOT / "src/provenance/scaffold/provenance-weekly.yml"


def test_init_finds_the_records_and_overwrites_nothing(project):
    Path("config/provenance.toml").unlink()
    for year in ("2023", "2024"):
        Path("data/events", year).mkdir(parents=True)
        project.add(event(name=year)).rename(f"data/events/{year}/a.yaml")
    Path("package.json").write_text("{}")
    assert "Found 2 events in data/events" in project.run("init", "--source", "git+https://code.example/p@v1").stdout
    assert "SOURCE: git+https://code.example/p@v1" in Path(".github/workflows/provenance-weekly.yml").read_text()
    assert "wrote" not in project.run("init").stdout


def step(file, name):
    document = yaml.safe_load(Path(file).read_text())
    steps = document["runs"]["steps"] if "runs" in document else document["jobs"]["check"]["steps"]
    return next(each["run"] for each in steps if each.get("name") == name)


def shell(script, folder, **variables):
    path = os.pathsep.join([str(folder.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "GITHUB_OUTPUT": str(folder.parent / "output"), **variables}
    return subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True)


def test_the_weekly_workflow_against_a_bare_repository(project, site, tmp_path):
    project.cite(URL, page())
    project.run("init")
    commit()
    remote = tmp_path / "remote.git"
    git("clone", "-q", "--bare", ".", str(remote))

    def run(week, *names):
        folder = tmp_path / week
        if not folder.exists():
            git("clone", "-q", "--depth", "1", remote.as_uri(), str(folder))
        script = "\n".join(step(".github/workflows/provenance-weekly.yml", name) for name in names)
        return shell(script, folder)

    steps = ("Restore the history", "Check", "Save the history")
    assert run("first", *steps).returncode == 0
    assert git("branch", "--format=%(refname:short)", cwd=remote).split() == ["main", "provenance-history"]
    assert run("second", *steps).returncode == 0
    report = json.loads((tmp_path / f"second/reports/drift-{TODAY}.json").read_text())
    assert (report["citations"][0]["content"], report["notes"]) == ("unchanged", [])
    assert git("rev-list", "--count", "provenance-history", cwd=remote) == "1"
    assert "was not restored from" in run("forgetful", "Check", "Save the history").stderr
    git("clone", "-q", remote.as_uri(), str(tmp_path / "offline"))
    remote.rename(tmp_path / "away")
    assert run("offline", "Restore the history").returncode != 0


def test_the_action_and_the_hook_fail_on_a_new_dead_source(project, site, tmp_path):
    site.serve(URL, page())
    project.cite()
    commit()
    hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]["entry"]
    (tmp_path / "provenance/bin").mkdir(parents=True)
    (tmp_path / "provenance/bin/provenance").symlink_to(Path(sys.executable).with_name("provenance"))
    inputs = {"RUNNER_TEMP": str(tmp_path), "PYTHON": sys.executable, "SINCE": "main", "CONFIG": "", "PATHS": "events"}
    for expected in (0, 1):
        for script in (hook, step(ROOT / "action.yml", "Check")):
            assert shell(script, project.root, **inputs).returncode == expected
        project.add(event(source(LOST), name="new"))


def test_every_action_is_pinned_by_commit_with_its_version():
    files = [*WEEKLY.parent.glob("*.yml"), ROOT / "action.yml", *ROOT.glob("docs/*.md"), ROOT / "README.md"]
    used = [line for file in files for line in re.findall(r"uses: actions/.*", file.read_text())]
    assert used
    assert [line for line in used if not re.search(r"@[0-9a-f]{40} # v\d+\.\d+\.\d+$", line)] == []


def test_only_three_steps_get_the_store():
    steps = yaml.safe_load(WEEKLY.read_text())["jobs"]["check"]["steps"]
    given = [each["name"] for each in steps if "PROVENANCE_SNAPSHOT_STORE" in each.get("env", {})]
    assert given == ["Restore the history", "Deliver the digest", "Save the history"]
    assert WEEKLY.read_text().count("secrets.PROVENANCE_SNAPSHOT_STORE") == 3


def test_a_push_checks_only_what_is_pending(project, tmp_path):
    project.cite(URL, page())
    project.check(thorough=False)
    assert shell(step(WEEKLY, "Check"), project.root, PENDING="yes").returncode == 0
    assert json.loads(Path(f"reports/drift-{TODAY}-partial.json").read_text())["citations"] == []
    assert (tmp_path / "output").read_text() == "code=0\n"


def test_a_clone_has_the_full_checks_passages_after_a_push(project, site, tmp_path):
    site.serve(URL, page(CLAIM))
    project.add(event(claim=CLAIM))
    commit()
    git("clone", "-q", "--bare", ".", str(tmp_path / "remote.git"))
    git("remote", "add", "origin", str(tmp_path / "remote.git"))
    project.check(-1)
    project.check(pending=True)
    assert project.run("history", "save").returncode == 0
    git("clone", "-q", str(tmp_path / "remote.git"), str(tmp_path / "laptop"))
    assert project.run("history", "restore", cwd=tmp_path / "laptop").returncode == 0
    merged = json.loads((tmp_path / f"laptop/reports/drift-{TODAY}.merged.json").read_text())
    assert merged["citations"][0]["passages"] == [CLAIM]


def test_a_save_that_fails_comes_after_the_delivery_and_stops_no_other_work():
    steps = yaml.safe_load(WEEKLY.read_text())["jobs"]["check"]["steps"]
    names = [each.get("name") for each in steps]
    saving = names.index("Save the history")
    assert names.index("Deliver the digest") < saving
    assert all("!cancelled()" in each["if"] for each in steps[saving:-1])


def test_the_weekly_workflow_cannot_open_a_pull_request():
    assert "pull-requests" not in WEEKLY.read_text()


def test_no_expression_is_interpolated_into_a_script():
    jobs = [job for file in WEEKLY.parent.glob("*.yml") for job in yaml.safe_load(file.read_text())["jobs"].values()]
    jobs.append(yaml.safe_load((ROOT / "action.yml").read_text())["runs"])
    assert [each for job in jobs for each in job["steps"] if "${{" in each.get("run", "")] == []
