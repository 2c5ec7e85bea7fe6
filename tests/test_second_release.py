"""What the second release stored, offered and remembered still works. The fixtures were written by that release."""

import json
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support import codes, redirect, status

import provenance

RELEASE = Path(__file__).parent / "fixtures/release-2"
OLD_REPORT = json.loads((RELEASE / "report.json").read_text())
A_WEEK_LATER = datetime(2026, 10, 26, 12, tzinfo=UTC)
PAGES = {
    "lab.test/edited": "after.html",
    "lab.test/pinned": "edition-2.html",
    "lab.test/restless": "edition-4.html",
    "lab.test/confirmed": "edition-2.html",
    "lab.test/living": "edition-2.html",
    "lab.test/late": "edition-2.html",
    "old.test/research/moved": "moved.html",
}


def served(name, **headers):
    content_type = "text/plain" if name.endswith(".txt") else "text/html"
    return 200, {"Content-Type": content_type, **headers}, (RELEASE / "pages" / name).read_bytes()


def tagged(name, etag):
    return lambda handler: status(304) if handler.headers["If-None-Match"] == etag else served(name, ETag=etag)


def field_names(value, path=""):
    if isinstance(value, list):
        return {name for item in value for name in field_names(item, path)}
    if isinstance(value, dict):
        return {name for key, item in value.items() for name in {f"{path}.{key}", *field_names(item, f"{path}.{key}")}}
    return set()


def configure(project, registries=""):
    project.configure(network="host_concurrency = 1", registries=registries)
    path = Path("config/provenance.toml")
    path.write_text(path.read_text().replace('["events"]', '["events", "events/references.bib"]'))


@pytest.fixture(autouse=True)
def upgraded(project, site):
    """The released project, on the web as its last check saw it, but with no sitemaps and an empty archive."""
    for folder in ("events", "state"):
        shutil.copytree(RELEASE / folder, folder, dirs_exist_ok=True)
    shutil.copy(RELEASE / "decisions.toml", "config")
    configure(project)
    site.web.papers["2403.00001"] = [
        {"title": "First title", "day": "2024-03-04"},
        {"title": "Second title", "day": "2024-06-01"},
    ]
    for url, name in PAGES.items():
        site.serve(url, served(name))
    site.serve("lab.test/steady", tagged("steady.html", '"two"'))
    site.serve("lab.test/notes.txt", tagged("notes.txt", '"notes"'))
    site.serve("lab.test/old", redirect("/steady"))
    site.serve("wall.test", status(403))
    site.serve("busy.test", status(429, Retry_After=3600))
    return project


def check(days=0, *, thorough=False):
    return provenance.check(now=A_WEEK_LATER + timedelta(days), thorough=thorough)


def by_id(report):
    return {result.id: result for result in report.citations}


def finding(result, code):
    [found] = [each for each in result.findings if each.code == code]
    return found


def words(found):
    return " ".join(each.text for passage in found.diff for each in passage)


def archive_questions(site, name):
    return [request.path for request in site.asked("web.archive.org") if name in request.path]


def test_the_history_goes_on():
    report = check()
    assert len(report.trend) == 6
    assert by_id(report)["lost"].since == datetime(2026, 10, 5, 12, tzinfo=UTC)
    assert {each.url: (each.verdict, each.content, codes(each) - {"changes_often"}) for each in report.citations} == {
        old["url"]: (old["verdict"], old["content"], {each["code"] for each in old["findings"]} - {"changes_often"})
        for old in OLD_REPORT["citations"]
    }


def test_open_warnings_keep_their_dates_and_their_diffs():
    results = by_id(check())
    for code in ("content_changed", "figure_gone"):
        assert finding(results["edited"], code).since == datetime(2026, 10, 12, 12, tzinfo=UTC)
    assert "41%" in words(finding(results["edited"], "content_changed"))
    assert finding(results["paper"], "date_mismatch").since == datetime(2026, 10, 5, 12, tzinfo=UTC)


def test_suggestions_keep_their_ids():
    assert {each.id for each in check().suggestions} >= {each["id"] for each in OLD_REPORT["suggestions"]}


def test_decisions_hold():
    def effects(report):
        results = by_id(report)
        return (
            report.outcome,
            "title" in {suggestion.rule for suggestion in report.suggestions},
            results["confirmed"].content,
            finding(results["living"], "content_changed").severity,
        )

    assert effects(check()) == ("passed", False, "unchanged", "info")
    Path("config/decisions.toml").unlink()
    assert effects(check(1)) == ("failed", True, "changed", "warning")


def test_a_confirmation_covers_only_the_text_that_was_seen(site):
    site.serve("lab.test/confirmed", served("edition-3.html"))
    assert "since 2026-10-12" in finding(by_id(check())["confirmed"], "content_changed").message


def test_every_report_field_is_still_written():
    check()
    assert field_names(json.loads(Path("reports/drift-2026-10-26.json").read_text())) >= field_names(OLD_REPORT)


def test_an_old_report_still_applies(upgraded):
    ids = [each["id"] for each in OLD_REPORT["suggestions"] if each["offer"] != "copy"]
    done = upgraded.run("apply", "--from", str(RELEASE / "report.json"), *ids)
    assert done.stdout == f"Applied {len(ids)} suggestions to 5 files.\n"
    assert "url: http://old.test/research/moved" in Path("events/evt-2024-links.yaml").read_text()
    assert "urldate = {2026-10-19}" in Path("events/references.bib").read_text()


def test_commands_that_only_read_open_the_old_state(upgraded, site):
    assert upgraded.run("verify").returncode == 0
    assert "[-61%-] {+41%+}" in upgraded.run("diff", "http://lab.test/edited").stdout
    assert "The claim cites 61" in upgraded.run("show", "http://lab.test/edited").stdout
    assert "{+Second" in upgraded.run("diff", "http://arxiv.org/abs/2403.00001").stdout
    for name in ("saved", "walled"):
        assert "edition 1" in upgraded.run("show", f"http://wall.test/{name}", "--text").stdout
    assert not site.log


@pytest.mark.parametrize(("name", "whose"), [("saved", "the saved copy"), ("walled", "the Wayback Machine's copy")])
def test_a_copy_from_behind_a_wall_is_still_the_baseline(site, name, whose):
    site.serve(f"wall.test/{name}", served("edition-2.html"))
    assert whose in finding(by_id(check())[name], "content_changed").message


@pytest.mark.parametrize(("path", "etag"), [("/notes.txt", '"notes"'), ("/steady", '"two"')])
def test_an_unchanged_page_is_asked_for_with_its_latest_etag(site, path, etag):
    check()
    assert {each.headers.get("If-None-Match") for each in site.asked("lab.test") if each.path == path} == {etag}


def test_the_pinned_baseline_holds():
    """Both editions were read on the day that it was accessed."""
    assert finding(by_id(check())["pinned"], "content_changed").since == datetime(2026, 10, 5, 15, tzinfo=UTC)


def test_a_former_baseline_outlasts_pruning(upgraded, site):
    Path("config/decisions.toml").unlink()
    for days, name in enumerate(["edition-3.html", "edition-4.html"]):
        site.serve("lab.test/confirmed", served(name))
        check(days)
    assert upgraded.run("prune", "--keep-days", "0").returncode == 0
    assert "edition 2" in upgraded.run("show", "http://lab.test/confirmed", "--at", "2026-10-12", "--text").stdout


def test_the_first_access_date_outlasts_a_routine_one(site):
    site.web.captures["http://lab.test/late"] = {
        "20260801120000": served("edition-1.html"),
        "20261014120000": served("edition-2.html"),
    }
    assert "copy of 2026-08-01" in finding(by_id(check(thorough=True))["late"], "content_changed").message


def test_the_archive_is_asked_for_a_baseline_only_if_it_had_none_a_month_ago(site):
    def for_a_baseline():  # one for a copy to pin is about the day of our own first reading
        return [path for path in archive_questions(site, "edited") if "20261005" not in path]

    check(thorough=True)
    assert not archive_questions(site, "steady") + for_a_baseline()
    check(14, thorough=True)
    assert for_a_baseline()
    assert not archive_questions(site, "steady")


def test_silence_counts_from_when_the_archive_last_saw_the_page():
    assert "since 2026-10-11" in finding(by_id(check(49))["walled"], "long_unconfirmed").message


def test_a_postponed_address_goes_first(site):
    check()
    assert [request.path for request in site.asked("busy.test")][:2] == ["/2", "/1"]


def test_a_found_address_and_a_copy_are_offered_again_with_no_new_search(site):
    report = check(thorough=True)
    assert {each.patch[-1].value for each in report.suggestions if each.rule == "url"} == {
        "http://lab.test/steady",
        "http://old.test/research/moved",
        "http://web.archive.org/web/20260801120000/http://old.test/notes/moved",
    }
    assert {request.path for request in site.asked("old.test")} == {"/notes/moved", "/research/moved"}
    assert not archive_questions(site, "old.test")


@pytest.mark.parametrize(("host", "path"), [("gone.test", "/lost"), ("twice.test", "/notes/lapsed")])
def test_a_search_that_found_nothing_waits_for_a_month(site, host, path):
    check(thorough=True)
    assert {request.path for request in site.asked(host)} == {path}
    assert not archive_questions(site, host)
    check(21, thorough=True)
    assert "/sitemap.xml" in {request.path for request in site.asked(host)}
    assert archive_questions(site, host)


def test_a_recent_capture_is_not_asked_for_again(upgraded, site):
    configure(upgraded, "save_to_wayback = true")
    check(thorough=True)
    assert not archive_questions(site, "steady")
    check(100, thorough=True)
    assert archive_questions(site, "steady")


def test_recent_changes_are_still_counted(site):
    site.serve("lab.test/restless", served("edition-3.html"))
    assert "4 of the last 5" in finding(by_id(check())["restless"], "changes_often").message


def test_a_pending_check_goes_on_from_its_report():
    taken = provenance.check(pending=True, now=A_WEEK_LATER).citations
    assert 0 < len(taken) < len(OLD_REPORT["citations"])
    merged = json.loads(Path(f"reports/drift-{A_WEEK_LATER.date()}.merged.json").read_text())
    assert [each["url"] for each in merged["citations"]] == [each["url"] for each in OLD_REPORT["citations"]]
