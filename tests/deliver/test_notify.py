import email
import email.policy
import json
import socket

from aiosmtpd.controller import Controller
from support import as_json, event, source, status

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


def test_what_was_sent_is_not_new_again(project, site, monkeypatch):
    host = f"127.0.0.1:{site.server_port}"
    monkeypatch.setenv("PROVENANCE_NOTIFY", f"json://{host}/good")
    site.pages[f"{host}/good"] = as_json({})
    project.add(event(source(LOST)))
    for section in ("New (1)", "Still open (1)"):
        project.run("check")
        assert section in project.run("report", "--send").stdout
