import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from support import CLAIM, NOW, TODAY, URL, changes, codes, page, status

from provenance.judge.readings import baseline
from provenance.model.history import Reading, UrlHistory
from provenance.model.web import Page


@pytest.mark.parametrize(
    ("read_on", "accepted_on", "expected"),
    [([0, 7, 14], 10, 7), ([0, 7, 14], 7, 7), ([0, 7], -5, 0), ([0, 7], None, 0), ([], 3, None)],
)
def test_the_baseline(read_on, accepted_on, expected):
    readings = {day: Reading(NOW + timedelta(day), Page("html"), URL, "", "") for day in read_on}
    accepted = None if accepted_on is None else TODAY + timedelta(accepted_on)
    assert baseline(UrlHistory(readings=tuple(readings.values())), accepted) == readings.get(expected)


def sql(statement):
    with closing(sqlite3.connect("state/history.sqlite", isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def upgrade(*, lose_snapshots=False):
    """Makes the stored readings look like those of an extractor that gave other checksums."""
    sql("update readings set prose = randomblob(8), page = json_set(page, '$.extractor', 0)")
    if lose_snapshots:
        shutil.rmtree("state/snapshots")


def with_token(number, *extra):
    return page(*extra, head=f"<meta name=token content={number}>")


@pytest.mark.parametrize(("now_served", "content"), [(with_token(2), "unchanged"), (page(CLAIM), "changed")])
def test_an_upgrade_reads_the_snapshots_again(project, site, now_served, content):
    project.cite(URL, with_token(1))
    project.check()
    upgrade()
    stored = sql("select * from readings")
    site.serve(URL, now_served)
    assert [project.result(day).content for day in (7, 14)] == [content, content]
    assert sql("select * from readings")[:1] == stored


@pytest.mark.parametrize("now_served", [with_token(2, CLAIM), status(403)])
def test_where_snapshots_are_lost_an_open_warning_stays_open(project, site, now_served):
    project.cite(URL, page())
    project.check(-14)
    site.serve(URL, page(CLAIM))
    project.check(-7)
    upgrade(lose_snapshots=True)
    site.serve(URL, now_served)
    for day in (0, 1):
        [finding] = project.result(day).findings
        assert (finding.code, finding.since) == ("content_changed", NOW - timedelta(7))


def test_where_snapshots_are_lost_the_page_is_not_called_unchanged_until_an_editor_accepts_it(project, site):
    project.cite(URL, with_token(1))
    project.check(-7)
    upgrade(lose_snapshots=True)
    site.serve(URL, with_token(2))
    report = project.check()
    assert report.citations[0].content == "not_compared"
    assert not codes(report.citations[0])
    assert not changes(report, "accessed_at")
    project.run("apply", report.suggestions[0].id)
    assert project.result(7).content == "unchanged"


def test_the_same_bytes_bring_a_lost_snapshot_back(project):
    project.cite(URL, page())
    project.check()
    upgrade(lose_snapshots=True)
    assert project.result(7).content == "unchanged"
    assert "Section 3" in project.run("show", URL, "--text").stdout


def test_noise_alters_no_reading(project, site):
    project.cite(URL, with_token(1))
    project.check()
    stored = sql("select * from readings")
    site.serve(URL, with_token(2))
    project.check(7)
    assert sql("select * from readings") == stored


@pytest.mark.parametrize("day", [0, -200], ids=["later-that-day", "clock-behind"])
def test_a_change_is_not_absorbed_by_a_date_from_before_it(project, site, day):
    project.cite(URL, page(), accessed_at=str(TODAY))
    project.check()
    site.serve(URL, page(CLAIM))
    assert [codes(project.result(each)) for each in (day, 7)] == [{"content_changed"}] * 2


def test_a_clock_that_was_ahead_writes_no_future_date_and_blocks_no_acceptance(project, site):
    path = project.cite(URL, page())
    project.check(-7)
    project.check(300)
    before = path.read_text()
    assert "in the future" in project.run("apply").stderr
    assert path.read_text() == before
    site.serve(URL, page(CLAIM))
    project.check(301)
    project.run("apply", project.check().suggestions[0].id)
    assert not codes(project.result(7))
