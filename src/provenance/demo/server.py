"""A loopback server that plays every host of the made-up web, the registries included."""

import contextlib
import json
import re
import threading
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import format_datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from provenance.demo.story import NOT_FOUND, Served, Web

_FEED = (
    '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" '
    'xmlns:arxiv="http://arxiv.org/schemas/atom"><opensearch:totalResults>{}</opensearch:totalResults>{}</feed>'
)


class Server(ThreadingHTTPServer):
    """Serves whichever week's web it is given."""

    request_queue_size = 256
    web = Web()


class Handler(BaseHTTPRequestHandler):
    """Answers one request by its Host header."""

    server: Server

    def do_GET(self) -> None:
        status, headers, text = answer(self.server.web, self.headers["Host"], self.path)
        body = text.encode()
        self.send_response(status)
        for name, value in {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextlib.contextmanager
def serving() -> Iterator[Server]:
    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def answer(web: Web, host: str, target: str) -> Served:
    parts = urlsplit(target)
    path, query = unquote(parts.path), dict(parse_qsl(parts.query))
    if page := web.pages.get(host + path) or web.pages.get(host):
        return page
    if host == "export.arxiv.org":
        entries = [_entry(*version) for name in query["id_list"].split(",") if (version := _version(web, name))]
        return 200, {"Content-Type": "application/atom+xml"}, _FEED.format(len(entries), "".join(entries))
    if host == "arxiv.org" and (version := _version(web, path.removeprefix("/abs/"))):
        return 200, {}, _abstract_page(*version)
    if host == "api.crossref.org" and "filter" in query:
        asked = [item.removeprefix("doi:") for item in query["filter"].split(",")]
        return _json({"message": {"items": [{"DOI": doi, **web.works[doi]} for doi in asked if doi in web.works]}})
    if host == "api.crossref.org" and "query.bibliographic" in query:
        return _json({"message": {"items": [{"DOI": doi, **work} for doi, work in web.works.items()]}})
    if host == "api.semanticscholar.org":
        return 404, {}, json.dumps({"error": "Title match not found"})
    if host == "api.github.com" and (name := path.removeprefix("/repos/")) in web.repositories:
        return _json({"full_name": name, **web.repositories[name]})
    if host == "api.github.com" and (name := path.removeprefix("/repos/").partition("/git/")[0]) in web.repositories:
        files = web.repositories[name].get("files", ["README.md", "prove.py"])
        return _json({"tree": [{"path": file, "type": "blob"} for file in files]})
    if days := web.heritage.get(path.removeprefix("/api/1/origin/").removesuffix("/visits/")):
        return _json([{"date": f"{day}T12:00:00+00:00", "status": "full", "snapshot": "made up"} for day in days])
    if host == "web.archive.org":
        return _wayback(web, target, query)
    return NOT_FOUND


def _wayback(web: Web, target: str, query: dict[str, str]) -> Served:
    replay = re.fullmatch(r"/web/(\d{14})id_/(.+)", target)
    url, wanted = (replay[2], replay[1]) if replay else (query.get("url", ""), query.get("closest", "0"))
    captures = web.captures.get(url, {})
    stamps = sorted(captures, key=lambda stamp: abs(_time(stamp) - _time(wanted)))
    if not replay:
        statuses = query.get("filter", "").removeprefix("statuscode:")
        listed = [
            each for each in stamps if re.fullmatch(statuses, str(captures[each][0])) and each >= query.get("from", "")
        ]
        return _json([["timestamp", "digest"], *([stamp, stamp] for stamp in listed)])
    if not stamps:
        return NOT_FOUND
    if stamps[0] != wanted:
        return 302, {"Location": f"/web/{stamps[0]}id_/{url}"}, ""
    status, headers, body = captures[wanted]
    if "Location" in headers:
        headers = {"Location": f"/web/{wanted}id_/{headers['Location']}"}
    return status, {**headers, "Memento-Datetime": format_datetime(_time(wanted), usegmt=True)}, body


def _time(stamp: str) -> datetime:
    return datetime.strptime(stamp, "%Y%m%d%H%M%S").replace(tzinfo=UTC)


def _json(value: object) -> Served:
    return 200, {"Content-Type": "application/json"}, json.dumps(value)


def _version(web: Web, name: str) -> tuple[str, list[dict[str, Any]], int] | None:
    paper, _, pinned = name.partition("v")
    versions = web.papers.get(paper, [])
    number = int(pinned or len(versions))
    return (paper, versions, number) if 0 < number <= len(versions) else None


def _entry(paper: str, versions: list[dict[str, Any]], number: int) -> str:
    shown = versions[number - 1]
    optional = "".join(f"<arxiv:{key}>{escape(shown[key])}</arxiv:{key}>" for key in ("doi", "comment") if key in shown)
    optional += "".join(f"<author><name>{escape(name)}</name></author>" for name in shown.get("authors", ()))
    return (
        f"<entry><id>http://arxiv.org/abs/{paper}v{number}</id><title>{escape(shown['title'])}</title>"
        f"<published>{versions[0]['day']}T12:00:00Z</published><updated>{shown['day']}T12:00:00Z</updated>"
        f"<summary>{escape(shown.get('abstract', 'A made-up abstract.'))}</summary>{optional}</entry>"
    )


def _abstract_page(paper: str, versions: list[dict[str, Any]], number: int) -> str:
    shown = versions[number - 1]
    meta = {"title": shown["title"], "arxiv_id": paper, "date": versions[0]["day"], "online_date": shown["day"]}
    rows = (
        f"[v{n}] {each['day']} {'(withdrawn)' * each.get('withdrawn', False)}" for n, each in enumerate(versions, 1)
    )
    head = "".join(f'<meta name="citation_{name}" content="{escape(value)}">' for name, value in meta.items())
    return f'{head}<h1>{escape(shown["title"])}</h1><div class="submission-history">{" ".join(rows)}</div>'
