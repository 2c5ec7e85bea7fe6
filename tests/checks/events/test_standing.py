import pytest
from person import day, decide
from support import DOI, URL, changes, event, page, register, source

LOST = "http://lab.test/lost"


def found(report):
    return [[finding.code for finding in each.findings] for each in report.events]


def test_a_review_is_due_after_thirty_days(project, site):
    site.serve(URL, page())
    for age in (30, 31):
        project.add({**event(name=str(age), state="disputed"), "editorial": {"last_reviewed": day(-age)}})
    assert found(project.check()) == [[], ["review_due"]]


def test_a_waived_source_does_not_leave_its_event_unverified(project):
    project.add(event(source(URL), name="a"))
    project.add(event(source(LOST), name="b"))
    decide("waive", URL)
    assert found(project.check()) == [[], ["unverified"]]


def test_e4_stands_while_one_independent_source_does(project, site):
    site.serve(URL, page())
    for name, second in (("a", URL), ("b", f"{LOST}2")):
        others = (source(url, id=url, type="independent_analysis", primary=False) for url in (LOST, second))
        project.add(event(source(), *others, name=name, level="E4"))
    assert found(project.check()) == [[], ["level_unsupported"]]


@pytest.mark.parametrize(("issued", "new_status"), [([2025, 3, 5], "paper_released"), ([2025, 3, 6], None)])
def test_only_a_paper_within_a_year_of_the_event_releases_it(project, site, issued, new_status):
    register(site, issued={"date-parts": [issued]})  # 366 and 367 days after the event
    project.add(event(source(DOI), state="claimed"))
    assert changes(project.check(), "status").get("/verification/status") == new_status
