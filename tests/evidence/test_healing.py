from datetime import timedelta
from pathlib import Path

import pytest
from support import CLAIM, NOW, TODAY, URL, codes, event, page, status

from provenance import InputError
from provenance.config.loader import load_config
from provenance.evidence.copies import Copies
from provenance.evidence.prune import prune_state
from provenance.evidence.verify import verify_state
from provenance.store.database import open_state
from provenance.store.history import load_history

REWORDED = CLAIM.replace("without any help", "with much help")
STAMP = f"{TODAY - timedelta(100):%Y%m%d}120000"


def served(text, visit=0):
    return page(text, head=f"<!-- visit {visit} -->")


def lose_the_snapshots():
    for path in Path("state/snapshots").iterdir():
        path.unlink()


def readings():
    with open_state(load_config(None)) as state:
        return load_history(state, URL, state.warcs.whole_files()).readings


def first_text():
    config = load_config(None)
    with open_state(config) as state:
        copies = Copies(URL, config, state)
        return [sentence.text for sentence in copies.text(copies.all()[0]).watched]


def has_its_diff(result):
    return bool(result.findings[0].diff) and result.statement.then == CLAIM and not result.gaps


def test_a_copy_with_the_same_text_serves_and_is_not_pruned(project, site):
    project.add(event(claim=CLAIM))
    site.serve(URL, served(CLAIM))
    project.check()
    lose_the_snapshots()
    [lost] = readings()
    assert verify_state(load_config(None))[0]
    site.serve(URL, served(CLAIM, 1))
    assert project.result(7).content == "unchanged"
    faults, remarks = verify_state(load_config(None))
    assert (faults, remarks[0]) == ([], "For 1 lost snapshot, another copy with the same text serves.")
    site.serve(URL, served(REWORDED))
    assert has_its_diff(project.result(14))
    prune_state((), load_config(None), NOW + timedelta(15), 0)
    assert CLAIM in first_text()
    assert readings()[0] == lost


def test_a_copy_with_other_text_does_not_serve(project, site):
    project.cite(URL, served(CLAIM))
    project.check()
    lose_the_snapshots()
    site.serve(URL, served(REWORDED))
    assert not project.result(7).findings[0].diff
    assert verify_state(load_config(None))[0]
    with pytest.raises(InputError, match="missing"):
        first_text()


@pytest.fixture
def lost_capture(project, site):
    site.web.captures[URL] = {STAMP: served(CLAIM)}
    site.serve(URL, served(REWORDED))
    project.add(event(claim=CLAIM))
    assert has_its_diff(project.result())
    lose_the_snapshots()
    site.log.clear()


@pytest.mark.parametrize("visit", [0, 1], ids=["the same bytes", "the same text"])
def test_a_lost_capture_is_fetched_again_once(project, site, lost_capture, visit):
    site.web.captures[URL] = {STAMP: served(CLAIM, visit)}
    assert has_its_diff(project.result(7))
    site.log.clear()
    assert has_its_diff(project.result(14))
    assert not site.asked("web.archive.org")


def test_a_capture_that_now_says_something_else_is_not_taken(project, site, lost_capture):
    site.web.captures[URL] = {STAMP: served(REWORDED, 1)}
    before = [reading.snapshot for reading in readings()]
    for day in (7, 14):
        assert "content_changed" in codes(project.result(day))
    assert [reading.snapshot for reading in readings()] == before
    assert len(site.asked("web.archive.org")) == 1


def test_an_outage_only_postpones_it(project, site, lost_capture):
    site.serve("web.archive.org", status(503))
    assert any("could not be fetched again" in note for note in project.check(7).notes)
    del site.pages["web.archive.org"]
    assert has_its_diff(project.result(8))
