import json
import shutil
from pathlib import Path

import pytest
from support import DOI, TODAY, URL, codes, edition, event, notices, page, redirect, register, source, status

from provenance.answers.carry_out import carry_out
from provenance.answers.review import Review
from provenance.config.decisions import load_decisions
from provenance.config.loader import load_config
from provenance.errors import InputError
from provenance.report.formats.json import parse_report

DECISIONS = Path("config/decisions.toml")
LOST, WALLED, MOVED = (f"http://{name}.test/page" for name in ("lost", "walled", "moved"))


def of_kind(report, kind):
    return [choice for choice in report.choices if choice.kind == kind]


def answer(report, *answers):
    return carry_out(answers, report, load_config())


@pytest.fixture
def week(project, site):
    """A report with a dead source, a wall and a move."""
    site.serve(WALLED, status(403))
    site.serve(MOVED, redirect("/new"))
    site.serve("moved.test/new", page())
    project.add(event(*(source(url, id=url) for url in (LOST, WALLED, MOVED))))
    return project.check()


def test_each_answer_has_an_id_that_lasts(project, week):
    assert [(each.kind, each.urls) for each in week.choices] == [
        ("waive", (LOST,)),
        ("confirm", (WALLED,)),
        ("dismiss", (MOVED,)),
    ]
    assert project.check(1).choices == week.choices


def test_a_mixture_is_applied_with_no_history(project, week):
    shutil.rmtree("state")
    ids = [week.suggestions[0].id, *(each.id for each in week.choices[:2])]
    arguments = ["apply", "--from", f"reports/drift-{TODAY}.json", "--reason", "Agreed", *ids]
    shown = project.run(*arguments, "--dry-run").stdout
    assert ("+[[waive]]" in shown, "moved.test/new" in shown, DECISIONS.exists()) == (True, True, False)
    assert project.run(*arguments).returncode == 0
    after = project.check()
    assert (after.exit_code, after.choices) == (0, ())
    assert after.citations[0].waiver.startswith("Agreed")


def test_a_suggestion_and_its_dismissal_write_nothing(week):
    record = Path("events/evt-2024-a.yaml").read_text()
    with pytest.raises(InputError, match="contradict"):
        answer(week, *week.answers)
    assert (Path("events/evt-2024-a.yaml").read_text(), DECISIONS.exists()) == (record, False)


def test_an_unreadable_decisions_file_stops_the_edits_too(week):
    DECISIONS.write_text("[[waive")
    with pytest.raises(InputError):
        answer(week, week.suggestions[0], *of_kind(week, "waive"))
    assert MOVED in Path("events/evt-2024-a.yaml").read_text()


def test_a_late_confirmation_covers_only_the_text_that_its_report_showed(project, site):
    project.cite(URL, edition(1))
    project.check(-14)
    site.serve(URL, edition(2))
    old = project.check(-7)
    site.serve(URL, edition(3))
    assert of_kind(project.check(-1), "confirm")[0].id != of_kind(old, "confirm")[0].id
    answer(old, *of_kind(old, "confirm"))
    assert "content_changed" in codes(project.result())
    site.serve(URL, edition(2))
    assert not project.result(1).warnings


def test_a_late_confirmation_does_not_acknowledge_later_news(project, site):
    register(site, **notices("expression_of_concern"))
    project.cite(DOI)
    old = project.check(-7)
    register(site, **notices("expression_of_concern", "retraction"))
    project.check(-1)
    answer(old, *of_kind(old, "confirm"))
    assert {each.code: each.acknowledged for each in project.result().warnings} == {"concern": True, "retracted": False}


def test_a_report_from_before_choices_has_them_too(week):
    written = json.loads(Path(f"reports/drift-{TODAY}.json").read_text())
    del written["choices"]
    assert parse_report(json.dumps(written), "old").choices == week.choices


def test_a_review_needs_no_terminal(week):
    review = Review(week, load_config())
    dead, item = review.items()
    assert (dead.offers, dead.choices) == ((), tuple(of_kind(week, "waive")))
    review.give(item.of_kind("dismiss"), "We keep the old one")
    assert load_decisions(DECISIONS, TODAY).dismissed[item.offers[0].id].reason == "We keep the old one"
    assert (review.is_settled(dead), review.is_settled(item), review.tally) == (False, True, {"dismissed": 1})


def test_an_old_report_does_not_undo_a_later_decision(project, week):
    project.run("waive", LOST, "--reason", "Mine", "--days", "300")
    before = DECISIONS.read_text()
    assert answer(week, *of_kind(week, "waive")).decided_already == 1
    assert DECISIONS.read_text() == before


def test_an_old_report_does_not_take_back_a_later_confirmation(project, site):
    project.cite(URL)
    reports = []
    for number in range(3):
        site.serve(URL, edition(number))
        reports.append(project.check(number - 3))
    for report in (reports[2], reports[1]):
        answer(report, *of_kind(report, "confirm"))
    assert not project.result().warnings
