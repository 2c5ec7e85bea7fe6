import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import URL, event, page, source

LOST = "http://lab.test/lost"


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


def test_the_configuration_may_be_named_before_the_command(project):
    done = project.run("--config", "missing.toml", "verify")
    assert (done.returncode, "missing.toml" in done.stderr) == (2, True)
