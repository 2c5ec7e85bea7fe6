from pathlib import Path

import pytest
from support import CLAIM, URL, event, page

from provenance.store import snapshots

FILE = Path("state/snapshots/excerpts.json")


@pytest.fixture
def checked(project, site):
    site.serve(URL, page(CLAIM))
    project.add(event(claim="It accepted 6,336 proofs."))
    project.check(-7)
    return project


def test_an_unchanged_snapshot_is_not_read_again_for_a_figure(checked, monkeypatch):
    monkeypatch.setattr(snapshots, "load", lambda *_: pytest.fail("a snapshot was read"))
    assert checked.check().events[0].figures[0].passage == CLAIM


def test_an_edited_claim_is_looked_up_anew(checked):
    checked.add(event(claim="It accepted 7,000 proofs."))
    assert checked.check().events[0].figures[0].passage == ""


def test_a_damaged_file_costs_nothing(checked):
    FILE.write_text('{"cut')
    assert checked.check().events[0].figures[0].passage == CLAIM
