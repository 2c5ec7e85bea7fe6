"""A synthetic stand-in for GitHub's issues, and a project with something to tick."""

import json
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from support import URL, as_json, event, page, redirect, source, status

WORKFLOW = "github-actions[bot]"
REPOSITORY = "lab/chronicle"
LOST, OLD, NEW = "http://lab.test/lost", "http://lab.test/old", "http://lab.test/new"


class Tracker:
    """It has pages of two, and the limit on a body. The token is that of `login`."""

    def __init__(self):
        self.issues, self.comments = [], []
        self.login, self.refuse_edits, self.may_label = "editor", False, True
        self.on_comment = lambda: None
        for _ in range(5):
            self.open("stranger", None)

    @property
    def ours(self):
        return next(issue for issue in self.issues if issue["user"]["login"] != "stranger")

    def open(self, login, body, **fields):
        number = len(self.issues) + 1
        self.issues.append({"number": number, "body": body, "state": "open", "user": {"login": login}, **fields})

    def tick(self, *ids, mark="x"):
        for name in ids:
            box = f"] <!-- provenance:{name} -->"
            self.ours["body"], count = re.subn(rf"\[.{box}", f"[{mark}{box}", self.ours["body"])
            assert count == 1

    def boxes(self, mark=" "):
        return re.findall(rf"(?m)^ *- \[{mark}\] <!-- provenance:(\w+) -->", self.ours["body"])

    def __call__(self, handler):
        request, address = handler.asked, urlsplit(handler.path)
        last = address.path.rpartition("/")[2]
        if last == "user":
            return status(403) if self.login.endswith("[bot]") else as_json({"login": self.login})
        if last == "graphql":
            return as_json({"data": {"viewer": {"login": self.login}}})
        if address.path.startswith("/repos/lab/old-name/"):
            return redirect(f"http://{request.host}/repositories/7/issues?{address.query}")
        if request.method == "GET":
            return as_json(self.issues[int(last) - 1]) if last.isdecimal() else self.listed(request.host, address)
        fields = json.loads(request.body)
        if len(fields["body"]) > 65_536 or (request.method == "PATCH" and self.refuse_edits):
            return status(422)
        if request.method == "PATCH":
            self.issues[int(last) - 1].update(fields)
        elif last == "comments":
            self.on_comment()
            self.comments.append(fields)
        else:
            self.open(self.login, fields["body"], labels=fields["labels"] if self.may_label else [])
        return as_json({})

    def listed(self, host, address):
        query = dict(parse_qsl(address.query))
        things = self.comments if address.path.endswith("/comments") else self.issues
        if "creator" in query:
            things = [each for each in things if each["user"]["login"] == query["creator"]]
        if "labels" in query:
            things = [each for each in things if query["labels"] in each.get("labels", ())]
        start = int(query.get("start", 0))
        following = f'<http://{host}{address.path}?{urlencode({**query, "start": start + 2})}>; rel="next"'
        return as_json(things[start : start + 2], Link=following if things[start + 2 :] else None)


def serve_tracker(site, monkeypatch):
    host = f"127.0.0.1:{site.server_port}"
    monkeypatch.setenv("GITHUB_API_URL", f"http://{host}")
    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    for name in ("GITHUB_ACTOR", "GITHUB_EVENT_PATH"):
        monkeypatch.delenv(name, raising=False)
    site.pages[host] = Tracker()
    return site.pages[host]


def send(project, repository=REPOSITORY):
    return project.run("report", "--send", "--issue", repository)


def busy_week(project):
    """Delivers a dead source, a move and a routine date, and returns the ids of their answers."""
    project.site.serve(URL, page())
    project.site.serve(OLD, redirect(NEW))
    project.site.serve(NEW, page())
    for name, url in {"calm": URL, "lost": LOST, "moved": OLD}.items():
        project.add(event(source(url), name=name))
    project.check(-7)
    report = project.check()
    assert send(project).returncode == 0
    move = next(each.id for each in report.suggestions if each.offer == "address")
    stay = next(each.id for each in report.choices if each.target == move)
    return {"move": move, "stay": stay, "waive": next(each.id for each in report.choices if each.kind == "waive")}
