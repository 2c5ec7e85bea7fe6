import pytest
from support import DOI, URL, event, page, register, source


def fail(*_, **__):
    raise ZeroDivisionError


@pytest.mark.parametrize(
    "broken",
    [
        "provenance.registries.doi.Doi.lookup",
        "provenance.registries.doi.crossref_record",
        "provenance.registries.doi.addresses.as_doi",
        "provenance.checks.metadata._compare_with_versions",
        "provenance.judge.registries._vouched",
    ],
)
def test_a_bug_of_ours_costs_one_address_and_is_logged(project, site, monkeypatch, caplog, broken):
    monkeypatch.setattr(broken, fail)
    register(site)
    site.serve(URL, page())
    project.add(event(source(DOI), source(URL)))
    report = project.check()
    assert [result.reason for result in report.citations] == ["internal_error", "read"]
    assert report.exit_code == 0
    assert "ZeroDivisionError" in caplog.text


def test_a_bug_in_an_event_check_is_a_note(project, monkeypatch):
    monkeypatch.setattr("provenance.checks.events.EVENT_CHECKS", (fail,))
    project.cite(URL, page())
    assert any("provenance failed on 1 event" in note for note in project.check().notes)
