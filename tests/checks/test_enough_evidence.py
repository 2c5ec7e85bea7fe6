"""How much must be seen before something is offered."""

import pytest
from support import URL, changes, codes, edition, page, redirect

from provenance.checks.repair.lost import LostPage
from provenance.model.web import Page
from provenance.text.words import pack


@pytest.mark.parametrize(("first", "second", "is_move"), [(301, 308, True), (301, 302, False), (307, 301, False)])
def test_a_move_needs_every_redirect_to_be_permanent(project, site, first, second, is_move):
    project.cite(URL, redirect("/between", first))
    site.serve("lab.test/between", redirect("/new", second))
    site.serve("lab.test/new", page())
    assert bool(changes(project.check(), "url")) is is_move


def test_a_page_changes_often_only_from_its_third_change(project):
    found = []
    for number in range(4):
        project.cite(URL, edition(number))
        found.append("changes_often" in codes(project.result(number)))
    assert found == [False, False, False, True]


@pytest.mark.parametrize(("kept", "is_same"), [(69, False), (70, True)])
def test_a_lost_page_is_known_by_seventy_per_cent_of_its_text(kept, is_same):
    lost = LostPage(URL, (), Page("html", prose=pack(range(100))))
    assert bool(lost.evidence_in(Page("html", prose=pack(range(kept))))) is is_same
