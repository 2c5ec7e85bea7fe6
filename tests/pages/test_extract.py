import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CLAIM, URL, page, pdf

from provenance.judge.drift import Drift, drift
from provenance.model.web import Response
from provenance.pages.extract import read_page, read_text_of
from provenance.text.words import unpack


def read(answer, content_type="text/html", encoding="utf-8"):
    body = answer[2] if isinstance(answer, tuple) else answer
    return read_page(Response(URL, 200, {"content-type": content_type}, body.encode(encoding) if encoding else body))


def teaser(topic):
    return f'<div><h3><a href="/{topic}">All about {topic} now</a></h3><p>We ask why {topic} matter.</p></div>'


NOISE = {
    "stamp-in-a-sentence": tuple(
        f"This page, which is long and is kept by the whole team, was updated on {n} May 2026." for n in (1, 2)
    ),
    "heading-of-nothing": ("</p><h3>Share this</h3>", "</p><h3>Tell a friend</h3>"),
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
END = "</p><p>That is all that there is to say about it here."
LONG = "The workshop on these results was held in the great hall on {} before many guests."
EDITS = {
    "table-cell": tuple(f"</p><table><tr><td><a href=/a>Wren</a><td><div>{n}</div><td>7B</table>" for n in (61, 41)),
    "table-in-a-closed-tab": tuple(f"</p><div hidden><table><tr><td>Wren<td>{n}<td>7B</table></div>" for n in (6, 4)),
    "heading": (f"</p><h2>Proved results</h2>{END}", f"</p><h2>Conjectured results</h2>{END}"),
    "list-item": ("</p><ul><li>Works on Lean 4</ul>", "</p><ul><li>Works on Lean 3</ul>"),
    "code": ("</p><pre>make SEED=1</pre>", "</p><pre>make SEED=2</pre>"),
    "date-in-a-sentence": (LONG.format("3 March 2024"), LONG.format("3 March 2023")),
    "years-ago": (LONG.format("a day 18 years ago"), LONG.format("a day 11 years ago")),
    "ratio": ("We mixed the two sets 1:10 for the final run.", "We mixed the two sets 1:20 for the final run."),
    "worded-like-a-counter": ("It played 44,000 games in all.", "It played 12 games in all."),
    "generated-class": tuple(f'</p><p class="css-1ad5f0">It solves {n} of the problems.' for n in ("most", "none")),
    "project-page": tuple(
        f'</p><div class="hero teaser"><p>It solves {n} of them all.</div>' for n in ("most", "none")
    ),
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
    assert {
        each.checksum for each in read_text_of(Response(URL, 200, {"content-type": "text/html"}, body)).watched
    } == unpack(read(body, encoding=None).prose)


@given(
    st.binary(max_size=200), st.sampled_from(["", "text/html; charset=nonsense", "text/plain; charset=utf-16", "a/b"])
)
def test_any_bytes_give_a_page_that_equals_itself(body, label):
    assert drift(read(body, label, None), read(body, label, None)) is Drift.NONE


def test_an_article_in_a_wrongly_named_wrapper_is_watched():
    def wrapped(last):
        banner = "<div class=cookie>" + "<p>This banner asks for your consent in a great many words indeed.</p>" * 6
        story = "".join(f"<p>Part {n} of the long article goes on for a good many words.</p>" for n in range(150))
        return read(f"<h1>Notes</h1>{banner}</div><div class=right-rail>{story}<p>{last}</p></div>")

    assert drift(wrapped("The theorem is true after all."), wrapped("The theorem is false after all.")) is Drift.CHANGED


def test_a_stray_nul_does_not_make_a_page_a_download():
    assert read(page(head="<!-- \0 -->")).prose == read(page()).prose
    assert read("PK\0\0 <zip", "text/html").kind == "opaque"


@pytest.mark.parametrize(("doi", "expected"), [("10.5555/a", Drift.CHANGED), ("10.5555/b", Drift.REPLACED)])
def test_a_paper_that_keeps_its_doi_and_abstract_is_not_replaced(doi, expected):
    def paper(doi, rest):
        meta = f'<meta name="citation_doi" content="{doi}">'
        return read(f"<title>Notes</title>{meta}<h1>Notes</h1><h2>Abstract</h2><p>{CLAIM}</p>{rest}")

    full_text = "".join(f"<p>Section {n} of the full text is shown to every reader.</p>" for n in range(40))
    assert drift(paper("10.5555/a", full_text), paper(doi, "<p>Buy the article to read on.</p>")) is expected


def test_a_scripts_charset_is_not_the_pages():
    markup = page("该系统生成了完整的形式证明。", head='<script charset="utf-8"></script><meta charset="gbk">')
    assert read(markup, "text/html", "gbk").prose == read(markup).prose
