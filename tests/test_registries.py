import json
from datetime import date

import pytest
from support import TITLE, TODAY, URL, as_json, changes, codes, event, page, redirect, source, status

from provenance.model.registries import Absent, Repository
from provenance.model.web import Response
from provenance.records.files import read_chronicle
from provenance.registries.doi import crossref_work, datacite_work, handle_work
from provenance.registries.github import read_repository

DOI = "http://doi.org/10.5555/a"
REPOSITORY = "http://github.com/lab/prover"


def register(site, doi="10.5555/a", **fields):
    site.web.works[doi] = {"title": [TITLE], "issued": {"date-parts": [[2024, 6]]}, **fields}
    site.serve(f"doi.org/{doi}", redirect("http://journal.test/a", 302))
    site.serve("journal.test", status(403))


def notices(*kinds, year=2025):
    return {"updated-by": [{"type": kind, "updated": {"date-parts": [[year, n]]}} for n, kind in enumerate(kinds, 1)]}


@pytest.mark.parametrize(
    ("work", "cited", "found"),
    [
        ({}, {"published_date": "2023-07-01"}, []),
        ({}, {"published_date": "2020-01-01"}, [("date_mismatch", "warning")]),
        ({"title": ["Knots"]}, {}, [("title_mismatch", "warning")]),
        (notices("retraction", "expression_of_concern"), {}, [("retracted", "warning"), ("concern", "warning")]),
        (notices("retraction", "reinstatement"), {}, []),
        (notices("correction"), {}, [("corrected", "info")]),
        (notices("erratum", year=TODAY.year + 1), {}, [("corrected", "warning")]),
        ({"update-to": [{"type": "retraction"}]}, {}, []),
        (notices("retraction"), {"url": "http://journal.test/doi/10.5555/A/full"}, [("retracted", "warning")]),
    ],
)
def test_a_registered_paper_behind_a_wall(project, site, work, cited, found):
    register(site, **work)
    project.cite(**{"url": DOI, **cited})
    report = project.check()
    assert report.citations[0].reason == "vouched"
    assert [(finding.code, finding.severity) for finding in report.citations[0].findings] == found
    assert not changes(report, "accessed_at")


def test_unregistered_dois_kill_only_a_resolver_address(project, site):
    site.serve("journal.test", page())
    project.add(event(source(DOI), source("http://journal.test/10.5555/a")))
    assert [result.reason for result in project.check().citations] == ["unregistered_doi", "read"]


def test_the_pages_own_metadata_is_used(project, site):
    register(site, **notices("retraction"))
    site.serve(URL, page(head='<meta name="citation_doi" content="doi:10.5555/a">'))
    site.serve(f"{URL}2", page(head='<meta name="citation_title" content="Knots">'))
    project.add(event(source(), source(f"{URL}2")))
    assert [codes(result) for result in project.check().citations] == [{"retracted"}, {"title_mismatch"}]


def test_crossref_is_asked_in_batches(project, site):
    for n in range(30):
        register(site, f"10.5555/{n}")
    project.add(event(*(source(f"http://doi.org/{doi}") for doi in site.web.works)))
    assert {result.verdict for result in project.check().citations} == {"alive"}
    assert len(site.asked("api.crossref.org")) == 2


@pytest.mark.parametrize("outage", [status(503), as_json({"message": 7}), page()])
def test_a_registry_that_is_down_gives_a_note_and_no_finding(project, site, outage):
    register(site, title=["Knots"])
    site.serve("api.crossref.org", outage)
    project.cite(DOI)
    report = project.check()
    assert (report.citations[0].verdict, report.citations[0].findings) == ("alive", ())
    assert any("Crossref could not be used" in note for note in report.notes)


@pytest.mark.parametrize(
    ("path", "web", "api", "reason", "found"),
    [
        ("", page(), as_json({"full_name": "lab/prover", "archived": True}), "read", {"repository_archived"}),
        ("", status(429), as_json({"full_name": "org/prover"}), "vouched", {"moved"}),
        ("", status(429), status(404), "not_found", set()),
        ("", status(429), status(403), "rate_limited", set()),
        ("", status(451), as_json({"block": {"reason": "dmca"}}, 403), "blocked", set()),
        ("/blob/main/a", status(404), as_json({"full_name": "lab/prover"}), "not_found", set()),
        ("/blob/main/a", status(429), as_json({"full_name": "lab/prover"}), "rate_limited", set()),
    ],
)
def test_repositories(project, site, monkeypatch, path, web, api, reason, found):
    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    site.pages.update({"github.com": web, "api.github.com": api})
    project.cite(REPOSITORY + path, type="repository")
    result = project.result()
    assert (result.reason, codes(result)) == (reason, found)
    assert {request.host for request in site.log if "Authorization" in request.headers} == {"api.github.com"}


def test_anonymous_calls_stay_within_the_hourly_limit(project, site):
    site.web.repositories = {f"lab/r{n}": {} for n in range(90)}
    site.serve("github.com", lambda handler: status(429) if handler.path.endswith("9") else page())
    project.add(event(*(source(f"http://github.com/{name}") for name in site.web.repositories)))
    assert {result.verdict for result in project.check().citations} == {"alive"}
    assert len(site.asked("api.github.com")) <= 60


def test_the_real_records_fit_the_hourly_limit(project, site, shared):
    events = read_chronicle([shared / "corpus/events"]).events
    urls = [c.url.replace("https:", "http:") for each in events for c in each.citations if "//github.com/" in c.url]
    site.pages.update({"github.com": page(), "api.github.com": lambda h: as_json({"full_name": h.path[7:]})})
    project.add(event(*map(source, urls)))
    assert {result.verdict for result in project.check().citations} == {"alive"}
    assert 30 < len(site.asked("api.github.com")) <= 60


def test_a_dead_source_is_offered_its_capture_looked_up_once(project, site):
    site.web.captures[URL] = "20260905120000"
    project.cite(accessed_at="2026-09-11")
    for day in (0, 7):
        assert changes(project.check(day), "url") == {
            "/sources/0/url": f"http://web.archive.org/web/20260905120000/{URL}"
        }
    [request] = site.asked("web.archive.org")
    assert "closest=20260911" in request.path


def test_save_page_now_is_opt_in_and_not_repeated(project, site, monkeypatch):
    monkeypatch.setenv("WAYBACK_KEYS", "a:b")
    site.serve("web.archive.org/save", as_json({"job_id": "j"}))
    done = as_json({"status": "success", "timestamp": f"{TODAY:%Y%m%d}000000"})
    site.serve("web.archive.org/save/status/j", [as_json({"status": "pending", "job_id": "j"}), done])
    project.cite(URL, page())
    project.check()
    assert not site.asked("web.archive.org")
    project.configure(registries="save_to_wayback = true")
    assert "The Wayback Machine saved 1 source." in project.check(1).notes
    project.check(2)
    [post] = [request for request in site.log if request.method == "POST"]
    assert (post.headers["Authorization"], post.body) == ("LOW a:b", b"url=http%3A%2F%2Flab.test%2Fnotes%2Fpaper")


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


def test_recorded_replies(shared):
    def load(name):
        return json.loads((shared / f"recorded/{name}.json").read_text())

    def work(name):
        return crossref_work(load(f"crossref/{name}")["message"])

    def repository(name, code=200):
        return read_repository("a/b", Response("", code, body=json.dumps(load(f"github/{name}")).encode()))

    assert (work("work_normal").dates[0].first, work("work_normal").dates[0].last) == (
        date(2007, 1, 1),
        date(2007, 12, 31),
    )
    assert "retraction" in {update.kind for update in work("work_retracted").updates}
    assert {update.kind for update in work("work_corrected").updates} == {"correction"}
    assert {update.kind for update in work("cache_concern").updates} == {"expression_of_concern"}
    assert work("work_preprint").published_as.startswith("10.")
    assert "\n" not in work("work_title_markup").titles[0]
    assert datacite_work(load("datacite/arxiv_1902.02534")).titles[0].startswith("Crowdsourcing open citations")
    assert datacite_work(load("datacite/zenodo_48440")).dates[0].first.year == 2016
    assert handle_work(load("doi/handle_found")).doi == "10.5438/fj3w-0shd"
    assert repository("repo_normal") == Repository("PyGithub/PyGithub")
    assert repository("repo_archived").archived
    assert repository("repo_not_found", 404) == Absent()


def test_a_site_that_opted_out_of_wayback_is_no_outage(project, site, shared):
    site.serve("web.archive.org", (403, {}, (shared / "recorded/wayback/cdx_blocked_403.txt").read_bytes()))
    project.cite()
    assert (project.result().verdict, project.result().gaps) == ("dead", ())
