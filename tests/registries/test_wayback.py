import asyncio
import contextlib
import json
from types import SimpleNamespace

import pytest
from support import TODAY, URL, as_json, changes, page, redirect, status

from provenance.config.keys import Network
from provenance.model.registries import Absent
from provenance.net.client import Client
from provenance.registries.wayback import Replayer, from_stamp


def test_a_dead_source_is_offered_its_capture_looked_up_once(project, site):
    site.web.captures[URL] = {"20260905120000": page()}
    project.cite(accessed_at="2026-09-11")
    for day in (0, 7):
        assert changes(project.check(day), "url") == {
            "/sources/0/url": f"http://web.archive.org/web/20260905120000/{URL}"
        }
    site.log.clear()
    project.check(14)
    assert not site.asked("web.archive.org")


def test_save_page_now_is_opt_in_and_not_repeated(project, site, monkeypatch):
    monkeypatch.setenv("WAYBACK_KEYS", "a:b")
    site.serve("web.archive.org/save", as_json({"job_id": "j"}))
    done = as_json({"status": "success", "timestamp": f"{TODAY:%Y%m%d}000000"})
    site.serve("web.archive.org/save/status/j", [as_json({"status": "pending", "job_id": "j"}), done])
    project.cite(URL, page())
    project.check()
    assert "POST" not in [request.method for request in site.log]
    project.configure(registries="save_to_wayback = true")
    assert "The Wayback Machine saved 1 source." in project.check(1).notes
    project.check(2)
    [post] = [request for request in site.log if request.method == "POST"]
    assert (post.headers["Authorization"], post.body) == ("LOW a:b", b"url=http%3A%2F%2Flab.test%2Fnotes%2Fpaper")


def test_a_site_that_opted_out_of_wayback_is_no_outage(project, site, shared):
    site.serve(
        "web.archive.org/cdx/search/cdx", (403, {}, (shared / "recorded/wayback/cdx_blocked_403.txt").read_bytes())
    )
    site.web.captures[URL] = {"20260905120000": status(500)}
    project.cite()
    assert (project.result().verdict, project.result().gaps) == ("dead", ())


@pytest.mark.parametrize(("listed", "verdict"), [("20201114120000", "unknown"), ("20190101120000", "dead")])
def test_a_cited_capture_that_is_swapped_for_an_error(project, site, listed, verdict):
    site.web.captures[URL] = {listed: page()}
    project.cite(f"http://web.archive.org/web/20201114120000/{URL}", redirect(f"/web/20201118090000/{URL}", 302))
    assert project.result().verdict == verdict


@pytest.mark.parametrize(
    ("keys", "reply", "note"),
    [
        ("", None, "WAYBACK_KEYS"),
        ("a:b", status(401), "refused those given"),
        ("a:b", as_json({"job_id": None, "message": "The same snapshot was made a minute ago."}), "saved 1 source"),
        ("a:b", as_json({"status": "error", "status_ext": "error:blocked"}), "error:blocked"),
        ("a:b", as_json({"job_id": "j", "status": "pending"}), "took too long"),
    ],
)
def test_what_save_page_now_may_answer(project, site, monkeypatch, keys, reply, note):
    monkeypatch.setenv("WAYBACK_KEYS", keys)
    site.pages.update({"web.archive.org/save": reply, "web.archive.org/save/status/j": reply})
    project.configure(registries="save_to_wayback = true")
    project.cite(URL, page())
    assert any(note in each for each in project.check().notes)


@pytest.mark.parametrize(
    ("first", "status_code", "at"),
    [
        ("nearest_302.txt", 200, "2017-11-24"),
        ("chain_1_nearest_302.txt", 200, "2020-02-01"),
        ("archived_404.html", 404, "2020-11-02"),
        ("archived_429.html", 429, "2015-01-29"),
        ("loop_1.txt", 0, "2020-09-25"),
        ("never_archived_404.html", None, None),
        ("excluded_200.html", None, None),
    ],
)
def test_recorded_replays(site, shared, first, status_code, at):
    index = json.loads((shared / "recorded/index.json").read_text())
    for name, each in index.items():
        kept = {key: value for key, value in each["headers"].items() if key in ("location", "memento-datetime")}
        site.serve(each["url"], (each["status"], kept, (shared / "recorded" / name).read_bytes()))
    stamp, url = index[f"wayback/{first}"]["url"].partition("/web/")[2].split("id_/")

    async def read(response):
        return response

    async def replay():
        network = Network(allow=["127.0.0.1/32"], connect_to={"*": f"127.0.0.1:{site.server_port}"}, host_interval=0)
        async with contextlib.aclosing(Client(network)) as client:
            context = SimpleNamespace(client=client, read=read)
            return await Replayer(context, "http://web.archive.org").replay(url, from_stamp(stamp))

    answer = asyncio.run(replay())
    assert answer == Absent() if at is None else (answer.fetched.status, str(answer.at.date())) == (status_code, at)


def test_a_search_that_uses_up_its_time_leaves_time_to_save(project, site, monkeypatch):
    def slow(handler):
        handler.server.stopped.wait(0.6)
        return as_json([])

    monkeypatch.setenv("WAYBACK_KEYS", "a:b")
    site.pages.update({"web.archive.org/cdx/search/cdx": slow, "web.archive.org/save": as_json({"job_id": None})})
    project.configure(registries="save_to_wayback = true\ntime_budget = 2")
    project.cite(URL, page())
    assert "The Wayback Machine saved 1 source." in project.check().notes
