import re
from dataclasses import replace
from pathlib import Path

import pytest
from person import command
from support import TODAY, URL, edition, event, page, source, status
from typer.testing import CliRunner

from provenance.answers.review import Review
from provenance.cli import app
from provenance.config.loader import load_config

LOST = "http://lab.test/lost"
DUE = {"editorial": {"last_reviewed": "2024-01-01"}}


def review(keys):
    return CliRunner().invoke(app, ["review"], input=keys, catch_exceptions=False).stdout


def test_a_due_review_is_answered(project, site):
    site.serve(URL, page())
    path = project.add({**event(state="disputed"), **DUE})
    project.check()
    assert "1 marked as reviewed" in review("v\nn\n")
    assert str(TODAY) in path.read_text()
    assert "Nothing is open" in review("n\n")
    assert not project.check().events[0].findings


def test_each_finding_of_an_event_is_dismissed_by_itself(project, site):
    site.serve(URL, page())
    project.add({**event(level="E3", state="disputed"), **DUE})
    assert [each.code for each in project.check().events[0].findings] == ["level_unsupported", "review_due"]
    assert "1 dismissed, 1 skipped" in review("d\nIt is on paper\ns\nn\n")
    assert [each.code for each in project.check().events[0].findings] == ["review_due"]


def test_a_dead_link_that_admits_no_answer_is_shown_too(project, site):
    site.serve(URL, page())
    project.add(event(source(), source(LOST, id="lost", primary=False)))
    project.check()
    shown = review("s\nn\n")
    assert ("[1 of 1]" in shown, LOST in shown) == (True, True)


def test_a_dead_primary_source_is_waived(project, site):
    site.serve(URL, page())
    project.add(event(source(), source(LOST, id="lost")))
    project.check()
    assert "1 waived" in review("w\nAsked the author\nn\n")
    assert "[w]aive" not in review("s\nn\n")
    assert project.check().outcome == "passed"


@pytest.mark.parametrize("then", [status(403), edition(2)], ids=["wall", "change"])
def test_confirm_is_not_offered_once_it_is_done(project, site, then):
    site.serve("other.test", page())
    project.add(event(source(), source("http://other.test/a", id="b")))
    site.serve(URL, edition(1))
    project.check(-7)
    site.serve(URL, then)
    [offer] = (each for each in project.check().choices if each.kind == "confirm")
    assert offer.id in command("report").stdout
    command("confirm", URL, "--reason", "Looked")
    digest = command("report").stdout
    assert not re.search(f"{offer.id}|Accept the change|Next:|is new", digest)
    assert "Nothing is open" in review("n\n")
    assert "confirm" not in {each.kind for each in project.check().choices}
    assert not re.search(f"{offer.id}|provenance confirm", Path(f"reports/drift-{TODAY}.html").read_text())


def test_confirm_is_offered_again_for_another_text(project, site):
    project.cite(URL, edition(1))
    project.check(-7)
    site.serve(URL, edition(2))
    project.check()
    command("confirm", URL, "--reason", "Looked")
    site.serve(URL, edition(3))
    [offer] = (each for each in project.check(0.0001).choices if each.kind == "confirm")
    assert offer.id in command("report").stdout


def test_a_change_that_is_accepted_for_one_event_stays_open_for_the_other(project, site):
    site.serve(URL, edition(1))
    for name in "ab":
        project.add(event(name=name))
    project.check(-7)
    site.serve(URL, edition(2))
    first, second = (each.id for each in project.check().suggestions if each.rule == "accept_change")
    command("apply", first)
    assert "[a]ccept, [d]ismiss, [c]onfirm" in review("s\nn\n")
    command("apply", second)
    assert "Nothing is open" in review("n\n")


def test_a_finding_with_no_dismissal_is_shown(project, site):
    site.serve(URL, page())
    project.add({**event(state="disputed"), **DUE})
    report = replace(project.check(), inconclusive="the network is down", choices=())
    assert [item.choices for item in Review(report, load_config()).items()] == [()]


def test_a_review_is_still_due_if_its_date_is_replaced_by_a_word(project, site):
    site.serve(URL, page())
    project.add({**event(state="disputed"), **DUE})
    project.check()
    project.add({**event(state="disputed"), "editorial": {"last_reviewed": "never"}})
    assert "A review is due" in review("s\nn\n")
