import email
import email.policy
import json
import socket
import time

import pytest
import requests
from aiosmtpd.controller import Controller
from support import URL, as_json, edition, event, source, status

from provenance.config.loader import load_config
from provenance.deliver import channel, publish_digest
from provenance.errors import ProvenanceError

LOST = "http://lab.test/lost"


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
    assert "1 primary source is dead." in message["Subject"]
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


def test_what_was_sent_is_not_new_again(project, site, monkeypatch):
    host = f"127.0.0.1:{site.server_port}"
    monkeypatch.setenv("PROVENANCE_NOTIFY", f"json://{host}/good")
    site.pages[f"{host}/good"] = as_json({})
    project.add(event(source(LOST)))
    for section in ("New (1)", "Still open (1)"):
        project.run("check")
        assert section in project.run("report", "--send").stdout
        time.sleep(1)  # the history keeps whole seconds, and the next check must come after this delivery


def send_digest():
    publish_digest(load_config(), None, lambda outline: None, send=True, issue="")


@pytest.fixture
def posted(site, monkeypatch):
    """Sends whatever Apprise posts to the loopback server instead, and returns the latest body."""
    host, post = f"127.0.0.1:{site.server_port}", requests.Session.request
    site.serve(host, (200, {}, "ok"))
    monkeypatch.setattr(
        requests.Session, "request", lambda self, method, url, **rest: post(self, method, f"http://{host}/", **rest)
    )
    return lambda: json.loads(site.asked(host)[-1].body)


@pytest.mark.parametrize("url", ["slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ", "gchat://space/key/token"])
def test_chat_gets_a_diff_without_html(project, site, monkeypatch, posted, url):
    project.cite(URL, edition(1))
    project.check(-1)
    site.serve(URL, edition(2))
    project.check()
    monkeypatch.setenv("PROVENANCE_NOTIFY", url)
    send_digest()
    assert "[-1,-] {+2,+}" in str(posted())


def test_a_limit_is_kept_in_bytes(project, monkeypatch, posted):
    for number in range(30):
        project.add({**event(source(f"{LOST}{number}"), name=number), "title": {"en": "证明搜索" * 20}})
    project.check()
    monkeypatch.setenv("PROVENANCE_NOTIFY", "wecombot://key")
    send_digest()
    assert 1500 < len(posted()["text"]["content"].encode()) <= 2048


def test_a_slow_webhook_is_waited_for_but_not_for_ever(project, site, monkeypatch):
    host = f"127.0.0.1:{site.server_port}"
    monkeypatch.setenv("PROVENANCE_NOTIFY", f"json://{host}/hook")
    site.serve(host, lambda handler: site.stopped.wait(5) or as_json({}))
    project.add(event(source(LOST)))
    project.check()
    send_digest()
    monkeypatch.setattr(channel, "SECONDS_A_DELIVERY", 0.1)
    with pytest.raises(ProvenanceError, match="had not finished answering"):
        send_digest()


def test_the_weekly_steps_go_on_after_an_inconclusive_first_check(project, site):
    project.cite()
    assert project.run("report").returncode == 2
    site.stop()
    project.check()
    report, applied = project.run("report"), project.run("apply")
    assert (report.returncode, "Inconclusive" in report.stdout, applied.returncode) == (0, True, 0)
