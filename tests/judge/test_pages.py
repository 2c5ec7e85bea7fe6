import pytest
from support import (
    TITLE,
    TODAY,
    URL,
    changes,
    codes,
    html,
    notice,
    page,
    pdf,
    redirect,
    register,
    status,
)

from provenance.judge.visit import neighbour_of

HOME = page(title="Welcome to the institute", topic="admissions")
SWAHILI = notice("Maabara", "Samahani, ukurasa huu haukupatikana.")
SHELL = html('<title>App</title><div id="root"></div><script src="a.js"></script>')
TITLED_SHELL = html(f'<meta property="og:title" content="{TITLE}">{SHELL[2]}')
STUB = html(f'<title>{TITLE}</title><script>location.replace("/new");</script><p>This page has a new home.</p>')
CANONICAL = f'<link rel="canonical" href="{URL}">'


def with_status(code, answer):
    return code, *answer[1:]


def only(path, answer):
    return lambda handler: answer if handler.path == path else status(404)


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
    "neighbour-fails": (SWAHILI, status(500), "unknown", "not_asked"),
    "long-page-on-a-site-that-forbids-the-unknown": (HOME, status(403), "alive", "read"),
    "application-served-as-404": (with_status(404, SHELL), None, "unknown", "conflicting"),
    "forwarding-stub-served-as-404": (with_status(404, STUB), None, "unknown", "conflicting"),
    "article-served-as-404": (with_status(404, page()), None, "unknown", "conflicting"),
    "article-served-as-410": (with_status(410, page()), None, "dead", "gone"),
    "404-that-loads-scripts": (with_status(404, html(SHELL[2] + "<h1>Not found</h1>")), None, "dead", "not_found"),
    "404-with-other-news": (with_status(404, HOME), None, "dead", "not_found"),
    "503-for-robots": ((503, {}, "<!-- For automated access, write to us --><p>Sorry!"), None, "unknown", "bot_wall"),
    "503-not-to-be-indexed": ((503, {}, '<meta name="robots"><p>Sorry!'), None, "unknown", "server_error"),
    "sent-to-its-section": (redirect("/notes/"), only("/notes/", HOME), "unknown", "looks_missing"),
    "sent-up-and-recognised": (redirect("/notes/"), only("/notes/", page()), "alive", "read"),
    "slug-like-a-language": (redirect("/de-novo"), only("/de-novo", HOME), "alive", "read"),
    "script-forwards-to-it": (STUB, only("/new", page()), "alive", "read"),
    "script-forwards-to-nothing": (STUB, None, "unknown", "looks_missing"),
    "frame-round-it": (html('<frameset><frame src="/new"></frameset>'), only("/new", page()), "alive", "read"),
    "frame-round-nothing": (html('<frameset><frame src="/new"></frameset>'), None, "unknown", "looks_missing"),
    "article-with-a-lost-frame": (page(around='<iframe src="/lost"></iframe>'), None, "alive", "read"),
    "tombstone": (notice(TITLE, "The depositor has withdrawn this dataset."), None, "unknown", "looks_missing"),
    "article-about-a-withdrawal": (page("This paper was withdrawn, we hear.", length=12), None, "alive", "read"),
    "titled-shell": (TITLED_SHELL, SHELL, "alive", "vouched"),
    "shell-titled-everywhere": (None, TITLED_SHELL, "unknown", "script_shell"),
    "slug-ignored-on-a-short-post": (
        None,
        page("It is fixed.", title="Fixed", length=0, head=CANONICAL),
        "alive",
        "read",
    ),
    "book-called-not-found": (page(title="Not Found", length=3), None, "unknown", "looks_missing"),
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
    assert changes(report, "accessed_at") == (
        {"/sources/0/accessed_at": str(TODAY)} if reason in ("read", "download") else {}
    )
    if verdict == "dead":
        assert sum(request.path == "/notes/paper" for request in site.asked("lab.test")) == 2


def test_neighbours_change_a_post_number_and_leave_a_folder():
    assert neighbour_of("http://a.test/posts/812/title").startswith("http://a.test/posts/987654321/z")
    assert neighbour_of("http://a.test/docs/guide/index.html").startswith("http://a.test/docs/z")


@pytest.mark.parametrize(
    ("url", "target", "title", "reason"),
    [
        ("http://tinyurl.com/abc", "http://project.test/", "Welcome", "read"),
        ("http://lemma.test/", "http://casino.test/", "Bonuses", "looks_missing"),
        ("http://lemma.test/", "http://lemma-project.test/", "Welcome", "read"),
        ("http://lemma.test/", "http://prover.test/", "Lemma, the prover", "read"),
        ("http://lab.test/wiki/Results", "http://lab.test/wiki/Home", "Wiki", "looks_missing"),
        ("http://lab.test/wiki/Home", "http://lab.test/wiki", "Wiki", "read"),
        ("http://lab.test/docs/index.html", "http://lab.test/docs/", "Manual", "read"),
        ("http://lab.test/a/paper.pdf", "http://lab.test/people/ann", "Staff", "not_the_document"),
        ("http://lab.test/a/paper.pdf", "http://lab.test/papers/1", TITLE, "read"),
        ("http://forge.test/a/blob/old/paper.pdf", "http://forge.test/a/blob/new/paper.pdf", "Viewer", "read"),
        ("http://doi.org/10.5555/a", "http://www.crossref.org/_deleted-doi/", "Crossref", "gone"),
    ],
)
def test_where_a_redirect_leads(project, site, url, target, title, reason):
    project.cite(url, redirect(target), type="other")
    site.serve(target, page(title=title))
    assert project.result().reason == reason


def test_a_notice_that_is_itself_cited_is_alive(project):
    project.cite(URL, notice("Paper withdrawn", "We have withdrawn this paper."), title="Paper withdrawn")
    assert project.result().reason == "read"


def test_a_registrys_title_is_recognised(project, site):
    register(site)
    site.serve("journal.test", with_status(404, page()))
    project.cite("http://doi.org/10.5555/a", type="other", title="The paper")
    assert project.result().reason == "conflicting"


def test_a_gate_where_a_file_was_is_no_change(project, site):
    project.cite(URL, (200, {}, pdf("We prove that the bound is tight for every graph.")))
    project.check()
    site.serve(URL, notice("Quota exceeded", "Too many people have downloaded it."))
    result = project.result(7)
    assert (result.reason, codes(result)) == ("not_the_document", set())


@pytest.mark.parametrize(("declares", "found"), [(True, set()), (False, {"content_replaced"})])
def test_a_declared_translation_is_not_compared(project, site, declares, found):
    project.cite(URL, html("<html lang=en>" + page(head=f'<link hreflang="de" href="{URL}">')[2]))
    project.check()
    head = f'<link rel="alternate" hreflang="en" href="{URL}">' if declares else ""
    site.serve(URL, html("<html lang=de>" + page(title="Notizen", topic="Knoten", head=head)[2]))
    assert codes(project.result(7)) == found
    assert site.log[0].headers["Accept-Language"].startswith("en")
