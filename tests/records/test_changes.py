import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, URL, commit, event, git, page, source

LOST = "http://lab.test/lost"


def test_changed_since_takes_only_what_is_new(project, site):
    project.add(event(source(LOST), source(f"{LOST}2", primary=False)))
    moved = project.add(event(source(LOST), name="moved"))
    commit()
    assert project.check(changed_since="HEAD").citations == ()
    git("switch", "-qc", "topic")
    moved.rename("events/renamed.yaml")
    project.add(event(source(LOST), source(f"{LOST}2")))
    project.add(event(source(LOST), name="untracked"))
    report = project.check(changed_since="main")
    assert [(r.event, r.url) for r in report.citations] == [("evt-2024-a", f"{LOST}2"), ("evt-2024-untracked", LOST)]
    assert not Path("state").exists()
    assert not Path("reports").exists()
    assert project.run("check", "--changed-since", "nonesuch").returncode == 2


@pytest.mark.parametrize(
    "edited",
    [
        event(source(LOST, title="Reworded")),
        event(source(LOST, published_date="2024-01-02")),
        event(source(LOST), claim="More."),
    ],
)
def test_a_reworded_citation_is_checked_and_its_old_death_is_excused(project, edited):
    project.add(event(source(LOST)))
    commit()
    project.add(edited)
    report = project.check(changed_since="HEAD")
    assert ([result.verdict for result in report.citations], report.exit_code) == (["dead"], 0)


@pytest.mark.parametrize(
    ("name", "text", "checked"),
    [
        ("a.csv", f"url,quote\n{LOST},It is WORD.\n", 1),
        ("a.csv", f"id,url,claim\n1,{URL},First.\n1,{LOST},It is WORD.\n", 1),
        ("a.md", f"It is [WORD]({LOST}).\n", 0),
    ],
)
def test_a_new_quote_or_claim_is_an_edit_and_a_new_sentence_is_not(project, name, text, checked):
    Path(name).write_text(text.replace("WORD", "old"))
    commit()
    Path(name).write_text(text.replace("WORD", "new"))
    report = project.check(paths=name, changed_since="HEAD")
    assert (len(report.citations), report.exit_code) == (checked, 0)


def test_a_change_to_the_gates_own_rules_is_annotated(project):
    project.cite(URL, page())
    commit()
    gate = ("check", "--changed-since", "HEAD", "--format", "github")
    assert "::warning" not in project.run(*gate).stdout
    project.configure(top='exclude = ["*"]')
    project.run("waive", URL, "--reason", "Trust me")
    annotations = project.run(*gate).stdout
    assert "::warning file=config/provenance.toml" in annotations
    assert "::warning file=config/decisions.toml" in annotations


@pytest.mark.parametrize(
    "setting", ['state_dir = "{}"', 'database_url = "sqlite:///{}/new.sqlite"', 'reports_dir = "{}"']
)
def test_no_configuration_makes_the_gate_write_outside_the_checkout(project, tmp_path, setting):
    outside = shutil.copytree(ROOT / "tests/fixtures/release-1/state", tmp_path / "outside")
    before = {path: path.read_bytes() for path in outside.rglob("*.*")}
    commit()
    project.configure(top=setting.format(outside))
    project.cite(URL, page())
    assert project.check(changed_since="HEAD").citations
    assert {path: path.read_bytes() for path in outside.rglob("*.*")} == before


def test_with_no_history_the_gate_loads_no_database(project):
    project.cite(URL, page())
    commit()
    project.add(event(source(f"{URL}2"), name="new"))
    script = (
        "import provenance, sys; print(provenance.check(changed_since='main').outcome, 'sqlalchemy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "failed False\n"
