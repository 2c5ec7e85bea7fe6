"""What the first release stored and offered still works. The fixtures were written by that release."""

import json
import shutil
import sqlite3
from datetime import UTC, datetime
from pathlib import Path

import pytest
from support import URL, codes, edition, page, redirect, status

import provenance
from provenance.model.web import Response
from provenance.pages.extract import read_page
from provenance.text.words import unpack

RELEASE = Path(__file__).parent / "fixtures/release-1"
OLD_REPORT = json.loads((RELEASE / "report.json").read_text())
A_WEEK_LATER = datetime(2026, 3, 16, 12, tzinfo=UTC)


def served(name, release=RELEASE):
    content_type = "text/plain" if name.endswith(".txt") else "text/html"
    return 200, {"Content-Type": content_type}, (release / "pages" / name).read_bytes()


def field_names(value, path=""):
    if isinstance(value, list):
        return {name for item in value for name in field_names(item, path)}
    if isinstance(value, dict):
        return {name for key, item in value.items() for name in {f"{path}.{key}", *field_names(item, f"{path}.{key}")}}
    return set()


@pytest.fixture
def upgraded(project, site):
    """The released project, on the web as its last check saw it."""
    for folder in ("events", "state"):
        shutil.copytree(RELEASE / folder, folder, dirs_exist_ok=True)
    site.web.papers["2403.00001"] = [
        {"title": "First title", "day": "2024-03-04"},
        {"title": "Second title", "day": "2024-06-01"},
    ]
    site.serve("lab.test/steady", served("steady.html"))
    site.serve("lab.test/edited", served("after.html"))
    site.serve("lab.test/notes.txt", served("notes.txt"))
    site.serve("lab.test/old", redirect("/steady"))
    site.serve("wall.test", status(403))
    site.web.captures["http://lab.test/lost"] = {"20260103120000": page(title="A lost page")}
    return project


def by_id(report):
    return {result.id: result for result in report.citations}


def test_the_history_goes_on(upgraded):
    report = provenance.check(now=A_WEEK_LATER)
    assert len(report.trend) == 3
    assert by_id(report)["lost"].since == datetime(2026, 3, 2, 12, tzinfo=UTC)
    assert by_id(report)["steady"].content == "unchanged"


def test_an_open_warning_keeps_its_date_and_its_diff(upgraded):
    findings = {each.code: each for each in by_id(provenance.check(now=A_WEEK_LATER))["edited"].findings}
    assert findings.keys() == {"content_changed", "figure_gone"}
    assert findings["content_changed"].since == datetime(2026, 3, 9, 12, tzinfo=UTC)
    assert "41%" in [words.text for words in findings["content_changed"].diff[0]]


def test_suggestions_keep_their_ids(upgraded):
    offered = {suggestion.id for suggestion in provenance.check(now=A_WEEK_LATER).suggestions}
    assert offered >= {suggestion["id"] for suggestion in OLD_REPORT["suggestions"]}


def test_decisions_hold(upgraded):
    shutil.copy(RELEASE / "decisions.toml", "config")
    report = provenance.check(now=A_WEEK_LATER)
    assert report.outcome == "passed"
    assert "title" not in {suggestion.rule for suggestion in report.suggestions}


def test_every_report_field_is_still_written(upgraded):
    provenance.check(now=A_WEEK_LATER)
    assert field_names(json.loads(Path("reports/drift-2026-03-16.json").read_text())) >= field_names(OLD_REPORT)


def test_an_old_report_still_applies(upgraded):
    ids = [suggestion["id"] for suggestion in OLD_REPORT["suggestions"]]
    done = upgraded.run("apply", "--from", str(RELEASE / "report.json"), *ids)
    assert done.stdout == f"Applied {len(ids)} suggestions to 3 files.\n"


def test_commands_that_only_read_open_the_old_state(upgraded):
    assert upgraded.run("verify").returncode == 0
    assert "[-61%-] {+41%+}" in upgraded.run("diff", "http://lab.test/edited").stdout


@pytest.mark.parametrize("release", sorted(RELEASE.parent.iterdir()), ids=lambda path: path.name)
def test_the_same_bytes_give_the_same_digests_unless_the_extractor_is_newer(release):
    released = json.loads((release / "digests.json").read_text())
    for name, digests in released["prose"].items():
        _, headers, body = served(name, release)
        page = read_page(Response("http://lab.test/", 200, {"content-type": headers["Content-Type"]}, body))
        assert page.extractor > released["extractor"] or sorted(unpack(page.prose)) == digests


def test_a_reading_of_the_second_extractor_is_compared_even_without_its_snapshot(project, site):
    project.cite(URL, edition(1))
    project.check(-7)
    with sqlite3.connect("state/history.sqlite") as database:
        database.execute("update readings set page = json_set(page, '$.extractor', 2)")
    shutil.rmtree("state/snapshots")
    site.serve(URL, edition(2))
    assert codes(project.result()) == {"content_changed"}


def test_a_pending_check_goes_on_from_its_report(upgraded):
    provenance.check(pending=True, now=A_WEEK_LATER)
    merged = json.loads(Path(f"reports/drift-{A_WEEK_LATER.date()}.merged.json").read_text())
    assert [each["url"] for each in merged["citations"]] == [each["url"] for each in OLD_REPORT["citations"]]
