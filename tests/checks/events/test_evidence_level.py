import pytest
from support import DOI, TODAY, changes, event, notices, page, register, source

LIVE, LOST, WALLED = "http://code.test/live", "http://code.test/lost", "http://journal.test/code"


@pytest.mark.parametrize(
    ("record", "work", "expected"),
    [
        ({"level": "E3", "artifacts": [LOST]}, {}, {"evidence_level": "E2"}),
        ({"level": "E3", "artifacts": [LOST, WALLED]}, {}, {}),
        ({"level": "E4", "artifacts": [LOST]}, {}, {}),
        ({"level": "E2", "artifacts": [LIVE]}, {}, {"evidence_level": "E3"}),
        ({"level": "E1", "state": "claimed"}, {}, {"evidence_level": "E2", "status": "paper_released"}),
        ({"state": "claimed"}, {"issued": {"date-parts": [[2019]]}}, {}),
        ({"level": "E1"}, {"title": ["Knots"]}, {}),
        ({"artifacts": [LIVE]}, notices("retraction"), {"status": "retracted"}),
        ({}, {"title": ["Knots"], **notices("retraction")}, {}),
    ],
)
def test_status_and_level(project, site, record, work, expected):
    register(site, **work)
    site.serve(LIVE, page())
    project.add(event(source(DOI), **record))
    report = project.check()
    steps = changes(report, "status") | changes(report, "evidence_level")
    assert len(report.suggestions) == bool(expected)
    if expected:
        entry = steps.pop("/verification/history/-")
        assert expected.items() <= entry.items()
        assert all(entry["note"][language] for language in ("en", "zh-CN"))
        assert steps.pop("/dates/last_updated") == entry["date"] == str(TODAY)
    assert steps == {f"/verification/{name}": value for name, value in expected.items()}


def test_another_primary_paper_keeps_the_status(project, site):
    register(site, **notices("retraction"))
    project.add(event(source(DOI), source("http://journal.test/other")))
    assert not project.check().suggestions
