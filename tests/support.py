"""A loopback server that plays every host, and a scratch chronicle whose connections all go to it."""

import asyncio
import contextlib
import json
import subprocess
import sys
import threading
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import yaml
from warcio.archiveiterator import ArchiveIterator

import provenance
from provenance.config.keys import Network
from provenance.demo import server as stand_ins
from provenance.demo.story import Web
from provenance.demo.tour import offline_config
from provenance.files.textfile import decode
from provenance.model.report import Step, Suggestion
from provenance.net.client import Client
from provenance.records.events import read_events
from provenance.records.formats import parse
from provenance.records.interface import ReadOptions, Refused
from provenance.records.patching import events_by_id, patched

NOW = datetime.now(UTC).replace(microsecond=0)
TODAY = NOW.date()
LONG_AGO = str(TODAY - timedelta(100))
TITLE = "Notes on proof search"
URL = "http://lab.test/notes/paper"
CLAIM = "The kernel accepted all 6,336 of the proofs without any help from people."
DOI = "http://doi.org/10.5555/a"
ROOT = Path(__file__).parents[1]


@dataclass
class Request:
    method: str
    host: str
    path: str
    headers: dict
    body: bytes


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.asked = Request(self.command, self.headers["Host"], self.path, dict(self.headers), body)
        self.server.log.append(self.asked)
        answer = self.server.find(self.asked)
        with contextlib.suppress(OSError):
            if answer := answer(self) if callable(answer) else answer:
                self.response(*answer)
            else:
                self.close_connection = True

    do_POST = do_PATCH = do_CONNECT = do_GET

    def response(self, status, headers, body):
        body = body if isinstance(body, bytes) else body.encode()
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(body), **headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """`pages` maps "host/path", or a host, to an answer, a function of the handler, or a list used up in turn."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.log, self.web, self.stopped = {}, [], Web(), threading.Event()

    def find(self, request):
        for key in (request.host + request.path, request.host + request.path.partition("?")[0], request.host):
            if key in self.pages:
                answer = self.pages[key]
                return (answer.pop(0) if len(answer) > 1 else answer[0]) if isinstance(answer, list) else answer
        return self.stand_in(request)

    def stand_in(self, request):
        return stand_ins.answer(self.web, request.host, request.path)

    def serve(self, url, answer):
        self.pages[url.partition("://")[2] or url] = answer

    def asked(self, host):
        return [request for request in self.log if request.host == host]

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass


def fetch(site, *urls, options=None, together=False, **settings):
    local = {"allow": ["127.0.0.1/32"], "connect_to": {"*": f"127.0.0.1:{site.server_port}"}}

    async def run():
        client = Client(Network(**{"host_interval": 0, "retry_wait": 0, **local, **settings}))
        try:
            if together:
                return await asyncio.gather(*map(client.get, urls))
            return [await client.get(url, options) for url in urls or [URL]]
        finally:
            await client.aclose()

    return asyncio.run(run())


def stall(handler):
    handler.server.stopped.wait(30)


def page(*extra, title=TITLE, topic="algebra", length=8, head="", around=""):
    text = [
        f"Section {n} treats {topic} in enough detail for a careful reader to repeat the work." for n in range(length)
    ]
    story = "".join(f"<p>{paragraph}</p>" for paragraph in [*text, *extra])
    menu = '<nav><a href="/">Home</a></nav><footer><a href="/a">About</a><p><a href="/b">Jobs</a></footer>'
    return 200, {}, f"<head><title>{title} | Lab</title>{head}</head>{menu}<main><h1>{title}</h1>{story}</main>{around}"


def notice(title, text):
    return page(text, title=title, length=0)


def pdf(*lines):
    text = "".join(f"({line}) Tj T* " for line in lines)
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]/Contents 4 0 R/Resources<</Font<</F<</Type/Font"
        f"/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n4 0 obj<<>>stream\nBT /F 9 Tf 12 TL 9 700 Td {text}ET\n"
        "endstream endobj\ntrailer<</Root 1 0 R>>"
    )


def html(markup):
    return 200, {}, markup


def status(code, **headers):
    return code, {name.replace("_", "-"): value for name, value in headers.items()}, ""


def redirect(to, code=301):
    return status(code, Location=to)


def as_json(value, code=200, **headers):
    return code, {"Content-Type": "application/json", **headers}, json.dumps(value)


def source(url=URL, **fields):
    cited = {"id": "main", "type": "paper", "title": TITLE, "url": url, "primary": True}
    return {**cited, "published_date": None, "accessed_at": LONG_AGO, **fields}


def event(*sources, name="a", artifacts=(), level="E2", state="paper_released", claim="A result."):
    entry = {
        "date": "2024-03-04",
        "status": state,
        "evidence_level": level,
        "note": {"en": "Added.", "zh-CN": "收录。"},
    }
    return {
        "id": f"evt-2024-{name}",
        "title": {"en": f"Event {name}", "zh-CN": f"事件 {name}"},
        "dates": {"event": "2024-03-04", "last_updated": LONG_AGO},
        "claim": {"en": claim},
        "verification": {"evidence_level": level, "status": state, "history": [entry]},
        "sources": list(sources) or [source()],
        "artifacts": [{"id": f"code-{n}", "url": url} for n, url in enumerate(artifacts)],
    }


def register(site, doi="10.5555/a", **fields):
    site.web.works[doi] = {"title": [TITLE], "issued": {"date-parts": [[2024, 6]]}, **fields}
    site.serve(f"doi.org/{doi}", redirect("http://journal.test/a", 302))
    site.serve("journal.test", status(403))


def notices(*kinds, year=2025):
    return {"updated-by": [{"type": kind, "updated": {"date-parts": [[year, n]]}} for n, kind in enumerate(kinds, 1)]}


def codes(result):
    return {finding.code for finding in result.findings}


def changes(report, rule):
    """The values that the report's suggestions of one kind would set, by pointer."""
    steps = (step for each in report.suggestions if each.rule == rule for step in each.patch if step.op != "test")
    return {step.path: step.value for step in steps}


class Project:
    def __init__(self, root, site):
        self.root, self.site = root, site
        (root / "events").mkdir()
        (root / "config").mkdir()
        self.configure()

    def configure(self, top="", network="", registries="", end=""):
        text = offline_config(self.site.server_port).replace("[network]", f"[network]\n{network}")
        text = text.replace("[registries]", f"[registries]\n{registries}")
        (self.root / "config/provenance.toml").write_text(f"{top}\n{text}\n{end}")

    def add(self, record):
        path = self.root / f"events/{record['id']}.yaml"
        path.write_text(yaml.safe_dump(record, sort_keys=False, allow_unicode=True), encoding="utf-8")
        return path

    def cite(self, url=URL, answer=None, **fields):
        if answer:
            self.site.serve(url, answer)
        return self.add(event(source(url, **fields)))

    def check(self, day=0, **options):
        return provenance.check(now=NOW + timedelta(day), **{"thorough": True, **options})

    def result(self, day=0, **options):
        return self.check(day, **options).citations[0]

    def run(self, *arguments, **options):
        command = [sys.executable, "-m", "provenance", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)

    def start(self, *arguments):
        command = [sys.executable, "-m", "provenance", *arguments]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def warcs():
    return sorted(Path("state/snapshots").glob("*.warc.gz"))


def warc_records():
    found = []
    for path in warcs():
        with path.open("rb") as stream:
            for record in ArchiveIterator(stream, check_digests="raise"):
                found.append((record.rec_type, record.rec_headers["WARC-Target-URI"], record.content_stream().read()))
    return found


def edition(number):
    return page(f"This is the text of edition {number}, which differs from every other.")


def git(*arguments, cwd=None):
    return subprocess.run(["git", *arguments], cwd=cwd, check=True, capture_output=True, text=True).stdout.strip()


def until(condition):
    pause = threading.Event()
    for _ in range(3000):
        if condition():
            return
        pause.wait(0.02)
    raise AssertionError("it never happened")


def commit():
    git("init", "-q", "-b", "main")
    git("add", ".")
    git("commit", "-qm", "Start")


def edit(text, file, rule, *steps, name="evt-2024-a"):
    """The text after one suggestion, whose guards are filled in from the text itself."""
    record = events_by_id(parse(text, file, ReadOptions()))[name][0]
    if all(step.op == "add" for step in steps):  # an entry in the history comes with a status
        steps = (*steps, Step("replace", "/verification/status", record.trail("/verification/status")[-1].value))
    pointers = [
        path for step in steps if step.op == "replace" for path in (step.path, f"{step.path.rpartition('/')[0]}/url")
    ]
    guards = [Step("test", path, trail[-1].data()) for path in pointers if (trail := record.trail(path))]
    result = patched(text, file, [Suggestion("x", name, rule, "editor", "", (*guards, *steps))], {}, ReadOptions())
    for _, why in result.refused:
        raise Refused(why)
    return result.text


def read_content(content, name, options=None):
    """The events and problems of a file with these bytes."""
    options = options or ReadOptions()
    return read_events(parse(decode(content).text, name, options), name, options)
