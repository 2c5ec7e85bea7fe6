import pytest

from provenance.judge.drift import Drift, drift
from provenance.model.web import Page
from provenance.text.words import pack


def page(prose, other="", title="Notes"):
    """Each letter stands for a sentence."""
    return Page("html", title, (title,), prose=pack(map(ord, prose)), other_text=pack(map(ord, other)))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (page("abcde"), page("edcba", other="xyz"), Drift.NONE),
        (page("abcde"), page("abc", other="de"), Drift.NONE),
        (page("abc", other="x"), page("abcx"), Drift.NONE),
        (page("abcde"), page("abcd"), Drift.CHANGED),
        (page("abcde"), page("abcdef"), Drift.CHANGED),
        (page("ab"), page("xy"), Drift.CHANGED),
        (page("ab"), page("xy", title="Casino"), Drift.REPLACED),
        (page("abcdef"), page("uvwxyz"), Drift.REPLACED),
    ],
)
def test_drift(before, after, expected):
    assert drift(before, after) is expected


def test_a_living_page_may_change_entirely_under_its_own_name():
    assert drift(page("abcdef"), page("uvwxyz"), living=True) is Drift.CHANGED
