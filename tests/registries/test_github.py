import json

import pytest
from support import (
    as_json,
    changes,
    codes,
    event,
    page,
    source,
    status,
)

from provenance.model.registries import Absent, Record
from provenance.model.web import Response
from provenance.records.files import read_chronicle
from provenance.registries.github import read_repository

REPOSITORY = "http://github.com/lab/prover"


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


def test_recorded_github_responses(recorded):
    def repository(name, code=200):
        body = json.dumps(recorded(f"github/{name}")).encode()
        return read_repository("pygithub/pygithub", Response("", code, body=body))

    assert repository("repo_normal") == Record("GitHub's API")
    assert [notice.code for notice in repository("repo_archived").notices] == ["repository_archived"]
    assert isinstance(repository("repo_not_found", 404), Absent)


def test_an_ip_allow_list_costs_nothing(project, site, monkeypatch):
    def api(handler):
        if "/guarded/" in handler.path and "Authorization" in handler.headers:
            return as_json({"message": "The `guarded` organization has an IP allow list enabled"}, 403)
        return as_json({"full_name": handler.path[7:]})

    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    site.pages.update({"github.com": status(403), "api.github.com": api})
    project.add(event(*(source(f"http://github.com/{o}/r{n}") for o in ("guarded", "lab") for n in range(3))))
    assert {result.reason for result in project.check().citations} == {"vouched"}
    assert sum("Authorization" in request.headers for request in site.asked("api.github.com")) == 4


@pytest.mark.parametrize(("left", "asked"), [(55, 4), (400, 10)])
def test_some_of_a_token_is_left_for_delivery(project, site, monkeypatch, left, asked):
    def api(handler):
        remaining = left - len(site.asked("api.github.com"))
        return as_json({"full_name": handler.path[7:]}, **{"x-ratelimit-remaining": remaining})

    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    site.pages.update({"github.com": status(403), "api.github.com": api})
    project.add(event(*(source(f"http://github.com/lab/r{n}") for n in range(10))))
    project.check()
    assert len(site.asked("api.github.com")) == asked


def test_a_tree_may_be_larger_than_a_page(project, site):
    tree = {"tree": [{"path": "new/Proof.lean", "type": "blob"}], "padding": "x" * 7 * 2**20}
    site.serve("api.github.com/repos/lab/prover", as_json({"full_name": "lab/prover"}))
    site.serve("api.github.com/repos/lab/prover/git/trees/HEAD", as_json(tree))
    site.serve(f"{REPOSITORY}/blob/main/new/Proof.lean", page())
    project.cite(f"{REPOSITORY}/blob/main/Proof.lean", status(404))
    assert f"{REPOSITORY}/blob/main/new/Proof.lean" in changes(project.check(), "url").values()
