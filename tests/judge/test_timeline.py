from datetime import timedelta

import pytest
from support import NOW, TODAY

from provenance.judge import timeline
from provenance.model.codes import Reason
from provenance.model.outcomes import UrlVerdict


def weekly(reasons):
    """The streaks after one run a week, the last of them today."""
    streaks = ()
    for weeks_ago, reason in zip(range(len(reasons.split()) - 1, -1, -1), map(Reason, reasons.split()), strict=True):
        streaks = timeline.extended(streaks, UrlVerdict(reason.verdict, reason), NOW - timedelta(weeks=weeks_ago))
    return streaks


@pytest.mark.parametrize(
    ("reasons", "weeks_ago"), [("read", 0), ("read read", 1), ("read gone not_found", 1), ("gone timeout", 0)]
)
def test_a_verdict_dates_from_its_first_run_whatever_its_reasons(reasons, weeks_ago):
    assert timeline.since(weekly(reasons)) == NOW - timedelta(weeks=weeks_ago)


@pytest.mark.parametrize(
    ("reasons", "weeks_ago"),
    [
        ("read gone timeout read", (2, 0)),
        ("gone timeout not_found read download", (4, 1)),
        ("gone read timeout read", None),
        ("read gone timeout", None),
        ("read", None),
    ],
)
def test_a_death_lasts_until_it_is_seen_alive(reasons, weeks_ago):
    died_and_came_back = weeks_ago and tuple(NOW - timedelta(weeks=each) for each in weeks_ago)
    assert timeline.last_recovery(weekly(reasons)) == died_and_came_back


def test_the_strip_of_weeks():
    assert timeline.weeks(weekly("read read timeout gone"), TODAY) == "--------aaud"
