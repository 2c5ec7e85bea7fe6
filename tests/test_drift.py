import asyncio
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import NOW, TODAY, URL, changes, codes, event, page, status

from provenance.judge.drift import Drift, drift
from provenance.model.web import Response, unpack
from provenance.observe.parser_pool import ParserPool
from provenance.pages.extract import prose_sentences, read_page
from provenance.text import figures

CLAIM = "The kernel accepted all 6,336 of the proofs without any help from people."


def read(answer, content_type="text/html", encoding="utf-8"):
    body = answer[2] if isinstance(answer, tuple) else answer
    return read_page(Response(URL, 200, {"content-type": content_type}, body.encode(encoding) if encoding else body))


def pdf(*lines):
    text = "".join(f"({line}) Tj T* " for line in lines)
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]/Contents 4 0 R/Resources<</Font<</F<</Type/Font"
        f"/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n4 0 obj<<>>stream\nBT /F 9 Tf 12 TL 9 700 Td {text}ET\n"
        "endstream endobj\ntrailer<</Root 1 0 R>>"
    )


def teaser(topic):
    return f'<div><h3><a href="/{topic}">All about {topic} now</a></h3><p>We ask why {topic} matter.</p></div>'


NOISE = {
    "counter": ("This page has been viewed 1,234 times by now.", "This page has been viewed 987 times by now."),
    "date": ("It was last changed on March 3, 2026 at 10:42.", "It was last changed on 11 Sept. 2026 at 9:01 pm."),
    "age": ("The team posted this note 3 days ago here.", "The team posted this note an hour ago here."),
    "token": (f"Quote the reference {'1f' * 16} to support.", f"Quote the reference {'2e' * 16} to support."),
    "chinese-counter": ("本文由编辑部整理发布，阅读量：1234。", "本文由编辑部整理发布，阅读量：99。"),
    "separator": (CLAIM, CLAIM.replace(",", "")),
    "markup": (CLAIM, CLAIM.replace("kernel", "<b>ker</b>nel").replace(" the", "\n  the")),
    "reordered": (f"{CLAIM}</p><p>A second team repeated it.", f"A second team repeated it. {CLAIM}"),
    "teasers": (teaser("knots"), teaser("primes")),
    "advert": (
        '</p><div class="adSlot">Buy our course on knots today.</div>',
        '</p><div class="adSlot">Try our new app for free.</div>',
    ),
}
EDITS = {
    "one-word": (CLAIM, CLAIM.replace("accepted", "rejected")),
    "number": (CLAIM, CLAIM.replace("6,336", "6,335")),
    "decimal": ("The score on the test set was 6.57 in all.", "The score on the test set was 65.7 in all."),
    "short-notice": ("", "This result has been retracted."),
    "chinese": ("该系统在全部题目上生成了完整的证明。", "该系统在部分题目上生成了完整的证明。"),
}


@pytest.mark.parametrize("name", [*NOISE, *EDITS])
def test_noise_is_quiet_and_edits_are_not(name):
    before, after = (read(page(text)) for text in (NOISE | EDITS)[name])
    assert drift(before, after) is (Drift.NONE if name in NOISE else Drift.CHANGED)


def test_a_redesign_is_quiet_even_when_a_label_lies():
    old = page()[2]
    new = old.replace("<main>", '<div class="sidebar-layout"><div>').replace("</main>", "</div></div>")
    assert read(new).prose == read(old).prose != b""


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [
        ("Gödel and Müller wrote the naïve proof.", "latin-1", "text/html"),
        ("Gödel and Müller wrote the naïve proof.", "latin-1", "text/html; charset=utf-8"),
        ("Gödel and Müller wrote the naïve proof.", "utf-8", "text/html; charset=iso-8859-1"),
        ("该系统在全部测试题目上生成了完整的形式证明，所有证明均已通过机械检查。", "gbk", "text/html"),
        ("该系统在全部测试题目上生成了完整的形式证明。", "gbk", "text/html; charset=gb2312"),
        ("Gödel and Müller wrote the naïve proof.", "utf-16", "text/html"),
    ],
)
def test_charsets(text, encoding, label):
    assert read(page(text), label, encoding).prose == read(page(text)).prose


def test_pdf_and_plain_text_are_compared_by_sentence_not_by_line():
    for form, label in ((pdf, "application/pdf"), (lambda *lines: "\n".join(lines), "text/plain")):
        first = read(form("We prove that the bound", "is tight. It holds for all graphs."), label)
        assert (
            drift(first, read(form("We prove that the", "bound is tight.", "It holds for all graphs."), label))
            is Drift.NONE
        )
        assert (
            drift(first, read(form("We prove that the bound is loose. It holds for all graphs."), label))
            is Drift.CHANGED
        )
    assert read("%PDF-1.4 damaged", "application/pdf").kind == "opaque"


def test_figures():
    assert figures("GPT-4 and miniF2F: 6{,}336 or 65.70% of 12 000") == {"6336", "65.7", "12", "000", "12000"}


def test_deep_nesting_keeps_its_text():
    assert read("<div>" * 200_000 + f"<p>{CLAIM}").prose_words == len(CLAIM.split())


TAGS = [
    "<p>",
    "</p>",
    "<div class=sidebar>",
    "</div>",
    "<nav>",
    "<a href=/x>",
    "</a>",
    "<h1>",
    "<br>",
    "<td>",
    "<main>",
]
SOUP = st.lists(
    st.sampled_from([*TAGS, CLAIM, "On Jan. 5, 2026 it was 3 days ago. "]) | st.text(max_size=12), max_size=30
)


@given(SOUP.map("".join))
def test_a_diff_shows_exactly_the_sentences_that_are_compared(markup):
    body = markup.encode()
    assert {key for key, _ in prose_sentences(body, "text/html")} == unpack(read(body, encoding=None).prose)


@given(
    st.binary(max_size=200), st.sampled_from(["", "text/html; charset=nonsense", "text/plain; charset=utf-16", "a/b"])
)
def test_any_bytes_give_a_page_that_equals_itself(body, label):
    assert drift(read(body, label, None), read(body, label, None)) is Drift.NONE


def test_a_page_that_hangs_the_parser_costs_only_itself():
    async def run():
        readers = ParserPool(NOW, seconds=1)
        bodies = [b"1,2 " * 5_000_000, page()[2].encode()]  # far past the cap on a body
        answers = await asyncio.gather(
            *(readers.read(Response(URL, 200, {"content-type": "text/html"}, b)) for b in bodies)
        )
        await readers.aclose()
        return answers

    stuck, fine = asyncio.run(run())
    assert "took more than" in stuck
    assert fine[0].prose_words


def test_a_change_stays_until_it_is_accepted(project, site):
    path = project.add(event(claim="It proves 6336 theorems."))
    site.serve(URL, page(CLAIM))
    assert project.result(-21).content == "not_compared_yet"
    site.serve(URL, page(CLAIM.replace("6,336", "5,000")))
    first = project.check(-14)
    assert codes(first.citations[0]) == {"content_changed", "figure_gone"}
    [passage] = first.citations[0].findings[1].diff
    assert [(words.change, words.text) for words in passage if words.change != "same"] == [
        ("removed", "6,336"),
        ("added", "5,000"),
    ]
    site.serve(URL, status(403))
    assert "content_changed" in codes(project.result(-7))
    site.serve(URL, page(CLAIM.replace("6,336", "5,000")))
    [accept] = project.check().suggestions
    assert (accept.id, accept.rule) == (first.suggestions[0].id, "accept_change")
    assert "[-6,336-] {+5,000+}" in project.run("diff", URL).stdout
    shown = project.run("show", URL).stdout
    assert all(part in shown for part in ("unknown (forbidden)", ".warc.gz at byte", path.name))
    assert "5,000" in project.run("show", URL, "--text").stdout
    assert project.run("apply", accept.id).returncode == 0
    assert (project.result(7).findings, project.result(7).content) == ((), "unchanged")


def test_the_baseline_is_the_last_reading_by_accessed_at(project, site):
    project.cite(URL, page(), accessed_at=str(TODAY + timedelta(8)))
    project.check()
    site.serve(URL, page(CLAIM))
    project.check(7)
    site.serve(URL, page())
    assert codes(project.result(14)) == {"content_changed"}


def test_a_living_page_changes_without_a_warning(project, site):
    project.configure(top='living = ["lab.test"]')
    project.cite(URL, page())
    project.check()
    site.serve(URL, page(CLAIM))
    report = project.check(7)
    assert [finding.severity for finding in report.citations[0].findings] == ["info"]
    assert changes(report, "accessed_at")


def test_an_unchanged_page_is_asked_for_conditionally(project, site):
    project.cite(
        URL, lambda h: status(304) if h.headers["If-None-Match"] == '"1"' else (200, {"ETag": '"1"'}, page()[2])
    )
    project.check()
    assert project.result(7).content == "unchanged"
    assert site.log[-1].headers["If-None-Match"] == '"1"'


def test_a_new_extractor_does_not_change_every_page(project):
    project.cite(URL, page())
    project.check()
    with closing(sqlite3.connect("state/history.sqlite", isolation_level=None)) as database:
        database.execute(
            """update readings set prose = x'00000000', page = replace(page, '"extractor":1', '"extractor":0')"""
        )
    assert (project.result(7).findings, project.result(14).content) == ((), "unchanged")
