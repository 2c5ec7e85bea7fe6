import json

import pytest
from support import read_content

from provenance.config.keys import Fields
from provenance.records.interface import ReadOptions

A, B = "https://a.test/x_y", "https://b.test/z"
PAPER, DOI = "https://arxiv.org/abs/2303.04910", "https://doi.org/10.5555/a_b"
GOOD = f"\n@misc{{good, url = {{{B}}}}}\n"


def read(name, text, **fields):
    events, problems = read_content(text.encode(), name, ReadOptions(fields=Fields(**fields)))
    return [citation for event in events for citation in event.citations], problems


CLEAN = [
    ("a.bib", r"@misc{k, URL = {https://a.test/x\_y}}", [A]),
    ("a.bib", "@misc{k, url = {https://a.test/\n     x{\\_}y}}", [A]),
    ("a.bib", rf"@misc{{k, url = {{\url{{{A}}}}}}}", [A]),
    ("a.bib", f"@misc{{k, url = {{{A} {B}}}}}", [A, B]),
    ("a.bib", '@STRING{Site = "https://a.test"}\n@misc{k, month = jan, url = site # {/x_y}}', [A]),
    ("a.bib", f"@misc{{k,\n % url = {{{B}}},\n url = {{{A}}}, % old, but = good\n}}", [A]),
    ("a.bib", f"%@misc{{old,\n url = {{{B}}}\n}}\nWrite to me@lab (or not)\n@misc{{k, url = {{{A}}}}}", [A]),
    ("a.bib", r"@article{k, doi = {https://dx.doi.org/10.5555/a\_b}}", [DOI]),
    ("a.bib", f"@article{{k, doi = {{doi: 10.5555/A_B}}, url = {{{DOI}}}}}", [DOI]),
    ("a.bib", "@article{k, journal = {Ar{X}iv preprint arXiv:2303.04910}, eprint = {2303.04910}}", [PAPER]),
    ("a.bib", "@article{k, journal = {CoRR}, volume = {abs/2303.04910}}", [PAPER]),
    ("a.bib", f"@article{{k, eprinttype = {{jstor}}, eprint = {{2303.04910}}, note = {{At {A}.}}}}", [A]),
    ("a.json", json.dumps([{"type": "book", "url": A, "DOI": DOI, "note": "arXiv: 2303.04910"}]), [A, DOI, PAPER]),
    (
        "a.cff",
        f"authors:\n- orcid: https://orcid.org/1\nrepository-code: {A}\nreferences:\n- doi: 10.5555/a_b",
        [A, DOI],
    ),
    ("a.md", f"[a]({A}) ![i](https://i.test/i.png) [here](#top) [there](docs/a.md) <me@a.test>", [A]),
    ("a.md", f"---\nurl: {B}\n---\n`{B}` <code>{B}</code> <!-- {B} -->\n\n    {B}\n\n({A}).", [A]),
    ("a.md", f"_{B}_ 见{A}，然后 [{B}]({A})", [B, A, A]),
    ("a.md", r"https://a.test/x\_y https://a.test/_x_/y?a&amp;b", [A, "https://a.test/_x_/y?a&b"]),
    ("a.md", f"| a | b |\n|---|---|\n| {A}| [b] |\n\n[B]:\n  {B}\n[unused]: {PAPER}", [A, B]),
    ("a.csv", f"sep=;\nLinks;;\n;;\nid; URL ;title\n1; {A} ;a, b\n\n2;;none\n3;{B}", [A, B]),
    ("a.tsv", f"url\ttitle\n{A} {B}\tTwo\n", [A, B]),
    ("a.json", json.dumps({"data": [{"url": A}, B]}), [A, B]),
    ("a.md", f"Top\n\n---\nkey: {A}\n\n---\n", [A]),
    ("a.md", f"---\nRead {A}\n\n---\n", [A]),
    ("a.md", f"---\n\nSource: {A}\n\n---\n", [A]),
    ("a.md", f"---\n# First slide\n\n[a]({A})\n\n---\n{B}", [A, B]),
    ("a.md", f"---\n# A comment\n\nurl: {B}\n---\n{A}", [A]),
    ("a.md", f"+++\n\nurl = '{B}'\n+++\n{A}", [A]),
    ("a.md", f"<table><tr><td>\n[a]({A}), ![i]({PAPER}) `{DOI}`<br>{B}</td></tr></table>", [A, B]),
    ("a.md", f"Use a <style> or <pre> tag.\n\n{A} <b>{B}</b>", [A, B]),
    ("a.md", f"<div><pre>\n\n{PAPER}\n\n{DOI}\n\n</pre>{A}</div>", [A]),
    ("a.md", f"[r]\n\n12) [r]: {A}", [A]),
    ("a.bib", f"@ online\n {{k, url = {{{A}}}}}\n@journal-article{{j, url = {{{B}}}}}", [A, B]),
    ("a.bib", f"@comments{{k, url = {{{A}}}}}\n@stringent{{j, url = {{{B}}}}}", [A, B]),
    ("a.bib", f"@misc{{k, addendum = {{{A}}}, addendum = {{{B}}}}}", [A, B]),
    ("a.bib", f"@misc{{k, doi = {{{DOI} {DOI}c}}}}", [DOI, f"{DOI}c"]),
    ("a.cff", f"url: [{A}]\npreferred-citation:\n- identifiers: {{type: other, value: '{B}'}}", [A, B]),
    ("a.json", json.dumps([{"type": "book", "URL": [A, B]}]), [A, B]),
    ("a.yaml", f"url: {A}\ndata:\n  rows:\n  - id: 1\n    url: {B}", [A, B]),
]


@pytest.mark.parametrize(("name", "text", "urls"), CLEAN)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_files_as_people_save_them(name, text, urls, saved):
    cited, problems = read(name, saved(text))
    assert [citation.url for citation in cited] == urls
    assert problems == []


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.bib", f"@misc{{k,\n author = {{A}}\n url = {{{A}}}\n}}{GOOD}", 2, "comma is missing after `author`"),
        ("a.bib", f"\n@misc{{k,\n url = {{{A},\n}}{GOOD}", 2, "not a whole entry"),
        ("a.bib", f"@misc{{k, title = {{A}}}},\n url = {{{A}}}\n}}{GOOD}", 2, "outside any entry"),
        ("a.bib", f"@misc{{k,\n url = site}}{GOOD}", 2, "@string"),
        ("a.bib", f"@misc{{k, url = {{{A}}},\n URL = {{{B}}}}}{GOOD}", 2, "`url` twice"),
        ("a.bib", f"@misc{{good, title = {{A}}}}{GOOD}", 2, "also used on line 1"),
        ("a.bib", f"@misc{{k,\n doi = {{none}}}}{GOOD}", 2, "not a DOI"),
        ("a.bib", f"@misc{{k, url = {{{B}}},\n urldate = {{03/08/2023}}}}", 2, "ambiguous"),
        ("a.bib", "@string{a={xxxxxxxxxx}}\n" + "@string{a=a#a#a#a#a#a#a#a#a#a}" * 5 + GOOD, 2, "limit"),
        ("a.bib", f"@misc{{k, year = 1\n}}}}, howpublished = {{{A}}}}}{GOOD}", 2, "outside any entry"),
        ("a.bib", f"\n@book{{cut{GOOD}", 2, "not a whole entry"),
        ("a.bib", f"@misc{{k, url = {{{B}}},\n quote = {{{'a' * 1001}}}}}", 2, "limit of 1,000"),
        ("a.yaml", f"- url: {B}\n  quote: [We: found]", 2, "must be text"),
        ("a.cff", f"url: {B}\npreferred-citation: {A}", 2, "not a reference"),
        ("a.json", f'[{{"type": "book", "URL": "{B}"}},\n7]', 2, "not a CSL item"),
        ("a.md", f"{B}\n[a](htps://a.test)", 2, "mistyped scheme"),
        ("a.csv", f"url,title\n{A},a, b\n{B},c", 2, "more cells than the header"),
        ("a.csv", f'url,title\n{A},"a" b\n{B},c', 2, "not valid CSV"),
    ],
)
def test_what_is_broken_is_named_and_the_rest_is_read(name, text, line, cause):
    cited, [problem] = read(name, text)
    assert problem.line == line
    assert cause in problem.message
    assert B in [citation.url for citation in cited]


def test_a_definition_in_a_comment_is_not_where_a_link_stands():
    [citation], _ = read("a.md", f"[x]\n\n<!--\n[x]: {B}\n-->\n\n[x]: {A}\n")
    assert (citation.url, citation.line) == (A, 7)


def test_only_the_work_itself_has_the_title_and_only_one_address_the_date():
    text = rf"@article{{k, title = {{On {{P}}roofs}}, url = {{{A}}}, doi = {{10.5555/a}}, "
    text += rf"note = {{\url{{{B}}}}}, urldate = {{2024-01-02}}}}"
    cited, _ = read("a.bib", text)
    assert [citation.title for citation in cited] == ["On Proofs", "On Proofs", ""]
    assert [bool(citation.accessed_at) for citation in cited] == [True, False, False]


def test_fields_name_a_nested_shape():
    text = f"- no: 7\n  reports:\n  - {{at: {{link: '{A}'}}, main: no}}\n  - {B}\n"
    cited, _ = read("a.yaml", text, id="no", sources="reports", url="at.link", primary="main")
    assert {citation.url: citation.primary for citation in cited} == {A: False, B: True}


def test_real_files_have_no_problems(shared):
    for index in shared.glob("formats/*/*.expected.json"):
        path = index.with_name(index.name.removesuffix(".expected.json"))
        cited, problems = read(path.name, path.read_text())
        assert cited
        assert problems == []


@pytest.mark.parametrize("name", ["Accessed At", "accessed-at"])
def test_a_column_is_found_as_a_spreadsheet_spells_it(name):
    [citation], _ = read("a.csv", f"URL,{name}\n{A},2026-01-02\n")
    assert str(citation.accessed_at) == "2026-01-02"
