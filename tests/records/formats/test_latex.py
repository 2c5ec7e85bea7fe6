"""LaTeX: what is a citation, what it is cited for, and how an address is written back."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import edit, read_content

from provenance.files.textfile import Unreadable
from provenance.model.codes import Rule
from provenance.model.report import Step
from provenance.records.formats import parse
from provenance.records.interface import ReadOptions, Refused
from provenance.records.unread import unread_addresses

A, X = "https://a.test/p", "https://x.test/no"
DOI, PAPER = "https://doi.org/10.5555/a_1", "https://arxiv.org/abs/2401.01234"


def cited(text, name="a.tex"):
    [event], problems = read_content(text.replace("@A", A).replace("@X", X).encode(), name)
    assert not problems
    return event.citations


def moved(text, url):
    return edit(text, "a.tex", Rule.URL, Step("replace", "/sources/0/url", url), name="a.tex")


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        (r"\url{@A} \url|@A| \href[page=2] {@A} {it} \burl{@A} \path{@A}", [A] * 5),
        (r"(@A), {\tt @A}. ``@A'' @A~\cite{k} @A---or @A\\ @A&cell", [A] * 7),
        (r"@A\_b{\_}c\%20?d=1\&e=2&f=3, \url{@A%20#1}", [f"{A}_b_c%20?d=1&e=2&f=3", f"{A}%20#1"]),
        (r"@A/\~{}u @A/$\sim$u @A/\textasciitilde u @A/~u \url{@A/\string~u}", [f"{A}/~u"] * 5),
        ("\\url{%\r\n @A/%\r\n  b}", [f"{A}/b"]),
        (r"\textless{}@A\textgreater{}. @A/\textless b\textgreater", [A, f"{A}/<b>"]),
        (r"\url{www.example.org} and www.example.org", ["http://www.example.org"] * 2),
        (r"\href{@A}{@X} \href{@A}{\nolinkurl{@X}} \href{notes.pdf}{@A}", [A] * 3),
        (r"\showURL{\url{@A}} \url{a%b} \url{@A}", [A] * 2),
        (r"\doi{10.5555/a\_1} (DOI:~10.5555/a_1). \href{\doibase 10.5555/a_1}{J}", [DOI] * 3),
        (r"\mn@doi [J] {10.5555/a_1} \bibinfo{doi}{10.5555/a_1} \url{doi:10.5555/a_1}", [DOI] * 3),
        (r"ar{X}iv preprint arXiv:2401.01234, \showeprint[arxiv]{2401.01234} CoRR, abs/2401.01234", [PAPER] * 3),
        (r"[hep-th/9901001]", ["https://arxiv.org/abs/hep-th/9901001"]),
        (
            rf"\href{{{PAPER}}}{{arXiv:2401.01234}} \href{{@A}}{{it}} \href{{@A}}{{arXiv:2401.01234}}",
            [PAPER, A, A, PAPER],
        ),
        (r"2401.01234 10.5555/a \acmDOI{10.1145/nnnnnnn.nnnnnnn} \url{#1} \url{http://} \url{\base/a}", []),
        (r"\def\base{https://doi.org/} \def\d#1{\href{https://doi.org/#1}{\url{https://#1}}}", []),
        ("50\\% @A\\\\% @X doi:10.5555/no\r@A", [A] * 2),
        (r"\verb!@X! \lstinline[a=b]{@X} \mintinline{sh}|@X| \verb|%| @A \includegraphics{@X}", [A]),
        ("\\begin{Verbatim*}\n@X {\\end{verbatim}@X\n\\end{Verbatim*}@A", [A]),
        (r"\lstnewenvironment{shell}{}{} \begin{shell}@X\end{shell} \begin{quote}@A\end{quote}", [A]),
        (r"\newenvironment{v}{\begin{alltt}}{} @A \end{alltt} \begin{verbatim} @A", [A] * 2),
        (r"\let\ifdraft\iffalse @A \iffalse @X \else @A \fi", [A] * 2),
        (r"\let\ifa=\iffalse @A \let\ifb \iffalse @A \ifa \fi", [A] * 2),
        (r"@A/\string~u @A/a-{}-b", [f"{A}/~u", f"{A}/a--b"]),
        (r"doi:10.5555/a_1? doi:10.5555/a_1&cell doi:10.5555/a_1---or", [DOI] * 3),
        (r"\cite[see \url{@A}]{k} \footcite[][@A]{k} \myhref{@A} and \textbf{@A}", [A] * 4),
        (r"\url{a.org} \url{a.ac.uk/b} \url{main.py} \path{conf.d/a}", ["http://a.org", "http://a.ac.uk/b"]),
        ("@A\n\\end{document}\n@X", [A]),
        (
            "\\field{abstract}{@X}\n\\verb{doi}\n \\verb 10.5555/a_1\n \\endverb\n"
            "\\verb{urlraw}\n \\verb @X\n \\endverb\n"
            "\\verb{url}\n \\verb @A~\n \\verb b\n \\endverb",
            [DOI, f"{A}~b"],
        ),
    ],
)
def test_what_is_cited(text, urls):
    assert [citation.url for citation in cited(text)] == urls
    assert not unread_addresses(parse(text.replace("@A", A).replace("@X", X), "a.tex", ReadOptions()))


@pytest.mark.parametrize("name", ["a.ltx", "a.bbl"])
def test_lines_count_every_line_end(name):
    assert [citation.line for citation in cited("é\r\n\\url{@A}\r\rarXiv:\n2401.01234", name)] == [2, 5]


@pytest.mark.parametrize(
    ("text", "is_template"),
    [
        (r"\newcommand{\bug}[1]{\href{@A/#1}{bug}}", True),
        (r"\NewDocumentCommand\bug{m} {\url{@A?id=#1}}", True),
        (r"\def\base{@A/}", True),
        (r"\url{@A/\version/b}", True),
        (r"\url{@A/{name}}", True),
        (r"\texttt{@A/\{name\}}", True),
        (r"@A/\emph{name}", True),
        (r"@A/v\version/b", True),
        (r"@A/G\"odel", True),
        (r"\texttt{@A/\\ long/path}", True),
        (r"@A\\ Next line", False),
        (r"\newcommand{\home}{\url{@A\#1}}", False),
        (r"\newcommand{\a}[1]{#1} \textbf{\url{@A#1}}", False),
    ],
)
def test_an_address_that_a_macro_completes_is_a_template(text, is_template):
    assert [citation.placeholder for citation in cited(text)] == ["template" if is_template else None]


def test_a_macros_address_is_not_edited():
    with pytest.raises(Refused, match="macro"):
        moved(rf"\def\bug#1{{\url{{{A}/#1}}}}", X)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("One. It is \\emph{50\\%} % no\nof \\href{@A}{the~set}\\label{k}. Two.", "It is 50% of the set."),
        ("\\section{Data}\nIt is at \\url{@A}\n\nNext.", "It is at"),
        (r"One. It is proved.\footnote{See \url{@A}.} Next one.", "It is proved."),
        (r"One.\footnote{A \emph{longer} proof is at \url{@A}.} Next one.", "A longer proof is at."),
    ],
)
def test_a_link_is_cited_for_its_sentence(text, sentence):
    assert cited(text)[0].citing_text == sentence


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{thebibliography}{9}\bibitem[{A}(1)]{a} Notes. \url{@A} \bibitem{b} More\end{thebibliography}",
        r"\begin{tabular}{ll} Name & Link \\ Notes. & \url{@A} \\ More & \end{tabular}",
    ],
)
def test_a_link_is_listed_as_its_item_or_row(text):
    assert cited(text)[0].listed_as == "Notes."


@pytest.mark.parametrize(
    ("text", "written"),
    [
        (r"\url{«»}", "~a_b%20&#c"),
        (r"\url{«\_»}", r"~a\_b%20&#c"),
        (r"\footnote{\url{«»}}", r"~a_b\%20&\#c"),
        (r"{\small\url{«%20»}}", r"~a_b%20&\#c"),
        (r"At «».", r"\textasciitilde{}a\_b\%20\&\#c"),
    ],
)
def test_an_address_is_escaped_as_its_place_needs(text, written):
    after = moved(text.replace("«", A).replace("»", ""), f"{X}/~a_b%20&#c")
    assert after == f"{text.partition('«')[0]}{X}/{written}{text.partition('»')[2]}"


@given(
    st.sampled_from(
        [r"\url{«}", r"\footnote{\href{«}{it}}", "See «, then.", r"\item {\tt «}", "\\verb{url}\n\\verb «\n\\endverb"]
    ),
    st.from_regex(r"https://new\.test/[a-z_%&=#?~é-]{0,6}z", fullmatch=True).filter(lambda url: "--" not in url),
)
def test_an_edit_changes_only_the_address(place, url):
    before, after = f"% é 🙂 {A}\r\n{place}\r\n\\verb|{A}|".split("«")
    text = moved(before + A + after, url)
    assert text.startswith(before)
    assert text.endswith(after)
    assert [citation.url for citation in cited(text)] == [url]


PIECES = [
    *[
        r"\url",
        r"\href",
        r"\verb",
        r"\begin{verbatim}",
        r"\end{verbatim}",
        r"\begin{itemize}",
        r"\end{tabular}",
        r"\item",
        r"\bibitem",
        r"\def",
    ],
    *[
        r"\footnote",
        r"\iffalse",
        r"\fi",
        r"\section",
        r"\end{document}",
        r"\verb{url}",
        r"doi:",
        r"10.5555/",
        r"arXiv:",
        r"2401.01234",
        r"www.",
        r"#1",
    ],
    *[A, "https://", *"{}[]\\%|$~_ \r\né"],
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode) | st.binary())
def test_any_bytes_give_citations_or_a_clear_error(content):
    try:
        [event], problems = read_content(content, "a.tex")
    except Unreadable as error:
        assert "UTF" in error.message
    else:
        assert all(citation.url for citation in event.citations)
        assert all("scheme" in problem.message for problem in problems)


@pytest.mark.parametrize("run", ["arxiv", r"\cite[", r"\url{", r"\href{@A} "])
def test_a_long_run_takes_linear_time(run):
    """In quadratic time this would take many minutes."""
    assert cited(f"@A\n\n{run * (300_000 // len(run.replace('@A', A)))}")[0].url == A
