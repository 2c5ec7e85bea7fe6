import pytest
from support import (
    TODAY,
    URL,
    changes,
    html,
    notice,
    page,
    redirect,
    status,
)

from provenance.judge.pages import sibling_of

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


def test_siblings_change_a_post_number_and_leave_a_folder():
    assert sibling_of("http://a.test/posts/812/title").startswith("http://a.test/posts/987654321/z")
    assert sibling_of("http://a.test/docs/guide/index.html").startswith("http://a.test/docs/z")
