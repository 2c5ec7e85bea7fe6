from datetime import timedelta

from support import CLAIM, TODAY, URL, changes, codes, event, page, status


def test_a_change_stays_until_it_is_accepted(project, site):
    path = project.add(event(claim="It proves 6336 theorems."))
    site.serve(URL, page(CLAIM))
    assert project.result(-21).content == "not_compared_yet"
    site.serve(URL, page(CLAIM.replace("6,336", "5,000")))
    first = project.check(-14)
    assert codes(first.citations[0]) == {"content_changed", "figure_gone"}
    [passage] = first.citations[0].findings[1].diff
    assert [(words.change, words.text) for words in passage if words.change != "same"] == [
        ("removed", "6,336"),
        ("added", "5,000"),
    ]
    site.serve(URL, status(403))
    assert "content_changed" in codes(project.result(-7))
    site.serve(URL, page(CLAIM.replace("6,336", "5,000")))
    [accept] = project.check().suggestions
    assert (accept.id, accept.rule) == (first.suggestions[0].id, "accept_change")
    assert "[-6,336-] {+5,000+}" in project.run("diff", URL).stdout
    shown = project.run("show", URL).stdout
    assert all(part in shown for part in ("unknown (forbidden)", ".warc.gz at byte", path.name))
    assert "5,000" in project.run("show", URL, "--text").stdout
    assert project.run("apply", accept.id).returncode == 0
    assert (project.result(7).findings, project.result(7).content) == ((), "unchanged")


def test_the_baseline_is_the_last_reading_by_accessed_at(project, site):
    project.cite(URL, page(), accessed_at=str(TODAY + timedelta(8)))
    project.check()
    site.serve(URL, page(CLAIM))
    project.check(7)
    site.serve(URL, page())
    assert codes(project.result(14)) == {"content_changed"}


def test_a_living_page_changes_without_a_warning(project, site):
    project.configure(top='living = ["lab.test"]')
    project.cite(URL, page())
    project.check()
    site.serve(URL, page(CLAIM))
    report = project.check(7)
    assert [finding.severity for finding in report.citations[0].findings] == ["info"]
    assert changes(report, "accessed_at")
