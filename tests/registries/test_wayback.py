import pytest
from support import TODAY, URL, as_json, changes, page, redirect


def test_a_dead_source_is_offered_its_capture_looked_up_once(project, site):
    site.web.captures[URL] = "20260905120000"
    project.cite(accessed_at="2026-09-11")
    for day in (0, 7):
        assert changes(project.check(day), "url") == {
            "/sources/0/url": f"http://web.archive.org/web/20260905120000/{URL}"
        }
    [request] = site.asked("web.archive.org")
    assert "closest=20260911" in request.path


def test_save_page_now_is_opt_in_and_not_repeated(project, site, monkeypatch):
    monkeypatch.setenv("WAYBACK_KEYS", "a:b")
    site.serve("web.archive.org/save", as_json({"job_id": "j"}))
    done = as_json({"status": "success", "timestamp": f"{TODAY:%Y%m%d}000000"})
    site.serve("web.archive.org/save/status/j", [as_json({"status": "pending", "job_id": "j"}), done])
    project.cite(URL, page())
    project.check()
    assert not site.asked("web.archive.org")
    project.configure(registries="save_to_wayback = true")
    assert "The Wayback Machine saved 1 source." in project.check(1).notes
    project.check(2)
    [post] = [request for request in site.log if request.method == "POST"]
    assert (post.headers["Authorization"], post.body) == ("LOW a:b", b"url=http%3A%2F%2Flab.test%2Fnotes%2Fpaper")


def test_a_site_that_opted_out_of_wayback_is_no_outage(project, site, shared):
    site.serve("web.archive.org", (403, {}, (shared / "recorded/wayback/cdx_blocked_403.txt").read_bytes()))
    project.cite()
    assert (project.result().verdict, project.result().gaps) == ("dead", ())


@pytest.mark.parametrize(("listed", "verdict"), [("20201114120000", "unknown"), ("20190101120000", "dead")])
def test_a_cited_capture_that_is_swapped_for_an_error(project, site, listed, verdict):
    site.web.captures[URL] = listed
    project.cite(f"http://web.archive.org/web/20201114120000/{URL}", redirect(f"/web/20201118090000/{URL}", 302))
    assert project.result().verdict == verdict
