"""Each allowance in days or years, from both sides."""

import re
from pathlib import Path

import pytest
from person import day, decide
from support import DOI, TITLE, URL, changes, codes, event, page, register, source, status

PAPER = "http://arxiv.org/abs/2403.00001"
V1 = {"title": TITLE, "day": "2024-03-04"}


def having(code, report):
    return [code in codes(result) for result in report.citations]


@pytest.mark.parametrize(("setting", "days"), [("", 30), ("refresh_after_days = 7", 7)])
def test_a_routine_date_is_offered_once_the_old_one_is_old_enough(project, site, setting, days):
    config = Path("config/provenance.toml")
    config.write_text(re.sub(r"refresh_after_days = \d+", setting, config.read_text()))
    site.serve(URL, page())
    project.add(event(source(accessed_at=day(1 - days)), source(id="older", accessed_at=day(-days))))
    assert changes(project.check(), "accessed_at") == {"/sources/1/accessed_at": day(0)}


@pytest.mark.parametrize(("code", "is_offered"), [(403, True), (404, False)])
def test_a_confirmation_gives_no_date_to_a_dead_source(project, code, is_offered):
    project.cite(URL, status(code))
    decide("confirm")
    assert bool(changes(project.check(), "accessed_at")) is is_offered


def test_a_date_may_be_a_day_from_arxivs(project, site):
    site.web.papers["2403.00001"] = [V1]
    project.add(event(*(source(PAPER, id=n, published_date=f"2024-03-0{n}") for n in "2356")))
    assert having("date_mismatch", project.check()) == [True, False, False, True]


def test_a_date_may_be_a_year_from_a_dois(project, site):
    register(site, issued={"date-parts": [[2022, 6, 15]]})
    dates = ("2021-06-13", "2021-06-14", "2023-06-16", "2023-06-17")  # 367 and 366 days off
    project.add(event(*(source(DOI, id=each, published_date=each) for each in dates)))
    assert having("date_mismatch", project.check()) == [True, False, False, True]


def test_a_bare_year_may_be_two_before_or_five_after(project, site):
    site.web.papers["1503.00001"] = [{"title": TITLE, "day": "2015-03-04"}]
    entry = "@misc{{in{0}, eprint = {{1503.00001}}, title = {{{1}}}, year = {0}}}\n"
    Path("refs.bib").write_text("".join(entry.format(year, TITLE) for year in (2012, 2013, 2020, 2021)))
    assert having("date_mismatch", project.check(paths=["refs.bib"])) == [True, False, False, True]


def test_the_date_of_what_may_be_the_wrong_paper_is_not_offered(project, site):
    site.web.papers["2403.00001"] = [V1]
    project.cite(PAPER, title="Knots", published_date="2020-01-01")
    report = project.check()
    assert (codes(report.citations[0]), report.suggestions) == ({"title_mismatch", "date_mismatch"}, ())


def test_a_version_from_the_day_of_access_is_not_new(project, site):
    site.web.papers["2403.00001"] = [V1, {"title": TITLE, "day": day(-10)}]
    project.add(event(source(PAPER, accessed_at=day(-11)), source(PAPER, id="later", accessed_at=day(-10))))
    assert having("new_version", project.check()) == [True, False]


@pytest.mark.parametrize(("days_before", "content"), [(30, "changed"), (31, "not_compared_yet")])
def test_a_capture_up_to_thirty_days_before_the_access_is_a_baseline(project, site, days_before, content):
    stamp = day(-100 - days_before).replace("-", "") + "120000"
    site.web.captures[URL] = {stamp: page("This sentence has since been taken out of the page.")}
    project.cite(URL, page(), accessed_at=day(-100))
    assert project.result().content == content
