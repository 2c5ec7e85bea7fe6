import json
from pathlib import Path

import pytest
from person import command
from support import CLAIM, NOW, TODAY, URL, event, page, source

from provenance.judge.news import with_news
from provenance.model.codes import Reason
from provenance.model.report import EventSummary, Report, Result
from provenance.report.outline import ReportOptions, outline_of


def outline(*reasons):
    results = tuple(
        Result("e", "source", "s", True, f"{URL}{r}", "f", 1, Reason(r).verdict, Reason(r)) for r in reasons
    )
    outcome = "failed" if any(result.fails for result in results) else "passed"
    events = (EventSummary("e", "f", "E2", "paper_released", {"en": "E"}),)
    report = Report(checked_at=NOW, outcome=outcome, citations=results, events=events)
    return outline_of(with_news(report, None), ReportOptions())


@pytest.mark.parametrize(
    ("reasons", "headline"),
    [
        (["read"], "Passed. All clear: nothing needs you."),
        (["read", "vouched"], "Passed: nothing needs you, though 1 link was not read."),
        (["excluded", "timeout"], "Passed, but not one citation could be seen."),
        (["read", "example"], "Passed. All clear: nothing needs you."),
        (["example", "timeout"], "Passed, but not one citation could be seen."),
        (["example"], "Passed: there were no citations to check, only example addresses."),
        ([], "Passed: there were no citations to check."),
        (["read", "gone"], "Failed: 1 primary source is dead. In all, 1 thing is new."),
    ],
)
def test_the_headline(reasons, headline):
    assert outline(*reasons).headline == headline


def test_the_tally_says_how_much_was_seen():
    tally = outline("read", "download", "vouched", "excluded", "bot_wall", "gone").tally
    assert tally.endswith("2 read, 1 only vouched for, 2 not seen, 1 dead.")


def test_an_example_address_in_a_document_is_no_blind_spot(project, site):
    site.serve(URL, page())
    Path("README.md").write_text(f"See [the result]({URL}), or try <https://example.com/yours>.")
    said = outline_of(project.check(paths=["README.md"]), ReportOptions())
    assert said.headline == "Passed. All clear: nothing needs you."
    assert said.tally == "2 links in 1 file: 1 read, 1 given only as an example."


def test_only_an_event_is_shown_with_a_level_and_status(project, site):
    site.serve(URL, page())
    Path("README.md").write_text(f"See [the result]({URL}).")
    project.check(paths=["README.md", project.add(event())])
    assert "E2: a research record" in command("show", "evt-2024-a").stdout
    document = command("show", "README.md").stdout
    assert "README.md:1" in document
    assert "level" not in document


def test_a_partial_or_inconclusive_check_keeps_the_days_report(project, site):
    project.cite("http://lab.test/lost")
    other = project.add(event(name="b"))
    site.serve(URL, page())
    project.check()
    assert project.check(paths=[other]).name == f"drift-{TODAY}-partial"
    site.stop()
    assert project.check().name == f"drift-{TODAY}-inconclusive"
    assert json.loads(Path(f"reports/drift-{TODAY}.json").read_text())["outcome"] == "failed"


def test_a_partial_check_does_not_end_another_events_warning(project, site):
    project.cite(URL, page())
    accepted = project.add(event(source(accessed_at=str(TODAY)), name="b"))
    project.check(-14)
    site.serve(URL, page(CLAIM))
    since = project.result(-7).findings[0].since
    project.check(paths=[accepted])
    assert project.result(1).findings[0].since == since
