import json
import shutil
from pathlib import Path

import pytest
import yaml
from support import LONG_AGO, TODAY, URL, changes, event, page, redirect

REPORT = Path(f"reports/drift-{TODAY}.json")


@pytest.fixture
def busy(project, site):
    """An event with a level, a URL and a date to change. Returns its file, and the suggestions' ids by rule."""
    site.serve(URL, redirect("/new"))
    site.serve("lab.test/new", page())
    path = project.add(event(level="E3", artifacts=["http://lab.test/lost"]))
    return path, {suggestion.rule: suggestion.id for suggestion in project.check().suggestions}


def test_routine_apply_keeps_encoding_line_ends_and_mode(project, site):
    path = project.cite(URL, page())
    text = path.read_text().replace("\n", "\r\n")
    path.write_bytes(text.encode("utf-16"))
    path.chmod(0o640)
    project.check()
    assert f"+  accessed_at: '{TODAY}'" in project.run("apply", "--dry-run").stdout
    assert path.read_bytes() == text.encode("utf-16")
    assert "Applied 1 suggestion" in project.run("apply").stdout
    assert "1 already in place" in project.run("apply").stdout
    assert path.read_bytes() == text.replace(f"accessed_at: '{LONG_AGO}", f"accessed_at: '{TODAY}").encode("utf-16")
    assert path.stat().st_mode & 0o777 == 0o640


def test_suggestions_compose_in_any_order_with_no_state(project, busy):
    path, ids = busy
    shutil.rmtree("state")
    for rule in ("url", "evidence_level", "accessed_at", "evidence_level", "url"):
        assert project.run("apply", "--from", str(REPORT), ids[rule]).returncode == 0
    record = yaml.safe_load(path.read_text())
    assert (record["sources"][0]["url"], record["sources"][0]["accessed_at"]) == ("http://lab.test/new", str(TODAY))
    assert [entry["evidence_level"] for entry in record["verification"]["history"]] == ["E3", "E2"]
    assert not Path("state").exists()


def test_a_record_edited_since_is_left_alone(project, busy):
    path, ids = busy
    path.write_text(edited := path.read_text().replace("/notes/paper", "/other") + "- url: http://lab.test/code\n")
    done = project.run("apply", *ids.values())
    assert (done.returncode, done.stderr.count("edited since the check"), path.read_text()) == (1, 3, edited)
    assert project.run("apply", "nonesuch").returncode == 2


@pytest.mark.parametrize("tampering", ["outside", "link", "hidden", "field", "routine", "scheme"])
def test_a_report_can_make_only_our_kinds_of_edit_inside_the_project(project, busy, tampering):
    path, _ = busy
    report, original = json.loads(REPORT.read_text()), path.read_bytes()
    move = next(each for each in report["suggestions"] if each["rule"] == "url")
    Path(".github").mkdir()
    copies = [Path(shutil.copy(path, name)) for name in ("../outside.yaml", ".github/a.yaml")]
    Path("link.yaml").symlink_to("../outside.yaml")
    move["file"] = {"outside": "../outside.yaml", "link": "link.yaml", "hidden": ".github/a.yaml"}.get(
        tampering, move["file"]
    )
    move["approval"] = "routine" if tampering == "routine" else "editor"
    move["patch"][-1] |= {"field": {"path": "/claim/en"}, "scheme": {"value": "javascript:x"}}.get(tampering, {})
    REPORT.write_text(json.dumps(report))
    assert project.run("apply", "--from", str(REPORT), move["id"]).returncode == 1
    assert {each.read_bytes() for each in (path, *copies)} == {original}


def test_what_is_not_a_report_is_named(project):
    Path("a.json").write_text("[1]")
    done = project.run("apply", "--from", "a.json")
    assert (done.returncode, "a.json is not a provenance report" in done.stderr) == (2, True)


def test_a_dismissal_holds_until_it_expires(project, busy):
    _, ids = busy
    assert project.run("dismiss", ids["url"], "--reason", "On purpose", "--days", "10").returncode == 0
    assert [bool(changes(project.check(day), "url")) for day in (10, 11)] == [False, True]


def test_review(project, busy, monkeypatch):
    path, ids = busy
    monkeypatch.setenv("BROWSER", "echo opened %s")
    done = project.run("review", input="what\na\no\nd\nWe keep the old one\ny\n")
    assert done.stdout.index("-  evidence_level: E3") < done.stdout.index("Cite the new address")
    assert "opened http://lab.test/new" in done.stdout
    record = yaml.safe_load(path.read_text())
    assert (record["verification"]["evidence_level"], record["sources"][0]["url"]) == ("E2", URL)
    assert record["sources"][0]["accessed_at"] == str(TODAY)
    assert ids["url"] in Path("config/decisions.toml").read_text()
    again = project.run("review", input="s\ns\n").stdout
    assert ("[1 of 1]" in again, "Dead artifact" in again, "[a]ccept" in again) == (True, True, False)
