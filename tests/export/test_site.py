from html import escape
from pathlib import Path

import pytest
from person import command
from selectolax.lexbor import LexborHTMLParser
from support import CLAIM, LONG_AGO, URL, event, page, source

from provenance import InputError
from provenance.export.site import page_names
from provenance.model.records import Event

OUT = Path("site")
PAGE = OUT / "evt-2024-a.html"


def export(*events):
    command("export", *events, "--format", "html", "--output", str(OUT))
    return sorted(path.name for path in OUT.iterdir())


def parsed(path=PAGE):
    return LexborHTMLParser(path.read_text(encoding="utf-8"))


def test_the_index_leads_to_the_claim_its_passage_and_a_robust_link(project, site):
    site.serve(URL, page(CLAIM))
    stamp = f"{LONG_AGO.replace('-', '')}060000"
    site.web.captures[URL] = {stamp: page(CLAIM)}
    project.add(event(claim=CLAIM))
    project.check()
    export()
    shown = parsed(OUT / parsed(OUT / "index.html").css_first("li a").attributes["href"])
    link = shown.css_first("h2 a").attributes
    assert (link["href"], link["data-originalurl"], link["data-versiondate"]) == (URL, URL, LONG_AGO)
    assert link["data-versionurl"].endswith(f"/web/{stamp}/{URL}")
    assert shown.css_first(".claim").text() == shown.css_first("blockquote").text() == CLAIM


def test_text_from_records_and_pages_stays_text(project, site):
    markup, url = "<b id=x>bold</b>", f'{URL}?a="id="x'
    site.serve(URL, page(escape(f"{CLAIM[:-1]} {markup}.")))
    record = event(source(url, title=markup), source("javascript:void(0)", id="two"), claim=f"{CLAIM} {markup}")
    project.add(record | {"title": {"en": f"</title>{markup}\u202e"}})
    project.check(thorough=False)
    export()
    for path in (PAGE, OUT / "index.html"):
        assert not parsed(path).css("#x, script, a[href^=javascript]")
        assert "\u202e" not in path.read_text(encoding="utf-8")
    assert all(markup in parsed().css_first(place).text() for place in ("h1", "h2", ".claim", "blockquote"))


def test_the_configured_language_comes_first(project):
    project.configure('language = "zh-CN"')
    project.cite()
    export()
    assert parsed().css_first("h1").text() == "事件 a"


def test_every_id_gets_a_safe_name_of_its_own():
    ids = ["a", "A", "a", "../a", "/a", "a\\b", "index", "nul", ".", "事件", "事", "x" * 999, "a\n", "\ud800"]
    events = [Event(name, "events.yaml", (), position) for position, name in enumerate(ids)]
    names = list(page_names([*events, Event("a", "refs.bib", (), kind="entry")]).values())
    assert names[0] == "a.html"
    assert len({*names, "index.html", "nul.html"}) == len(ids) + 3
    assert all(len(name) < 120 and set(name[:-5]) <= set("abcdefghijklmnopqrstuvwxyz0123456789-_") for name in names)


@pytest.mark.parametrize("name", ["index.html", PAGE.name])
def test_a_file_of_the_users_is_never_replaced(project, name):
    project.cite()
    OUT.mkdir()
    (OUT / name).write_text("Mine")
    with pytest.raises(InputError, match="was not written by"):
        export()
    assert [path.read_text() for path in OUT.iterdir()] == ["Mine"]


def test_a_page_that_was_edited_is_the_users(project):
    project.cite()
    export()
    PAGE.write_bytes(PAGE.read_bytes().replace(b"All evidence", b"Back"))
    with pytest.raises(InputError, match="edited since"):
        export()


def test_only_our_page_of_an_event_that_is_gone_is_removed(project):
    paths = [project.add(event(name=name)) for name in "abc"]
    export()
    (OUT / "copy.html").write_bytes(PAGE.read_bytes())
    (OUT / ".mine.1.part").touch()
    paths[0].unlink()
    assert export("evt-2024-b") == [".mine.1.part", "copy.html", "evt-2024-b.html", "evt-2024-c.html", "index.html"]
    paths[2].write_text("[")
    assert "evt-2024-c.html" in export("evt-2024-b")
