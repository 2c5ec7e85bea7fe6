"""What the commands that write decline to write."""

from pathlib import Path

import pytest
from person import command, day
from support import URL, page

from provenance import InputError
from provenance.answers import edits

DECISIONS = Path("config/decisions.toml")


def test_a_dismissed_routine_date_is_not_applied(project):
    path = project.cite(URL, page())
    before = path.read_text()
    [routine] = project.check().suggestions
    assert command("dismiss", routine.id, "--reason", "It stays").exit_code == 0
    assert (command("apply").exit_code, path.read_text()) == (0, before)


def test_a_record_that_is_saved_during_an_apply_is_not_overwritten(project, monkeypatch):
    path = project.cite(URL, page())
    [routine] = project.check().suggestions
    theirs, patched = f"{path.read_text()}# theirs\n", edits.patched

    def overtaken(*arguments):
        path.write_text(theirs)
        return patched(*arguments)

    monkeypatch.setattr(edits, "patched", overtaken)
    assert (command("apply", routine.id).exit_code, path.read_text()) == (1, theirs)


def test_a_decision_may_end_today_but_not_before(project):
    project.cite()
    with pytest.raises(InputError, match="in the past"):
        command("waive", URL, "--reason", "Asked", "--until", day(-1))
    assert not DECISIONS.exists()
    command("waive", URL, "--reason", "Asked", "--until", day(0))
    assert [project.check(number).exit_code for number in (0, 1)] == [0, 1]


def test_a_new_confirmation_does_not_name_the_text_of_the_old_one(project):
    project.cite()
    DECISIONS.write_text(
        f'[[confirm]]\nurl = "{URL}"\nreason = "Then"\ndecided = {day(-9)}\nexpires = {day(9)}\nseen = "0ld7ex7"\n'
    )
    assert command("confirm", URL, "--reason", "Now").exit_code == 0
    assert "0ld7ex7" not in DECISIONS.read_text()
