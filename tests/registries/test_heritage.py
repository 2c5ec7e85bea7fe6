import json
from datetime import date

import pytest
from support import URL, as_json, changes, event, page, status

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


@pytest.mark.parametrize(("in_vain", "requests"), [(3, 1), (120, 2), (900, 6)])
def test_a_copy_is_found_behind_later_visits(project, site, in_vain, requests):
    whole = {"visit": 1, "date": "2024-08-01T12:00:00+00:00", "status": "full", "snapshot": "6e"}
    visits = [*({**whole, "visit": n, "status": "not_found"} for n in range(in_vain + 1, 1, -1)), whole]

    def answer(handler):
        before = int(handler.path.partition("last_visit=")[2] or 10**6)
        left = [visit for visit in visits if visit["visit"] < before]
        link = '<?last_visit=>; rel="next"' if left[100:] else None
        return as_json(whole) if "/latest/" in handler.path else as_json(left[:100], Link=link)

    site.serve("archive.softwareheritage.org", answer)
    project.cite("http://github.com/lab/erased")
    assert "timestamp=2024-08-01" in project.result().capture
    assert len(site.asked("archive.softwareheritage.org")) == requests


def test_wayback_stands_in_only_while_it_is_down(project, site):
    site.web.heritage[ORIGIN] = [date(2024, 8, 1)]
    site.web.captures["http://github.com/lab/erased"] = {"20240801120000": page()}
    site.serve("archive.softwareheritage.org", status(503))
    project.cite("http://github.com/lab/erased")
    assert "web.archive.org" in project.result().capture
    site.pages.clear()
    assert "softwareheritage" in project.result(1).capture
