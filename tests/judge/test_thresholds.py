"""Each number that decides a verdict, from both sides."""

import pytest
from support import URL, status

from provenance.judge.drift import Drift, drift
from provenance.judge.reach import inconclusive_reason, most_sites_unreached
from provenance.model.codes import Reason
from provenance.model.web import Page, Traffic
from provenance.text.words import pack

DAY = 86400


def text(sentences):
    return Page("html", "Notes", ("Notes",), prose=pack(sentences))


def traffic(unreached, answered):
    return Traffic(dict.fromkeys(range(answered)), {f"lost{n}": Reason.NO_SUCH_HOST for n in range(unreached)}, {})


def test_a_failure_ripens_on_its_third_run_however_long_it_has_lasted(project):
    project.cite(URL, status(500))
    assert [project.result(day).verdict for day in (0, 20, 21)] == ["unknown", "unknown", "dead"]


@pytest.mark.parametrize(("kept", "expected"), [(19, Drift.REPLACED), (20, Drift.CHANGED)])
def test_a_page_is_replaced_when_under_a_fifth_remains(kept, expected):
    assert drift(text(range(100)), text([*range(kept), 1000])) is expected


@pytest.mark.parametrize(("sentences", "expected"), [(3, Drift.CHANGED), (4, Drift.REPLACED)])
def test_rewriting_up_to_three_sentences_does_not_replace_a_page(sentences, expected):
    assert drift(text(range(sentences)), text([1000])) is expected


@pytest.mark.parametrize(("sites", "expected"), [(7, False), (8, True)])
def test_it_takes_eight_sites_to_doubt_the_resolver(sites, expected):
    assert most_sites_unreached(traffic(sites - 1, 1)) is expected


@pytest.mark.parametrize(("unreached", "expected"), [(10, False), (11, True)])
def test_it_takes_more_than_half_of_the_sites_to_doubt_the_resolver(unreached, expected):
    assert most_sites_unreached(traffic(unreached, 10)) is expected


@pytest.mark.parametrize(("error", "is_wrong"), [(DAY, False), (DAY + 1, True), (-DAY, False), (-DAY - 1, True)])
def test_the_clock_may_be_off_by_a_day(error, is_wrong):
    assert bool(inconclusive_reason(Traffic({"a": error, "b": error}, {}, {}), set())) is is_wrong
