import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CLAIM, URL, page, pdf

from provenance.judge.drift import Drift, drift
from provenance.model.web import Response
from provenance.pages.extract import prose_sentences, read_page
from provenance.text import figures, unpack


def read(answer, content_type="text/html", encoding="utf-8"):
    body = answer[2] if isinstance(answer, tuple) else answer
    return read_page(Response(URL, 200, {"content-type": content_type}, body.encode(encoding) if encoding else body))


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
        ("Gödel and Müller wrote the naïve proof.", "latin-1", "text/html; charset=iso-8859-1"),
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
