import email
import email.policy
import json
import socket
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from aiosmtpd.controller import Controller
from support import TODAY, URL, as_json, event, page, source, status

LOST = "http://lab.test/lost"


def test_the_digest_tells_new_from_old_and_recovered(project, site):
    project.add(event(source(LOST), source(URL), source(f"{URL}-back")))
    project.add(event(source(LOST), name="b"))
    site.serve(URL, page())
    project.check(-10)
    site.serve(URL, status(410))
    site.serve(f"{URL}-back", page())
    project.check(-3)
    project.check(-1)
    project.check(-1, paths=["events/evt-2024-b.yaml"])
    requests = len(site.log)
    sections = project.run("report", "--format", "markdown").stdout.split("## ")[1:]
    assert [section.split("\n")[0] for section in sections] == ["New (1)", "Still open (1)", "Recovered (1)"]
    assert [f"({url})" in section for url, section in zip((URL, LOST, f"{URL}-back"), sections, strict=True)] == [
        True
    ] * 3
    assert sections[1].count("Cited by") == 2
    assert "1 accessed_at date can be refreshed" in sections[2]
    assert Path(f"reports/digest-{TODAY}.html").exists()
    assert len(site.log) == requests


def test_mail(project, monkeypatch):
    class Inbox(list):
        async def handle_DATA(self, server, session, envelope):
            self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    server = Controller(
        inbox := Inbox(), hostname="127.0.0.1", port=port, server_hostname="localhost", ready_timeout=30
    )
    server.start()
    monkeypatch.setenv("PROVENANCE_NOTIFY", f"mailto://127.0.0.1:{port}?from=bot@example.org&to=editor@example.org")
    project.add({**event(source(LOST)), "title": {"en": "<b>x</b>\r\nBcc: other@example.org"}})
    project.check()
    done = project.run("report", "--send")
    server.stop()
    [message] = inbox
    assert (done.returncode, message["Bcc"]) == (0, None)
    assert message["Subject"].endswith("1 primary source is dead.")
    body = message.get_body(["html"]).get_content()
    assert LOST in body
    assert "&lt;b&gt;x" in body


def test_a_failed_webhook_is_an_error_that_hides_its_secret(project, site, monkeypatch):
    host = f"127.0.0.1:{site.server_port}"
    project.add({**event(source(LOST)), "title": {"en": "@everyone"}})
    project.check()
    assert project.run("report", "--send").returncode == 2
    monkeypatch.setenv("PROVENANCE_NOTIFY", f"json://user:hunter2@{host}/bad json://{host}/good")
    site.pages.update({f"{host}/bad": status(500), f"{host}/good": as_json({})})
    done = project.run("report", "--send")
    assert (done.returncode, "URL 1" in done.stderr, "hunter2" in done.stderr) == (4, True, False)
    request = site.asked(host)[-1]
    message = json.loads(request.body)["message"]
    assert (LOST in message, "@everyone" in message, "provenance" in request.headers["User-Agent"]) == (
        True,
        False,
        True,
    )


class Tracker:
    """A synthetic stand-in for GitHub's issues: pages of two, and the limit on a body."""

    def __init__(self):
        self.issues = [{"number": n, "body": None, "state": "open"} for n in range(1, 6)]
        self.comments, self.refuse_edits = [], False

    def __call__(self, handler):
        request, address = handler.asked, urlsplit(handler.path)
        things = self.comments if address.path.endswith("/comments") else self.issues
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
            things.append({"number": len(things) + 1, "state": "open", **fields})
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
