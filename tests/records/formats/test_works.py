"""What is read with a citation: the work, the citing text and the quotes."""

import json

import pytest
from support import read_content

from provenance.model.records import MAX_QUOTE_LENGTH, Author
from provenance.records.documents.prose import REACH

A, B = "https://a.test/x", "https://b.test/z"
CSL_AUTHORS = [{"family": "Möll", "given": "Jo", "non-dropping-particle": "van"}, {"literal": "Tea and Co"}]


def read(name, text):
    events, problems = read_content(text.encode(), name)
    assert not problems
    return [citation for event in events for citation in event.citations]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.bib",
            r"@article{k, title = {Sets}, author = {van M{\"o}ll, Jo and {Tea and Co} and others}, year = 1970,"
            f" journal = {{Acta}}, url = {{{A}}}}}",
        ),
        (
            "a.json",
            json.dumps({"type": "book", "title": "Sets", "author": CSL_AUTHORS, "URL": A})[:-1]
            + ', "container-title": "Acta", "issued": {"date-parts": [[1970]]}}',
        ),
        (
            "a.cff",
            f"title: Sets\nurl: {A}\nyear: 1970\njournal: Acta\nauthors:\n"
            "- {family-names: Möll, given-names: Jo, name-particle: van}\n- name: Tea and Co",
        ),
    ],
)
def test_a_bibliography_describes_the_work(name, text):
    [citation] = read(name, text)
    assert (citation.title, citation.year, citation.work.venue, citation.citing_text) == ("Sets", 1970, "Acta", "")
    assert list(citation.work.authors) == [Author("van Möll", "Jo"), Author("Tea and Co")]


@pytest.mark.parametrize(
    ("name", "text", "citing"),
    [
        ("a.yaml", f"id: a\nclaim: {{fr: Oui, en: Aye}}\nsources:\n- url: {A}", ["Aye"]),
        ("a.yaml", f"id: a\nclaim: {{fr: Oui, de: Ja}}\nsources:\n- url: {A}", ["Oui"]),
        ("a.csv", f"id,url,claim\n1,{A},One\n1,{B},Two", ["One", "Two"]),
        ("a.md", f"Né. It *solves* [all `six`]({A})\nof them ![i]({B}). After.", ["It solves all six of them."]),
        ("a.md", f"# Head\n[One]({A}) is so. Two is too ({B}).", ["One is so.", "Two is too."]),
        ("a.md", f"Before. It is so. [1]({B})", ["It is so. 1"]),
        ("a.md", f"It is so. {A}\n\nNext.", ["It is so."]),
        ("a.md", f"- Before\n- As [shown][r].\n\n[r]: {A}", ["As shown."]),
        ("a.md", f"| a | b |\n|-|-|\n| Lean | <{A}> 4 |\n| Next | 5 |", ["Lean 4"]),
        ("a.md", f'<ul><li>No</li><li>A &amp; <a href="{A}">B</a></li></ul>', ["A & B"]),
        ("a.md", f"第一句。见[论文]({A})的证明。后来。", ["见论文的证明。"]),
    ],
)
def test_the_citing_text(name, text, citing):
    assert [citation.citing_text for citation in read(name, text)] == citing


def test_an_endless_sentence_is_cut_round_its_link():
    [citation] = read("a.md", f"{'é ' * REACH}[here]({A}){' é' * REACH}")
    assert "here" in citation.citing_text
    assert len(citation.citing_text) <= 2 * REACH


@pytest.mark.parametrize(
    ("name", "text", "quotes"),
    [
        ("a.csv", f"url,Quote\n{A} {B},So  it is\n{B}/2, ", [("So it is",), (), ()]),
        ("a.csv", f"url,quote\n{A},{'a' * MAX_QUOTE_LENGTH}", [("a" * MAX_QUOTE_LENGTH,)]),
        ("a.csv", f"sources,quote\n{A} {B},One", [("One",), ()]),
        ("a.yaml", f"- url: {A}\n  quote: [One, '', Two]", [("One", "Two")]),
        ("a.yaml", f"id: a\nsources:\n- url: {A}\n  quote: Not a chronicle's field", [()]),
        (
            "a.bib",
            rf"@article{{k, note = {{{B}}}, doi = {{10.5555/a}}, quote = {{Caf\'e:~5\%" "\n of {it}}}",
            [("Café: 5% of it",), ()],
        ),
    ],
)
def test_quotes(name, text, quotes):
    assert [citation.quotes for citation in read(name, text)] == quotes
