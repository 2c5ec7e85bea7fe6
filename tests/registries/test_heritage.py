import json
from datetime import date

from support import URL, changes, event, page, status

from provenance.registries.heritage import whole_visits

ORIGIN = "https://github.com/lab/erased"


def test_a_deleted_repository_gets_its_copy_beside_the_demotion(project, site):
    site.serve(URL, page())
    site.web.heritage[ORIGIN] = [date(2020, 2, 1), date(2024, 8, 1)]
    project.add(event(level="E3", artifacts=["http://github.com/lab/erased/tree/main/proofs"]))
    report = project.check()
    query = f"origin_url={ORIGIN}&timestamp=2024-08-01T12:00:00Z&path=proofs"
    assert changes(report, "url")["/artifacts/0/url"].endswith(f"/browse/origin/directory/?{query}")
    assert changes(report, "evidence_level")["/verification/evidence_level"] == "E2"


def test_a_used_up_limit_is_not_remembered_as_no_copy(project, site):
    site.web.heritage[ORIGIN] = [date(2024, 8, 1)]
    site.serve("archive.softwareheritage.org", status(429))
    project.cite("http://github.com/lab/erased")
    assert "Software Heritage could not be used" in project.result().gaps[0]
    site.pages.clear()
    assert "softwareheritage" in project.result(1).capture


def test_recorded_visits_without_a_snapshot_are_no_copies(shared):
    visits = json.loads((shared / "recorded/swh/visits.json").read_text())
    latest = json.loads((shared / "recorded/swh/visit_latest.json").read_text())
    assert [at.date() for at in whole_visits([visits[0], latest])] == [date(2021, 9, 2)]
