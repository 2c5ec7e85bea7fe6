import gzip

import pytest
from support import TITLE, URL, changes, commit, event, html, page, redirect, source, status

from provenance.checks.repair import search
from provenance.checks.repair.leads import rewritten

NEW = "http://lab.test/research/proof-search"


def sitemap(*urls, kind="urlset"):
    return 200, {"Content-Type": "application/xml"}, f"<{kind}>{''.join(f'<loc>{url}</loc>' for url in urls)}</{kind}>"


def offers(report):
    return [(each.offer, each.patch[-1].value) for each in report.suggestions if each.rule == "url"]


@pytest.fixture
def moved(project, site):
    site.serve("lab.test/sitemap.xml", sitemap("http://lab.test/about", NEW))
    site.serve(NEW, page())
    return project.cite()


def test_a_page_is_found_in_the_sitemap_and_stays_dead(project, moved):
    report = project.check()
    assert offers(report) == [("address", NEW)]
    assert report.outcome == "failed"
    assert "sitemap lists it, and its own title is the cited one" in report.citations[0].findings[0].message


def test_robots_names_a_gzipped_sitemap_in_an_index(project, site):
    site.serve("lab.test/robots.txt", html("Sitemap: http://lab.test/maps.xml"))
    others = [f"http://lab.test/tags-{n}.xml" for n in range(9)]
    site.serve("lab.test/maps.xml", sitemap(*others, "http://lab.test/notes.xml.gz", kind="sitemapindex"))
    site.serve("lab.test/notes.xml.gz", (200, {}, gzip.compress(sitemap(NEW)[2].encode())))
    site.serve(NEW, page())
    project.cite()
    assert offers(project.check()) == [("address", NEW)]


@pytest.mark.parametrize(
    "other",
    [
        page(title=f"{TITLE} II"),
        page(title=f"{TITLE} - Part 2"),
        page(title=f"Comments on {TITLE}"),
        html(f"<title>Blog | Lab</title><h1>Blog</h1><h2>{TITLE}</h2>"),
        (404, *page()[1:]),
        redirect(URL),
    ],
)
def test_what_is_not_the_page_is_not_offered(project, site, moved, other):
    site.serve(NEW, other)
    assert offers(project.check()) == []


@pytest.mark.parametrize(
    ("now", "is_offered"),
    [
        (page(title="A new name"), True),
        (page(topic="cookery"), False),
        (page(title="All our posts", length=40), False),
    ],
)
def test_a_page_that_was_read_is_known_by_its_text(project, site, moved, now, is_offered):
    site.serve(URL, page())
    project.check()
    site.serve(URL, status(404))
    site.serve(NEW, now)
    assert bool(offers(project.check(7))) == is_offered


def test_a_citation_with_no_title_is_known_by_its_capture(project, site, moved):
    site.serve("lab.test/sitemap.xml", sitemap(NEW))
    site.web.captures[URL] = {"20200101120000": page()}
    project.cite(title="", accessed_at=None)
    assert [offer for offer, _ in offers(project.check())] == ["address", "copy"]


def test_a_title_that_two_pages_have_proves_nothing(project, site, moved):
    site.serve("lab.test/sitemap.xml", sitemap(NEW, f"{NEW}-2"))
    site.serve(f"{NEW}-2", page(topic="cookery"))
    assert offers(project.check()) == []


@pytest.mark.parametrize("rule", ["exclude", "robots"])
def test_forbidden_addresses_are_not_requested(project, site, moved, rule):
    project.configure('exclude = ["lab.test/research"]' if rule == "exclude" else "")
    site.serve("lab.test/robots.txt", html("User-agent: *\nDisallow: /research" if rule == "robots" else ""))
    project.check()
    assert not [request for request in site.log if request.path.startswith("/research")]


def test_a_search_is_bounded_and_made_monthly(project, site):
    site.serve("lab.test/sitemap.xml", sitemap(*(f"http://lab.test/paper-{n}" for n in range(50)), "http://lab.test/a"))
    project.cite()
    asked = []
    for day in (0, 29, 30):
        site.log.clear()
        project.check(day)
        asked.append(len(site.asked("lab.test") + site.asked("www.lab.test")))
    assert asked == [asked[0], 2, asked[0]]
    assert 2 < asked[0] <= 17


def test_a_search_that_was_cut_short_is_made_again(project, site, moved):
    site.serve(NEW, [status(429), page()])
    assert "cut short" in project.result().gaps[0]
    assert offers(project.check(1)) == [("address", NEW)]


def test_each_run_goes_on_with_the_searches_that_had_no_turn(project, site):
    project.configure(network='hosts."lab.test".interval = 0.01', registries="time_budget = 0.5")
    project.add(event(source(f"{URL}-1"), source(f"{URL}-2", id="second")))
    waiting = [
        sum("new address" in gap and "site" in gap for c in project.check(n).citations for gap in c.gaps)
        for n in (0, 1)
    ]
    assert waiting == [1, 0]


def test_an_address_that_was_found_and_has_died_is_withdrawn(project, site, moved):
    project.check()
    assert offers(project.check(1)) == [("address", NEW)]
    site.serve(NEW, status(404))
    assert offers(project.check(2)) == []


def test_the_gate_makes_no_search(project, site, moved):
    text = moved.read_text()
    moved.unlink()
    commit()
    moved.write_text(text)
    assert project.check(changed_since="HEAD").outcome == "failed"
    assert {request.path for request in site.log} == {"/notes/paper"}


def test_an_archived_redirect(project, site):
    site.web.captures[URL] = {"20250101120000": redirect("http://new.test/7"), "20260101120000": status(404)}
    site.serve("new.test/7", page())
    project.cite()
    assert offers(project.check()) == [("address", "http://new.test/7")]


def test_a_neighbour_that_moved_before_and_is_no_longer_cited(project, site):
    site.serve("lab.test/notes/slides", redirect("http://new.test/ann/slides/"))
    site.pages.update({"new.test/ann/slides/": page(), "new.test/ann/paper/": page()})
    project.cite("http://lab.test/notes/slides")
    project.check()
    project.cite(URL)
    assert offers(project.check(1)) == [("address", "http://new.test/ann/paper/")]


@pytest.mark.parametrize(
    ("name", "files", "is_found"),
    [
        ("P2.lean", ["new/P2.lean"], True),
        ("P2.lean", ["new/P2.lean", "b/P2.lean"], False),
        ("README.md", ["new/README.md"], False),
    ],
)
def test_the_only_file_of_its_name(project, site, name, files, is_found):
    site.web.repositories["lab/code"] = {"files": files}
    site.serve(f"github.com/lab/code/blob/main/new/{name}", page(title="GitHub"))
    project.cite(f"http://github.com/lab/code/blob/main/old/{name}")
    assert bool(changes(project.check(), "url")) == is_found


@pytest.mark.parametrize(
    ("url", "old", "new", "expected"),
    [
        ("a.org/p/two.html", "a.org/p/one.html", "b.org/one/", "b.org/two/"),
        ("a.org/2021/05/two", "a.org/2020/03/one", "a.org/blog/2020/03/one", "a.org/blog/2021/05/two"),
        ("a.org/2021/05/two", "a.org/2020/03/one", "a.org/posts/one", "a.org/posts/two"),
        ("a.org/?p=12", "a.org/?p=7", "a.org/post/7", "a.org/post/12"),
        ("a.org/docs/two", "a.org/", "b.org/a/", "b.org/a/docs/two"),
        ("a.org/two", "a.org/one", "a.org/money", None),
    ],
)
def test_rewrites(url, old, new, expected):
    assert rewritten(*(f"http://{each}" for each in (url, old, new))) == (expected and f"http://{expected}")


@pytest.mark.parametrize(
    "rules",
    [
        "Crawl-delay: ³\nRequest-rate: ½/x",
        "Disallow: //[::",
        "Disallow: /\nAllow: /research",  # the longest match decides
        "Sitemap: http://[nowhere/map.xml",
        "Allow: /\n\nUser-agent: checker\nDisallow: /",
    ],
)
def test_an_odd_robots_file_does_not_stop_the_search(project, site, moved, rules):
    site.serve("lab.test/robots.txt", html(f"User-agent: *\n{rules}\n"))
    assert offers(project.check()) == [("address", NEW)]


def test_a_rule_for_us_with_a_wildcard_is_obeyed(project, site, moved):
    site.serve("lab.test/robots.txt", html("\ufeffUser-agent: Provenance\nDisallow: /*search"))
    assert offers(project.check()) == []


def test_malformed_addresses_do_not_crowd_out_the_page(project, site, moved):
    hosts = ["[lab.test", "lab.test%5D", "lab.test:port", "lab.test:99999", "a[b@lab.test"]
    malformed = [f"http://{host}/notes/paper-notes-on-proof-search{'/' * n}" for host in hosts for n in range(8)]
    site.serve("lab.test/sitemap.xml", sitemap(*malformed, NEW))
    assert offers(project.check()) == [("address", NEW)]


@pytest.mark.parametrize("host", ["other.test", "pages.lab.test"])
def test_a_sitemap_speaks_only_for_its_own_host(project, site, moved, host):
    site.serve("lab.test/sitemap.xml", sitemap(elsewhere := NEW.replace("lab.test", host)))
    site.serve(elsewhere, page())
    assert offers(project.check()) == []


def test_a_server_error_for_robots_forbids_the_search_until_it_ends(project, site, moved):
    site.serve("lab.test/robots.txt", status(500))
    report = project.check()
    assert offers(report) == []
    assert "robots.txt gave HTTP 500" in report.citations[0].gaps[0]
    site.serve("lab.test/robots.txt", status(404))
    assert offers(project.check()) == [("address", NEW)]


def test_an_address_is_searched_for_once_however_many_cite_it(project, site, moved, monkeypatch):
    asked = []
    monkeypatch.setattr(search, "_recall_or_search", lambda case: asked.append(case.evidence) or [])
    project.add(event(*(source(f"{URL}#part{n}", id=f"src-{n}") for n in range(20)), name="b"))
    project.check()
    assert 0 < len(asked) == len(set(map(id, asked)))
