import pytest
from person import day, decide
from support import DOI, TITLE, URL, codes, event, notices, page, register, source, status

PAPER = "http://arxiv.org/abs/2403.00001"


def acknowledged(result):
    return {finding.code: finding.acknowledged for finding in result.findings}


@pytest.mark.parametrize(("confirmed_on", "expected"), [(-1, False), (0, True)])
def test_a_confirmation_does_not_cover_a_warning_that_began_after_it(project, site, confirmed_on, expected):
    register(site, **notices("expression_of_concern"))
    project.cite(DOI)
    decide("confirm", DOI, on=confirmed_on)
    assert acknowledged(project.result()) == {"concern": expected}


def test_newer_news_reopens_a_warning_that_was_confirmed(project, site):
    versions = site.web.papers["2403.00001"] = [{"title": TITLE, "day": day(n)} for n in (-200, -20)]
    project.cite(PAPER)
    decide("confirm", PAPER, on=-10)
    assert acknowledged(project.result(-10)) == {"new_version": True}
    versions.append({"title": TITLE, "day": day(-9)})
    assert acknowledged(project.result()) == {"new_version": False}


def test_a_retracted_status_acknowledges_nothing_about_a_paper_that_stands(project, site):
    register(site, **notices("expression_of_concern"))
    project.add(event(source(DOI), state="retracted"))
    assert acknowledged(project.result()) == {"concern": False}


def test_a_warning_keeps_its_date_through_a_run_that_could_not_look_for_it(project, site):
    mistitled = page(head='<meta name="citation_title" content="Knots">')
    project.cite(URL, mistitled)
    [first] = project.result().findings
    site.serve(URL, status(403))
    assert not codes(project.result(1))
    site.serve(URL, mistitled)
    assert [finding.since for finding in project.result(2).findings] == [first.since]
