import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from support import TODAY, URL, event, git, page, source

ROOT = Path(__file__).parents[1]
LOST = "http://lab.test/lost"


def commit():
    git("init", "-q", "-b", "main")
    git("add", ".")
    git("commit", "-qm", "Start")


@pytest.mark.parametrize(
    ("record", "code"),
    [(event(source(LOST)), 1), (event(source(LOST, primary=False)), 0), (event(artifacts=[LOST]), 0)],
)
def test_only_a_dead_primary_source_fails(project, site, record, code):
    site.serve(URL, page())
    project.add(record)
    done = project.run("check")
    assert (done.returncode, LOST in done.stdout, done.stderr) == (code, True, "")
    assert {path.suffix for path in Path("reports").iterdir()} == {".md", ".html", ".json"}


def test_bad_input_outranks_a_dead_source(project):
    done = project.run("check")
    assert (done.returncode, "events:1: holds no records" in done.stdout) == (2, True)
    project.cite(LOST)
    Path("events/bad.yaml").write_text("[")
    report = json.loads(project.run("--config", "config/provenance.toml", "check", "--format", "json").stdout)
    assert (report["outcome"], report["citations"][0]["verdict"]) == ("invalid", "dead")
    assert project.run("check", "--config", "nonesuch.toml").returncode == 2


def test_changed_since_takes_only_what_is_new(project, site):
    project.add(event(source(LOST), source(f"{LOST}2", primary=False)))
    moved = project.add(event(source(LOST), name="moved"))
    commit()
    assert project.check(changed_since="HEAD").citations == ()
    git("switch", "-qc", "topic")
    moved.rename("events/renamed.yaml")
    project.add(event(source(LOST, title="Reworded"), source(f"{LOST}2")))
    project.add(event(source(LOST), name="untracked"))
    report = project.check(changed_since="main")
    assert [(r.event, r.url) for r in report.citations] == [("evt-2024-a", f"{LOST}2"), ("evt-2024-untracked", LOST)]
    assert not Path("state").exists()
    assert not Path("reports").exists()
    assert project.run("check", "--changed-since", "nonesuch").returncode == 2


def test_github_annotations_and_junit(project, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    path = project.cite(f"{LOST}%20\n::error::x").rename("events/a,b.yaml")
    line = next(n for n, text in enumerate(path.read_text().split("\n"), 1) if "url:" in text)
    annotation, _ = project.run("check", "--format", "github").stdout.splitlines()
    assert annotation.startswith(
        f"::error file=events/a%2Cb.yaml,line={line},title=Dead primary source::{LOST}%2520%0A"
    )
    assert "1 primary source is dead" in (tmp_path / "summary").read_text()
    suite = ElementTree.fromstring(project.run("check", "--format", "junit").stdout)
    assert (suite.get("failures"), suite.find(".//failure").get("type")) == ("1", "not_found")


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "provenance", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Examples" in done.stdout
    assert "typer" in imported
    assert not imported & {"httpx", "sqlalchemy", "alembic", "arxiv"}


def test_shell_completion(project):
    words = {"_PROVENANCE_COMPLETE": "complete_bash", "COMP_WORDS": "provenance di", "COMP_CWORD": "1"}
    done = subprocess.run([Path(sys.executable).with_name("provenance")], env=words, capture_output=True, text=True)
    assert set(done.stdout.split()) == {"diff", "dismiss"}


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
    (tmp_path / "gh").write_text(f'#!/bin/sh\necho "$1 $2" >> {tmp_path}/gh.log\n')
    (tmp_path / "gh").chmod(0o755)

    def run(week, *names):
        folder = tmp_path / week
        if not folder.exists():
            git("clone", "-q", "--depth", "1", remote.as_uri(), str(folder))
        script = "\n".join(step(".github/workflows/provenance-weekly.yml", name) for name in names)
        return shell(script, folder, BRANCH="provenance-dates")

    steps = ("Restore the history", "Check", "Save the history")
    assert run("first", *steps, "Propose the routine dates").returncode == 0
    assert (
        git("diff", "--shortstat", "main", "provenance-dates", cwd=remote)
        == "1 file changed, 1 insertion(+), 1 deletion(-)"
    )
    assert (tmp_path / "gh.log").read_text() == "pr list\npr create\n"
    assert run("second", *steps).returncode == 0
    report = json.loads((tmp_path / f"second/reports/drift-{TODAY}.json").read_text())
    assert (report["citations"][0]["content"], report["notes"]) == ("unchanged", [])
    assert git("rev-list", "--count", "provenance-history", cwd=remote) == "1"
    assert "was not restored from" in run("forgetful", "Check", "Save the history").stderr
    git("clone", "-q", remote.as_uri(), str(tmp_path / "offline"))
    remote.rename(tmp_path / "away")
    assert run("offline", "Restore the history").returncode != 0


def test_the_action_and_the_hook_fail_on_a_new_dead_source(project, site):
    site.serve(URL, page())
    project.cite()
    commit()
    hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]["entry"]
    inputs = {"PROVENANCE": "provenance", "SINCE": "main", "CONFIG": "", "PATHS": "events"}
    for expected in (0, 1):
        for script in (hook, step(ROOT / "action.yml", "Check")):
            assert shell(script, project.root, **inputs).returncode == expected
        project.add(event(source(LOST), name="new"))
