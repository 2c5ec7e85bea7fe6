from datetime import UTC, datetime, timedelta

import pytest
from support import LONG_AGO, TITLE, URL

from provenance.model.codes import Rule
from provenance.model.report import Step, Suggestion
from provenance.records.interface import Refused
from provenance.records.vetting import vet

RETITLE = (
    Step("test", "/sources/0/url", URL),
    Step("test", "/sources/0/title", TITLE),
    Step("replace", "/sources/0/title", "Knots"),
)
RAISE = (Step("test", "/verification/evidence_level", "E2"), Step("replace", "/verification/evidence_level", "E3"))
ENTRY = {"date": LONG_AGO, "status": "claimed", "evidence_level": "E3", "note": {"en": "Raised.", "zh-CN": "上调。"}}
ADD_ENTRY = Step("add", "/verification/history/-", ENTRY)
ADD_ARTIFACT = Step("add", "/artifacts/-", {"id": "code", "kind": "code", "title": "Code", "url": URL})


def refusal(rule, *patch):
    try:
        vet(Suggestion("x", "evt-2024-a", rule, "editor", "", patch))
    except Refused as error:
        return str(error)
    return ""


@pytest.mark.parametrize(("days_ahead", "is_refused"), [(1, False), (2, True)])
def test_a_date_may_be_ahead_by_a_time_zone_and_no_more(days_ahead, is_refused):
    new = str(datetime.now(UTC).date() + timedelta(days_ahead))
    guards = Step("test", "/sources/0/url", URL), Step("test", "/sources/0/accessed_at", LONG_AGO)
    why = refusal(Rule.ACCESSED_AT, *guards, Step("replace", "/sources/0/accessed_at", new))
    assert "in the future" in why if is_refused else not why


def test_only_a_change_of_status_or_level_appends_to_the_history():
    assert not refusal(Rule.EVIDENCE_LEVEL, *RAISE, ADD_ENTRY)
    assert "may not add" in refusal(Rule.TITLE, *RETITLE, ADD_ENTRY)


def test_only_the_artifact_rule_adds_an_artifact():
    assert not refusal(Rule.ARTIFACT, *RAISE, ADD_ARTIFACT)
    assert "may not add" in refusal(Rule.EVIDENCE_LEVEL, *RAISE, ADD_ARTIFACT)
