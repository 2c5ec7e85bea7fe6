import pytest
from support import (
    TODAY,
    URL,
    changes,
    codes,
    event,
    html,
    notice,
    page,
    redirect,
    source,
    status,
)

from provenance.judge.pages import sibling_of
from provenance.judge.run import Reach
from provenance.model.codes import Reason
from provenance.model.history import Evidence, UrlHistory
from provenance.model.records import CitedUrl
from provenance.model.web import Fetched

HOME = page(title="Welcome to the institute", topic="admissions")
SWAHILI = notice("Maabara", "Samahani, ukurasa huu haukupatikana.")

# What the cited address serves, what the rest of its host does, and the outcome.
CASES = {
    "plain": (page(), None, "alive", "read"),
    "stray-404": ([status(404), page()], None, "alive", "read"),
    "download": ((200, {"Content-Type": "application/zip"}, b"PK\0\0"), None, "alive", "download"),
    "about-errors": (
        page("Page not found. This domain is for sale. Solve the captcha.", title="Rot"),
        None,
        "alive",
        "read",
    ),
    "short-page-on-soft-site": (notice("Talk", "The slides are below."), SWAHILI, "alive", "read"),
    "slug-ignored": (None, page(), "alive", "read"),
    "essay-on-captchas": (page("It requires JavaScript.", title="Demo"), None, "alive", "read"),
    "404": (status(404), None, "dead", "not_found"),
    "410": (status(410), None, "dead", "gone"),
    "refresh-to-404": (html("<meta http-equiv=refresh content='0; url=/x'>"), None, "dead", "not_found"),
    "says-so": (notice("404 – Page not found", "Sorry."), None, "dead", "soft_not_found"),
    "unlisted-language": (None, SWAHILI, "dead", "soft_not_found"),
    "echoes-address": (None, lambda h: notice("Maabara", f"Hakuna kitu {h.path} hapa."), "dead", "soft_not_found"),
    "under-the-cited-title": (None, notice("Notes on proof search", "It does not exist."), "dead", "soft_not_found"),
    "padded-with-news": (None, page(title="Seite nicht gefunden", length=30), "dead", "soft_not_found"),
    "sent-home": (None, lambda h: HOME if h.path == "/" else redirect("/"), "dead", "sent_home"),
    "parked": (None, html("<title>lab.test is for sale</title><p>Make an offer.</p>"), "dead", "parked"),
    "parked-under-the-cited-name": (
        None,
        page(title="Notes on proof search: lab.test is for sale", length=3),
        "dead",
        "parked",
    ),
    "untestable": (notice("Maabara", "Ukurasa haukupatikana."), status(429), "unknown", "rate_limited"),
    "long-sales-pitch": (None, page(title="Other.example is for sale", length=30), "dead", "parked"),
    "news-of-a-sale": (page(title="Other.example is for sale", length=30), None, "alive", "read"),
    "lander": (None, html("<script>location.href='/lander'</script>"), "dead", "parked"),
    "403": (status(403), None, "unknown", "forbidden"),
    "999": (status(999), None, "unknown", "unexpected_status"),
    "503": (status(503), None, "unknown", "server_error"),
    "challenge-as-404": (status(404, cf_mitigated="challenge"), None, "unknown", "bot_wall"),
    "vendor-wall": (None, html('<title>Hi</title><script id="anubis_challenge"></script>'), "unknown", "bot_wall"),
    "worded-wall": (None, notice("Wait", "Please enable JavaScript to go on."), "unknown", "bot_wall"),
    "unlisted-wall": (
        None,
        html("<p>Odota hetki ole hyvä</p><script>location.reload()</script>"),
        "unknown",
        "bot_wall",
    ),
    "sign-in": (None, html("<h1>Members</h1><form><input type=password></form>"), "unknown", "sign_in"),
    "shell": (
        None,
        html('<title>App</title><div id="root"></div><script src="a.js"></script>'),
        "unknown",
        "script_shell",
    ),
    "maintenance": (None, notice("Lab", "We are down for maintenance."), "unknown", "placeholder"),
    "catch-all": (None, HOME, "unknown", "catch_all"),
    "removed": (notice("Lab", "This post has been removed by its author."), None, "unknown", "looks_missing"),
}


@pytest.mark.parametrize("name", CASES)
def test_verdict(project, site, name):
    own, others, verdict, reason = CASES[name]
    project.cite(URL, own)
    if others:
        site.serve("lab.test", others)
    report = project.check()
    assert (report.citations[0].verdict, report.citations[0].reason) == (verdict, reason)
    assert report.exit_code == (verdict == "dead")
    assert changes(report, "accessed_at") == ({"/sources/0/accessed_at": str(TODAY)} if verdict == "alive" else {})
    if verdict == "dead":
        assert sum(request.path == "/notes/paper" for request in site.log) == 2


def test_skipped_citations_are_never_requested(project, site):
    project.configure(top='exclude = ["lab.test/notes"]')
    project.add(event(source(), source("ftp://lab.test/a"), source("www.lab.test/a")))
    report = project.check()
    assert [r.reason for r in report.citations] == ["excluded", "other_scheme", "invalid_url"]
    assert (report.outcome, site.log) == ("passed", [])


def test_an_address_is_fetched_once_and_we_say_who_we_are(project, site):
    site.serve(URL, page())
    project.add(event(source(), source(f"{URL}#part"), artifacts=[URL]))
    assert {result.verdict for result in project.check().citations} == {"alive"}
    [request] = site.log
    assert request.headers["User-Agent"].startswith("provenance/")


def test_failures_ripen_after_three_runs_and_two_weeks(project, site):
    project.cite(URL, status(500))
    assert [project.result(day).verdict for day in (0, 1, 13, 14)] == ["unknown", "unknown", "unknown", "dead"]
    site.serve(URL, page())
    assert codes(project.result(21)) == {"recovered"}
    site.serve(URL, status(500))
    assert [project.result(day).verdict for day in (28, 60)] == ["unknown", "unknown"]


def test_a_wall_never_ripens_and_in_the_end_asks_for_a_person(project):
    project.cite(URL, (503, {}, "<title>Just a moment...</title>"))
    results = [project.result(day) for day in (0, 20, 59, 60)]
    assert {result.verdict for result in results} == {"unknown"}
    assert [codes(result) for result in results[-2:]] == [set(), {"long_unconfirmed"}]


def test_no_network_is_inconclusive_and_counts_toward_nothing(project, site):
    project.cite(URL, page())
    site.stop()
    for day in (0, 10, 20):
        report = project.check(day)
        assert (report.exit_code, report.citations[0].reason, report.trend) == (3, "offline", ())
    done = project.run("check")
    assert (done.returncode, len(done.stdout.splitlines())) == (3, 1)
    assert project.run("check", "--allow-inconclusive").returncode == 0


def test_a_canary_that_answers_makes_the_run_conclusive(project, site):
    project.cite(URL, lambda handler: None)
    assert project.check().outcome == "passed"
    assert site.asked("canary.example")


@pytest.mark.parametrize(("failing", "doubted"), [(5, False), (6, True)])
def test_most_of_many_hosts_failing_is_our_fault(failing, doubted):
    reach = Reach()
    for n in range(10):
        fetched = Fetched("", failure=Reason.NO_SUCH_HOST if n < failing else None)
        reach.note(CitedUrl(f"http://{n}.test/", ()), Evidence((fetched,)), UrlHistory())
    assert bool(reach.inconclusive_reason(anyone_answered=True)) is doubted


def test_a_bug_of_ours_is_not_a_dead_link(project, monkeypatch):
    monkeypatch.setattr("provenance.judge.verdicts.assess", lambda *_: 1 / 0)
    project.cite(URL, page())
    assert project.result().reason == "internal_error"


@pytest.mark.parametrize(("code", "suggested"), [(301, {"/sources/0/url": "http://lab.test/new#s2"}), (302, {})])
def test_only_a_permanent_move_is_suggested(project, site, code, suggested):
    project.cite(f"{URL}#s2")
    site.serve(URL, redirect("/new", code))
    site.serve("lab.test/new", page())
    assert changes(project.check(), "url") == suggested


def test_a_takeover_is_never_a_move(project, site):
    project.cite(URL, page())
    project.check()
    site.serve(URL, redirect("http://casino.test/paper"))
    site.serve("casino.test/paper", page(title="Bonuses", topic="roulette"))
    for day in (7, 14):
        report = project.check(day)
        assert (codes(report.citations[0]), changes(report, "url")) == ({"content_replaced"}, {})


def test_siblings_change_a_post_number_and_leave_a_folder():
    assert sibling_of("http://a.test/posts/812/title").startswith("http://a.test/posts/987654321/z")
    assert sibling_of("http://a.test/docs/guide/index.html").startswith("http://a.test/docs/z")
