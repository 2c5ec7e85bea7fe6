import json
from pathlib import Path

import pytest
from person import command, day, decide
from support import CLAIM, TODAY, URL, changes, edition, event, page, source, status

OTHER = "http://other.test/a"
REPOSITORY = "https://github.com/lab/code"


def standing(report):
    return report.events[0].standing


@pytest.mark.parametrize(
    ("answer", "claim", "expected"),
    [
        (page(CLAIM), CLAIM, "borne_out"),
        (page(), "A result.", "reachable"),
        (page(CLAIM), CLAIM.replace("6,336", "7,777"), "open"),
        (status(410), CLAIM, "open"),
        (status(403), CLAIM, "open"),
    ],
)
def test_an_event_stands_as_its_primary_source_does(project, site, answer, claim, expected):
    site.serve(URL, answer)
    project.add(event(claim=claim))
    project.check()
    assert json.loads(Path(f"reports/drift-{TODAY}.json").read_text())["events"][0]["standing"] == expected


def test_a_source_that_is_excluded_leaves_it_unchecked(project):
    project.configure(top='exclude = ["lab.test"]')
    project.cite(URL, page())
    assert standing(project.check()) == "unchecked"


def test_an_example_address_does_not_leave_a_document_unchecked(project, site):
    site.serve(URL, page())
    Path("a.md").write_text(f"See <{URL}>, or <https://example.com/yours>.")
    assert standing(project.check(paths=["a.md"])) == "reachable"


def test_only_a_primary_source_bears_it_out(project, site):
    site.serve(URL, page())
    site.serve(OTHER, page(CLAIM))
    project.add(event(source(), source(OTHER, id="b", primary=False), claim=CLAIM))
    assert standing(project.check()) == "reachable"


def test_a_routine_date_does_not_open_it(project):
    project.cite(URL, page())
    report = project.check()
    assert (bool(changes(report, "accessed_at")), standing(report)) == (True, "reachable")


def test_a_waived_death_is_not_made_up_for_by_another_source(project, site):
    site.serve(OTHER, page(CLAIM))
    project.add(event(source(), source(OTHER, id="b"), claim=CLAIM))
    decide("waive")
    report = project.check()
    assert (report.outcome, standing(report)) == ("passed", "unchecked")


def test_an_inconclusive_run_bears_nothing_out(project, site):
    site.serve(URL, page(CLAIM))
    project.add(event(claim=CLAIM))
    assert standing(project.check(-1)) == "borne_out"
    site.stop()
    report = project.check()
    assert (report.outcome, standing(report)) == ("inconclusive", "unchecked")


@pytest.mark.parametrize(
    ("files", "thorough", "counts"), [(["README.md"], False, False), (["README.md", "a.py"], True, True)]
)
def test_an_artifact_counts_only_once_work_was_seen_in_it(project, site, files, thorough, counts):
    site.serve(URL, page())
    site.serve(REPOSITORY, page())
    site.web.repositories["lab/code"] = {"files": files}
    project.add(event(artifacts=[REPOSITORY], level="E3"))
    project.check(thorough=thorough)
    assert ("Counts toward E3" in Path(f"reports/drift-{TODAY}.html").read_text()) is counts


def test_what_was_skipped_for_want_of_a_token_is_said(project, site):
    site.serve(URL, page())
    site.serve(REPOSITORY, page())
    site.serve("api.github.com", status(403, X_RateLimit_Remaining="0"))
    project.add(event(artifacts=[REPOSITORY], level="E3"))
    assert any("GITHUB_TOKEN" in note and "1 repository" in note for note in project.check().notes)


def test_a_due_review_says_what_has_happened_since_the_last(project, site):
    early, lost = "http://lab.test/early", "http://lab.test/lost"
    sources = source(), source(early, id="early"), source(lost, id="lost"), source(OTHER, id="other")
    project.add({**event(*sources, state="disputed"), "editorial": {"last_reviewed": day(-40)}})
    for url in (URL, early, lost, OTHER):
        site.serve(url, page(topic=url))
    project.check(-60)
    site.serve(early, status(410))
    project.check(-50)
    site.serve(URL, edition(2))
    site.serve(lost, status(410))
    [due] = (each for each in project.check().events[0].findings if each.code == "review_due")
    assert [url in due.message for url in (URL, lost, early, OTHER)] == [True, True, False, False]


def test_show_gives_the_standing_and_what_is_open(project):
    project.cite()
    project.check()
    before, _, after = command("show", "evt-2024-a").stdout.partition("\nOpen\n")
    assert ("Open:" in before, f"provenance waive {URL}" in after) == (True, True)
