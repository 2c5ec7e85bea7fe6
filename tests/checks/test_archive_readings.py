from datetime import timedelta

import pytest
from support import CLAIM, TODAY, URL, changes, codes, edition, html, notice, page, status

WALL = html("<title>Client Challenge</title>")


def captured(site, pages_by_days_ago):
    site.web.captures[URL] = {
        f"{TODAY - timedelta(days):%Y%m%d}120000": each for days, each in pages_by_days_ago.items()
    }


# The source was accessed 100 days ago.
@pytest.mark.parametrize(
    ("captures", "content"),
    [
        ({103: page(CLAIM)}, "changed"),
        ({103: page()}, "unchanged"),
        ({20: page(CLAIM)}, "changed"),
        ({140: page(CLAIM)}, "not_compared_yet"),
        ({100: WALL}, "not_compared_yet"),
        ({100: notice("Maabara", "Ukurasa haukupatikana.")}, "not_compared_yet"),
        ({100: status(429), 99: WALL, 90: page(CLAIM)}, "changed"),
    ],
)
def test_the_baseline_is_the_nearest_good_capture(project, site, captures, content):
    captured(site, captures)
    project.cite(URL, page())
    assert [project.result(day).content for day in (0, 7)] == [
        content,
        content.replace("not_compared_yet", "unchanged"),
    ]


def test_a_routine_date_from_a_plain_check_hides_nothing_from_a_thorough_one(project, site):
    captured(site, {100: page(CLAIM)})
    project.cite(URL, page())
    assert any("--thorough" in note for note in project.check(thorough=False).notes)
    assert not site.asked("web.archive.org")
    project.run("apply")
    [finding] = project.result(1).findings
    assert "Wayback Machine's copy" in finding.message
    assert CLAIM in project.run("show", URL, "--at", "2000-01-01").stdout


def test_an_outage_is_said_and_the_archive_is_asked_again(project, site):
    captured(site, {100: page(CLAIM)})
    project.cite(URL, page())
    site.serve("web.archive.org", status(503))
    report = project.check()
    assert any("Wayback Machine could not be used" in note for note in report.notes)
    assert not changes(report, "accessed_at")
    del site.pages["web.archive.org"]
    assert codes(project.result(1)) == {"content_changed"}


def test_no_capture_is_remembered_for_a_month(project, site):
    project.cite(URL, page())
    asked = [project.check(day) and len(site.asked("web.archive.org")) for day in (0, 7, 31)]
    assert asked == [1, 1, 2]


def test_it_can_be_turned_off(project, site):
    project.configure(registries="archive_baselines = false")
    project.cite(URL, status(403))
    project.check()
    assert not site.asked("web.archive.org")


def test_the_archive_stands_in_for_a_walled_page(project, site):
    captured(site, {100: edition(1), 3: edition(2)})
    project.cite(URL, status(403))
    project.check(-70)
    result = project.result()
    assert (result.verdict, codes(result)) == ("unknown", {"content_changed"})


def test_a_page_that_an_editor_saved_is_its_copy(project, site, tmp_path):
    project.cite(URL, status(403))
    (tmp_path / "wall.html").write_text(WALL[2])
    (tmp_path / "page.html").write_text(edition(1)[2])
    assert "bot wall" in project.run("confirm", URL, "--reason", "x", "--saved", tmp_path / "wall.html").stderr
    project.run("confirm", URL, "--reason", "x", "--saved", tmp_path / "page.html")
    assert "edition 1" in project.run("show", URL, "--text").stdout
    site.serve(URL, edition(2))
    assert "the saved copy" in project.result(7).findings[0].message
