import json
from urllib.parse import parse_qs, urlsplit

import pytest
from support import URL, as_json, event, page, redirect, source, status

LOST = "http://lab.test/lost"


class Tracker:
    """A synthetic stand-in for GitHub's issues: pages of two, and the limit on a body."""

    def __init__(self):
        self.issues = [{"number": n, "body": None, "state": "open"} for n in range(1, 6)]
        self.comments, self.refuse_edits, self.may_label = [], False, True

    def __call__(self, handler):
        request, address = handler.asked, urlsplit(handler.path)
        things = self.comments if address.path.endswith("/comments") else self.issues
        if address.path == "/user":
            return as_json({"login": "editor"})
        if address.path.startswith("/repos/lab/old-name/"):
            return redirect(f"http://{request.host}/repositories/7/issues?{address.query}")
        if "labels" in address.query and not self.may_label:
            return as_json([])
        if request.method == "GET":
            start = int(parse_qs(address.query).get("start", [0])[0])
            link = (
                f'<http://{request.host}{address.path}?start={start + 2}>; rel="next"' if things[start + 2 :] else None
            )
            return as_json(things[start : start + 2], Link=link)
        fields = json.loads(request.body)
        if len(fields["body"]) > 65_536 or (request.method == "PATCH" and self.refuse_edits):
            return status(422)
        if request.method == "POST":
            things.append({"number": len(things) + 1, "state": "open", "user": {"login": "editor"}, **fields})
        else:
            self.issues[int(address.path.rpartition("/")[2]) - 1].update(fields)
        return as_json({})


@pytest.fixture
def tracker(site, monkeypatch):
    host = f"127.0.0.1:{site.server_port}"
    monkeypatch.setenv("GITHUB_API_URL", f"http://{host}")
    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    site.pages[host] = Tracker()
    return site.pages[host]


def test_one_issue_through_its_life(project, site, tracker):
    site.serve(URL, page())

    def week(*urls, code=0):
        project.add(event(*map(source, urls)))
        project.check()
        assert project.run("report", "--send", "--issue", "lab/chronicle").returncode == code
        return [issue["state"] for issue in tracker.issues[5:]], len(tracker.comments)

    assert week(URL) == ([], 0)
    assert week(LOST) == week(LOST) == (["open"], 0)
    tracker.refuse_edits = True
    week(LOST, f"{LOST}2", code=4)
    tracker.refuse_edits = False
    assert week(LOST, f"{LOST}2") == (["open"], 1)
    assert tracker.comments[0]["body"].startswith("1 new item")
    assert week(URL) == week(URL) == (["closed"], 2)
    assert week(*(f"{LOST}/{'x' * 300}{n}" for n in range(150))) == (["open"], 3)
    assert "more entries" in tracker.issues[5]["body"]


def send(project, repository="lab/chronicle"):
    return project.run("report", "--send", "--issue", repository)


def test_a_renamed_repository_is_followed(project, tracker):
    project.cite(LOST)
    project.check()
    assert [send(project, "lab/old-name").returncode for _ in range(2)] == [0, 0]
    assert len(tracker.issues) == 6


def test_a_token_that_cannot_label_keeps_one_issue_and_never_a_strangers(project, tracker):
    tracker.may_label = False
    forged = {"body": "<!-- provenance 1: -->", "user": {"login": "stranger"}}
    tracker.issues[0].update(forged)
    project.cite(LOST)
    project.check()
    assert [send(project).returncode for _ in range(2)] == [0, 0]
    assert (len(tracker.issues), tracker.issues[0]["body"]) == (6, forged["body"])


def test_a_socks_proxy_is_named_or_else_not_used(project, tracker, monkeypatch):
    project.cite(LOST)
    project.check()
    monkeypatch.setenv("all_proxy", "socks5://127.0.0.1:1")
    done = send(project)
    assert (done.returncode, "set http_proxy" in done.stderr, "Traceback" in done.stderr) == (4, True, False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert send(project).returncode == 0
