from pathlib import Path

from support import URL, edition, event, page, redirect, source, warc_records, warcs

from provenance.config.loader import load_config
from provenance.store import runs
from provenance.store.database import open_state
from provenance.store.warc import read_response


def test_snapshots_are_standard_and_a_body_is_stored_once(stored, site):
    site.serve(URL, redirect("/new", 302))
    site.serve("lab.test/new", page())
    site.serve("mirror.test/a", page())
    stored.add(event(source(), source("http://mirror.test/a")))
    stored.check()
    records = warc_records()
    assert {url for _, url, _ in records} == {URL, "http://lab.test/new", "http://mirror.test/a"}
    assert [body for kind, _, body in records if kind == "response" and body] == [page()[2].encode()]
    site.serve("mirror.test/a", page(head="<meta name=token content=2>"))
    stored.check(7)
    assert warc_records() == records


def test_the_database_holds_no_page_text(project, site):
    site.serve(URL, edition(1))
    site.serve(f"{URL}.txt", (200, {"Content-Type": "text/plain"}, "The first edition of a text starts here."))
    project.add(event(source(), source(f"{URL}.txt")))
    project.check()
    site.serve(URL, edition(2))
    assert project.result(7).findings[0].diff
    with open_state(load_config()) as state:
        assert b"edition" not in runs.latest_reports(state)[0] + Path("state/history.sqlite").read_bytes()


def test_a_snapshot_keeps_repeated_headers_and_no_cookie(project, site):
    project.cite(URL, (200, {"Link": "<a>", "link": "<b>", "Set-Cookie": "a=1", "set-cookie": "b=2"}, page()[2]))
    project.check()
    with warcs()[0].open("rb") as stream:
        kept = read_response(stream).all_headers
    assert [value for name, value in kept if name in ("link", "set-cookie")] == ["<a>", "<b>"]
