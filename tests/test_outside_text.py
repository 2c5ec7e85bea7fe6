"""What the web says is written down without control characters, and no input upsets the parsers that we wrote."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from support import TITLE, TODAY, URL, event, page, register, source

from provenance.model.codes import Rule
from provenance.model.report import Step, Suggestion
from provenance.model.web import Response
from provenance.pages.diff import abridged, changes, word_diff
from provenance.pages.extract import read_page, read_text_of
from provenance.pages.sitemaps import most_alike, read_sitemap
from provenance.records.interface import Refused
from provenance.records.vetting import vet
from provenance.report.formats.json import parse_report, render_json
from provenance.text import urls
from provenance.text.numbers import spellings
from provenance.text.redaction import has_secret, redacted
from provenance.text.sentences import split_sentences

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
PIECES = [
    *[
        "<p>",
        "</p>",
        "<title>",
        "</title>",
        "<h1>",
        "<loc>",
        "</loc>",
        "<![CDATA[",
        "]]>",
        "<table><tr><td>",
        "<script>",
        "</script>",
        "<form>",
        "<del>",
    ],
    *['<meta http-equiv="refresh" content="0;url=', '<link rel="canonical" href="', '<a href="', '">', "location='"],
    *[
        "http://",
        "https://lab.test/",
        "[",
        "]",
        "%",
        "%00",
        "?",
        "#",
        "&",
        ";",
        "=",
        "@",
        ":",
        "/",
        "..",
        "token=",
        "&#27;",
        "&#0;",
        "&amp;",
        "\\",
        "{",
        "}",
        "10.1234/",
        "#:~:text=",
    ],
    *["\0", "\x1b", "\x7f", "\x85", "\n", "\r", " ", "中", "²", "1,000", "3.5e9", "twenty-one", "million", "%", ". "],
    "The prover closes nine of the ten goals, and the last one is open. ",
]


def jumbles(seed, count=300):
    rng = random.Random(seed)
    return ("".join(rng.choices(PIECES, k=rng.randrange(40))) for _ in range(count))


def test_a_report_holds_no_control_character_from_a_page_or_a_registry(project, site):
    site.serve(URL, page("The prover closes every one of the goals, with no help at all."))
    register(site, title=["Another\x1b[2J work\0 altogether"])
    project.add(event(source(), source("http://doi.org/10.5555/a", id="src-2")))
    project.check()
    site.serve(URL, page("The prover closes none&#27;[2J of the\x07 goals, with no help at all.", title=f"{TITLE}\x7f"))
    changed, mismatched = project.check().citations
    assert changed.findings[0].diff
    assert mismatched.findings[0].actual == "Another [2J work altogether"
    written = json.loads(Path(f"reports/drift-{TODAY}.json").read_text())
    assert not re.search(r"\\x(?:0[0-8]|1b|7f)", repr(written))


def test_a_backslash_in_the_text_is_no_control_character(project, site):
    project.cite()
    report = replace(project.check(), notes=(r"C:\bin\u0001\\f",))
    assert parse_report(b"".join(render_json(report)), "report").notes == report.notes


def test_no_control_character_is_written_into_a_record():

    def retitled(title):
        guards = Step("test", "/sources/0/url", URL), Step("test", "/sources/0/title", TITLE)
        return Suggestion("1", "a", Rule.TITLE, "editor", "", (*guards, Step("replace", "/sources/0/title", title)))

    vet(retitled("Proof\u00a0search"))
    with pytest.raises(Refused):
        vet(retitled("Proof\x1b search"))


def test_a_decision_that_would_pass_the_limit_is_refused(project, site):
    project.cite()
    path = Path("config/decisions.toml")
    path.write_text(before := f"# {'x' * (2**20 - 50)}\n")
    done = project.run("waive", URL, "--reason", "Asked the author")
    assert (done.returncode, path.read_text()) == (2, before)
    assert "limit of 1 MB" in done.stderr


def test_any_sitemap_gives_clean_addresses():
    for text in jumbles(1):
        _, listed = read_sitemap(f"<loc>https://lab.test/{text}".encode())
        assert all(url.isprintable() and urls.is_web(url) for url in listed)
        assert set(most_alike(listed, URL, [text])) <= set(listed)


@pytest.mark.parametrize("kind", ["text/html", "text/plain", "application/json"])
def test_any_page_gives_clean_titles_and_a_diff(kind):
    before = read_text_of(Response(URL, 200, {"content-type": kind}, b""))
    for text in jumbles(kind, 150):
        response = Response(URL, 200, {"content-type": kind}, text.encode())
        read, after = read_page(response), read_text_of(response)
        assert not CONTROL.search(" ".join([read.title, *read.headings, read.citation_title, read.canonical]))
        assert all(abridged(word_diff(change)) for change in changes(before, after))
        before = after


def test_any_text_gives_sentences_numbers_and_parts_of_an_address():
    for text in jumbles(2):
        assert all(sentence.strip() in text for sentence in split_sentences(text))
        assert all(spellings(text))
        address = f"https://{text}"
        assert urls.same_page(address, address)
        assert "/" not in urls.last_part(address)
        assert redacted(address) == address or has_secret(address)
