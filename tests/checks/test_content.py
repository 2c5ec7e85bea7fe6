from datetime import timedelta
from pathlib import Path

import pytest
from support import CLAIM, TODAY, URL, changes, codes, edition, event, page, status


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


@pytest.mark.parametrize(
    ("now", "severity"),
    [
        (page(CLAIM), "info"),
        (page("We added error correction to the decoder in this release."), "info"),
        (page("The test set had leaked, so we withdraw the results below."), "warning"),
        (page(length=1), "warning"),
    ],
)
def test_a_living_page_that_has_changed_gets_no_routine_date(project, site, now, severity):
    project.configure(top='living = ["lab.test"]')
    project.cite(URL, page())
    project.check()
    site.serve(URL, now)
    report = project.check(7)
    assert [finding.severity for finding in report.citations[0].findings] == [severity]
    assert not changes(report, "accessed_at")


def test_a_confirmation_covers_what_was_seen_and_not_the_next_change(project, site):
    project.cite(URL, edition(1))
    project.check(-7)
    site.serve(URL, edition(2))
    project.check()
    project.run("confirm", URL, "--reason", "A typo")
    assert not project.result().findings
    site.serve(URL, edition(3))
    assert [finding.needs_a_person for finding in project.result().findings] == [True]


def test_accepting_a_source_covers_the_artifact_at_its_address(project, site):
    project.add(event(artifacts=[URL], level="E3", claim="It proves 6,336 theorems."))
    site.serve(URL, page(CLAIM))
    project.check(-7)
    site.serve(URL, page())
    project.run("apply", project.check().suggestions[0].id)
    assert [result.findings for result in project.check(1).citations] == [(), ()]


def test_the_gravest_passage_comes_first_and_the_rest_are_counted(project, site):
    typos = [f"Paragraph {name} has a small mistak in it." for name in "ABCDEF"]
    project.cite(URL, page(*typos))
    project.check(-7)
    site.serve(URL, page(*(each.replace("mistak", "mistake") for each in typos), "We no longer stand by this result."))
    [finding] = project.result().findings
    assert "no longer stand" in finding.diff[0][0].text
    assert len(finding.diff) + finding.diff_omitted == 7
    assert f"4 more passages changed: `provenance diff {URL}`" in Path(f"reports/drift-{TODAY}.md").read_text()
