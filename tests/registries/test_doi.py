from datetime import date

import pytest
from support import DOI, TODAY, URL, as_json, changes, codes, event, notices, page, redirect, register, source, status

from provenance.model.registries import Period
from provenance.registries.doi.addresses import doi_in
from provenance.registries.doi.records import crossref_record, datacite_record, handle_record


@pytest.mark.parametrize(
    ("work", "cited", "found"),
    [
        ({}, {"published_date": "2023-07-01"}, []),
        ({}, {"published_date": "2020-01-01"}, [("date_mismatch", "warning")]),
        ({"title": ["Knots"]}, {}, [("title_mismatch", "warning")]),
        (notices("retraction", "expression_of_concern"), {}, [("retracted", "warning"), ("concern", "warning")]),
        (notices("retraction", "reinstatement"), {}, []),
        (notices("correction"), {}, [("corrected", "info")]),
        (notices("erratum", year=TODAY.year + 1), {}, [("corrected", "warning")]),
        ({"update-to": [{"type": "retraction"}]}, {}, []),
        (notices("retraction"), {"url": "http://journal.test/doi/10.5555/A/full"}, [("retracted", "warning")]),
    ],
)
def test_a_registered_paper_behind_a_wall(project, site, work, cited, found):
    register(site, **work)
    project.cite(**{"url": DOI, **cited})
    report = project.check()
    assert report.citations[0].reason == "vouched"
    assert [(finding.code, finding.severity) for finding in report.citations[0].findings] == found
    assert not changes(report, "accessed_at")


def test_unregistered_dois_kill_only_a_resolver_address(project, site):
    site.serve("journal.test", page())
    project.add(event(source(DOI), source("http://journal.test/10.5555/a")))
    assert [result.reason for result in project.check().citations] == ["unregistered_doi", "read"]


def test_the_pages_own_metadata_is_used(project, site):
    register(site, **notices("retraction"))
    site.serve(URL, page(head='<meta name="citation_doi" content="doi:10.5555/a">'))
    site.serve(f"{URL}2", page(head='<meta name="citation_title" content="Knots">'))
    project.add(event(source(), source(f"{URL}2")))
    assert [codes(result) for result in project.check().citations] == [{"retracted"}, {"title_mismatch"}]


def test_crossref_is_asked_in_batches(project, site):
    for n in range(30):
        register(site, f"10.5555/{n}")
    project.add(event(*(source(f"http://doi.org/{doi}") for doi in site.web.works)))
    assert {result.verdict for result in project.check().citations} == {"alive"}
    assert len(site.asked("api.crossref.org")) == 2


@pytest.mark.parametrize("outage", [status(503), as_json({"message": 7}), page()])
def test_a_registry_that_is_down_gives_a_note_and_no_finding(project, site, outage):
    register(site, title=["Knots"])
    site.serve("api.crossref.org", outage)
    project.cite(DOI)
    report = project.check()
    assert (report.citations[0].verdict, report.citations[0].findings) == ("alive", ())
    assert any("Crossref could not be used" in note for note in report.notes)


def test_recorded_doi_responses(recorded):
    def crossref(name):
        return crossref_record(recorded(f"crossref/{name}")["message"])

    def notice_codes(name):
        return {notice.code for notice in crossref(name).notices}

    assert crossref("work_normal").dates[0] == Period(date(2007, 1, 1), date(2007, 12, 31))
    assert "retracted" in notice_codes("work_retracted")
    assert notice_codes("work_corrected") == {"corrected"}
    assert notice_codes("cache_concern") == {"concern"}
    assert crossref("work_preprint").published_as.startswith("10.")
    assert "\n" not in crossref("work_title_markup").versions[0].titles[0]
    assert datacite_record(recorded("datacite/arxiv_1902.02534")).versions[0].titles[0].startswith("Crowdsourcing")
    assert datacite_record(recorded("datacite/zenodo_48440")).dates[0].first.year == 2016
    assert handle_record(recorded("doi/handle_found")).agency == "doi.org"


@pytest.mark.parametrize(
    ("url", "doi"),
    [
        ("https://www.nature.com/articles/s41586-023-06747-5", "10.1038/s41586-023-06747-5"),
        ("https://www.nature.com/articles/nature10669.pdf", "10.1038/nature10669"),
        ("https://www.ams.org/journals/jams/2003-16-04/S0894-0347-03-00428-4/", "10.1090/s0894-0347-03-00428-4"),
        ("https://aclanthology.org/2023.acl-long.706/", "10.18653/v1/2023.acl-long.706"),
        ("https://dl.acm.org/doi/abs/10.1145/3611643.3616243", "10.1145/3611643.3616243"),
        ("https://www.nature.com/subjects/mathematics", ""),
    ],
)
def test_the_doi_in_an_address(url, doi):
    assert doi_in(url) == doi


def test_a_doi_on_a_later_hop_is_looked_up(project, site):
    register(site, **notices("retraction"))
    project.cite("http://doi.org/b7xq2k", redirect(DOI))
    assert codes(project.result()) == {"retracted"}


def test_a_wall_does_not_hide_the_retraction_of_a_page_that_was_read_before(project, site):
    register(site)
    project.cite(URL, page(head='<meta name="citation_doi" content="10.5555/a">'))
    project.check()
    register(site, **notices("retraction"))
    site.serve(URL, status(403))
    result = project.result(7)
    assert codes(result) == {"retracted"}
    assert any("text was not read" in gap for gap in result.gaps)
