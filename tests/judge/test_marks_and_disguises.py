"""Pages that are not what they seem at first, each beside a look-alike that is."""

from datetime import timedelta

import pytest
from support import TITLE, TODAY, URL, codes, html, notice, notices, page, redirect, register, status

from provenance.pages.phrases import FOR_SALE

BLURB = "404 is a novel about a clerk who loses a file, and then the office, and at last the whole town. " * 2
BOOK = '<meta property="og:type" content="book">'
FILM = '<script type="application/ld+json">{"@graph": [{"@type": ["Movie"]}]}</script>'
SHELL = '<title>App</title><script src="a.js"></script><noscript>{}</noscript><div id="app"></div>'
GO = "<script>function go() { location.href = '/lost'; }</script>"
PAPER = f'<meta name="citation_title" content="{TITLE}">'
BANNER = "This article was retracted on 3 May 2024."


def stub(markup):
    return html(f"<title>{TITLE}</title>{markup}<p>The notes have a home of their own.</p>")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (stub("<body onload=\"location.replace('/lost')\">"), "looks_missing"),
        (stub("<script>location.replace('/climate-change')</script>"), "looks_missing"),
        (stub(f'{GO}<body onload="go()">'), "looks_missing"),
        (stub("<script>addEventListener('load', () => { location = '/lost'; })</script>"), "looks_missing"),
        (stub(f'{GO}<button onclick="go()">Go</button>'), "read"),
        (stub(GO.replace("function", "var n = 1; function")), "read"),
        (stub("<script>function log() {} location = '/lost';</script>"), "looks_missing"),
        (stub("<script>b.addEventListener('keyup', () => { location = '/lost'; })</script>"), "read"),
        (page(BLURB, title="404", length=0, head=BOOK), "read"),
        (page(BLURB, title="404", length=0, head=FILM), "read"),
        (page(title="404", length=3, head=BOOK.replace("book", "article")), "looks_missing"),
        (page("We could not find that book.", title="404", head=BOOK), "looks_missing"),
        (html(SHELL.format("This shop does not work without JavaScript enabled.")), "script_shell"),
        (html(SHELL.format("Enable JavaScript and cookies to go on.")), "bot_wall"),
        ((503, {}, SHELL.format("Enable JavaScript to go on.")), "bot_wall"),
        (
            html("<title>Domena wygasła</title><h1>lab.test</h1>" + "<p>Odnów ją w panelu klienta już dziś." * 10),
            "parked",
        ),
        (
            html(
                "<title>My domain expired | lab.test</title><h1>lab.test</h1>"
                + "<p>It took a week to get it back." * 12
            ),
            "read",
        ),
    ],
)
def test_reason(project, answer, reason):
    project.cite(URL, answer)
    assert project.result().reason == reason


@pytest.mark.parametrize(
    ("text", "is_parked"),
    [
        ("Срок регистрации домена lab.test истек", True),
        ("Diese Domain ist abgelaufen", True),
        ("Ce nom de domaine a expiré", True),
        ("Este dominio ha caducado", True),
        ("Este domínio está à venda", True),
        ("このドメインは有効期限が切れています", True),
        ("Как выбрать домен", False),
        ("El dominio de una función", False),
    ],
)
def test_words_for_a_lapsed_domain(text, is_parked):
    assert bool(FOR_SALE.search(text)) is is_parked


@pytest.mark.parametrize(
    ("answer", "found"),
    [
        (page(title=f"RETRACTED ARTICLE: {TITLE}"), {"retracted"}),
        (page(title=f"{TITLE} [Withdrawn]"), {"withdrawn"}),
        (page(BANNER, head=PAPER), {"retracted"}),
        (html(f"<h1>{TITLE}</h1><div>{BANNER}</div>" + "<p>The prover closes most of the goals." * 30), {"retracted"}),
        (page("The Editor-in-Chief and the publisher have retracted this article.", head=PAPER), {"retracted"}),
        (page("The authors have not retracted this article.", head=PAPER), set()),
        (page(f"<b>Retracted</b> {BANNER}", head=PAPER), {"retracted"}),
        (page("</p><h2>References</h2><p>Knots, 2020.<div>Retracted article</div>", head=PAPER), set()),
        (page(BANNER), set()),
        (page("This article was partially retracted.", head=PAPER), set()),
        (page(BANNER, title=f"Retraction note: {TITLE}", head='<meta name="citation_doi" content="x">'), set()),
        (page(title="Retracted papers are still cited"), set()),
    ],
)
def test_a_page_that_marks_itself_stays_marked_behind_a_wall(project, site, answer, found):
    project.cite(URL, answer)
    assert codes(project.result()) == found
    site.serve(URL, status(403))
    assert codes(project.result(7)) == found


@pytest.mark.parametrize(("updates", "found"), [((), {"retracted"}), (("retraction", "reinstatement"), set())])
def test_a_mark_in_the_registered_title(project, site, updates, found):
    register(site, title=[f"Retracted: {TITLE}"], **notices(*updates))
    project.cite("http://doi.org/10.5555/a")
    assert codes(project.result()) == found


LOST = (404, *notice("Not found", "Sorry.")[1:])


@pytest.mark.parametrize(
    ("captures", "is_lost"),
    [
        ({50: page(), 45: LOST, 3: status(410)}, True),
        ({50: page(), 3: LOST}, False),
        ({50: LOST, 20: LOST, 3: LOST}, False),
        ({50: LOST, 20: page(), 3: LOST}, False),
        ({50: page(), 20: LOST, 3: status(403)}, False),
        ({500: page(), 400: LOST, 300: LOST}, False),
    ],
)
def test_the_archive_finds_a_walled_page_missing(project, site, captures, is_lost):
    site.web.captures[URL] = {f"{TODAY - timedelta(days):%Y%m%d}120000": each for days, each in captures.items()}
    project.cite(URL, status(403))
    assert ("missing_in_archive" in codes(project.result())) is is_lost
    assert ("missing_in_archive" in codes(project.check(1, thorough=False).citations[0])) is is_lost
    site.serve(URL, page())
    project.check(2)
    site.serve(URL, status(403))
    assert "missing_in_archive" not in codes(project.result(3))


def alternate(language, address):
    return f'<link rel="alternate" hreflang="{language}" href="{address}">'


def in_language(language, **parts):
    return html(f"<html lang={language}>" + page(**parts)[2])


@pytest.mark.parametrize(
    ("head", "english", "is_translation"),
    [
        (alternate("en-GB", "/en"), in_language("en"), True),
        (alternate("en", "/en"), in_language("en", title="Loans", topic="loans"), False),
        (alternate("en", "/en"), status(404), False),
        (alternate("en", URL), status(404), False),
        (alternate("de", URL) + alternate("x-default", URL), status(404), False),
        (f'<link rel="canonical" href="{URL}">', None, True),
    ],
)
def test_a_claim_to_be_a_translation(project, site, head, english, is_translation):
    project.cite(URL, in_language("en", head=alternate("en", URL)))
    project.check()
    german = in_language("de", title="Notizen", topic="Knoten", head=head)
    site.serve(URL, german if english else redirect("/de/notizen", 302))
    site.serve("lab.test/de/notizen", german)
    site.serve("lab.test/en", english or status(404))
    assert codes(project.result(7)) == (set() if is_translation else {"content_replaced"})


@pytest.mark.parametrize(("before", "after"), [(True, True), (True, False), (False, True)])
def test_one_address_has_two_languages_only_if_both_pages_say_so(project, site, before, after):
    def served(answer, varies):
        return 200, answer[1] | ({"Vary": "Accept-Language"} if varies else {}), answer[2]

    project.cite(URL, served(in_language("en"), before))
    project.check()
    site.serve(URL, served(in_language("de", title="Notizen", topic="Knoten"), after))
    assert codes(project.result(7)) == (set() if before and after else {"content_replaced"})
