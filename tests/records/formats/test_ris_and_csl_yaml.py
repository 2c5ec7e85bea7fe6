"""RIS and CSL-YAML are read and edited as CSL-JSON is."""

import re
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import edit, read_content

from provenance.config.keys import Fields
from provenance.files.textfile import Unreadable
from provenance.model.codes import Rule
from provenance.model.records import Author, Work
from provenance.model.report import Step, Suggestion
from provenance.records.formats import format_of, parse
from provenance.records.formats.csl import CSL_YAML
from provenance.records.interface import ReadOptions, Refused
from provenance.records.patching import patched
from provenance.records.unread import unread_addresses

A, B, X, DOI = "https://a.test/p", "https://b.test/q", "https://x.test/no", "10.5555/a_1"
RIS = f"""Provider: Some library {X}

TY  - JOUR
ID  - k
AU  - Gödel, Kurt
TI  - «On DNA
  proofs»
T2  - Logic
PY  - 1931///
AB  - Code is at
{X}
UR  - «{A}»
DO  - {DOI}
N1  - arXiv:2401.01234
Y2  - «2024/01/02»/10:30:00
ER  -
"""
YAML = f"""---
nocite: "[@*]"
references:
- id: k  # {X}
  type: article-journal
  author: [{{family: Gödel, given: Kurt}}]
  title: «"On [DNA]{{.nocase}} proofs"»
  container-title: Logic
  issued: 1931-03
  abstract: Code is at {X}
  url: «{A}»
  doi: {DOI}
  note: arXiv:2401.01234
  accessed:
  - year: «2024
    month: '1'
    day: 2»
---
"""
FILES = [("a.ris", RIS), ("a.yaml", YAML)]


def plain(marked):
    return re.sub("[«»]", "", marked)


def events(text, name="a.ris", options=None):
    found, problems = read_content(text.encode(), name, options)
    assert not problems
    return found


@pytest.mark.parametrize(("name", "marked"), FILES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_an_entry_is_a_work(name, marked, line_end):
    [entry] = events(text := plain(marked).replace("\n", line_end), name)
    page, doi, paper = entry.citations
    assert (page.url, doi.url, paper.url) == (A, f"https://doi.org/{DOI}", "https://arxiv.org/abs/2401.01234")
    assert page.work == Work("On DNA proofs", (Author("Gödel", "Kurt"),), 1931, "Logic")
    assert (entry.id, page.type, page.accessed_at) == ("k", "paper", date(2024, 1, 2))
    assert A in text.splitlines()[page.line - 1]
    assert not unread_addresses(parse(text, name, ReadOptions()))


@pytest.mark.parametrize(
    ("fields", "urls"),
    [
        (f"UR  - {A}; {B}", [A, B]),
        (f"UR  - {A};{B}", [A, B]),
        (f"UR  - <Go to ISI>://WOS:0001\n{A}\n{B}", [A, B]),
        (f"UR -  {A}\nL1  - internal-pdf://1/a.pdf\nL1  - file:///a.pdf\nL2  - {B}\nL2  - {A}\nLK  - {X}", [A, B]),
        (f"LK  - {A}\nDO  - N/A\nY2  - 1989//", [A]),
        (f"UR  – {A}", [A]),
        ("UR  - www.a.test", ["http://www.a.test"]),
        (f"M3  - doi: {DOI}\nAB  - Unlike arXiv:2401.01234", [f"https://doi.org/{DOI}"]),
    ],
)
def test_what_exporters_write(fields, urls):
    assert [citation.url for citation in events(f"TY  - JOUR\n{fields}\nER  - \n")[0].citations] == urls


def test_joined_exports_may_repeat_an_id_and_lack_an_end():
    text = f"TY  - ELEC\nID  - 1\nUR  - {A}\n\ufeffTY  - ELEC\nID  - 1\nUR  - {B}"
    assert [entry.id for entry in events(text, "export")] == [A, B]


VALUES = [
    (Rule.TITLE, "title", st.from_regex(r"N[a-z&%#:'\"é]{0,8}( [a-z])?", fullmatch=True)),
    (Rule.URL, "url", st.from_regex(r"https://new\.test/[a-z_%&=;,?#'é-]{0,6}z", fullmatch=True)),
    (Rule.ACCESSED_AT, "accessed_at", st.dates(date(2000, 1, 1), date(2020, 1, 1)).map(str)),
]


@pytest.mark.parametrize(("name", "marked"), FILES)
@given(data=st.data(), line_end=st.sampled_from(["\n", "\r\n"]), place=st.sampled_from([1, 3, 5]))
def test_an_edit_changes_no_other_byte(name, marked, data, line_end, place):
    parts = re.split("[«»]", marked.replace("\n", line_end))
    rule, field, values = VALUES[place // 2]
    after = edit("".join(parts), name, rule, Step("replace", f"/sources/0/{field}", data.draw(values)), name="k")
    assert after.startswith("".join(parts[:place]))
    assert after.endswith("".join(parts[place + 1 :]))


@pytest.mark.parametrize(("name", "marked", "written"), [(*FILES[0], "2020/03/04/10:30"), (*FILES[1], "month: '3'")])
def test_a_date_keeps_its_form(name, marked, written):
    step = Step("replace", "/sources/0/accessed_at", "2020-03-04")
    assert written in edit(plain(marked), name, Rule.ACCESSED_AT, step, name="k")


def test_a_date_that_an_alias_shares_is_not_edited():
    text = f"- id: k\n  URL: {A}\n  issued: &day {{date-parts: [[2020, 1, 2]]}}\n  accessed: *day\n"
    with pytest.raises(Refused, match="alias"):
        edit(text, "a.yaml", Rule.ACCESSED_AT, Step("replace", "/sources/0/accessed_at", "2020-03-04"), name="k")


@pytest.mark.parametrize(
    ("name", "key", "marked"),
    [
        ("a.ris", "T", f"TY  - JOUR\r\nTI  - T \r\n«DO  - {DOI}\r\n»ER  - \r\n"),
        ("a.ris", "Li 2020", f"TY  - JOUR\nAU  - Li, A\nPY  - 2020\nDO  - «{DOI}»\nTI  - T\nER  -"),
        ("a.ris", A, f"TY  - JOUR\nTI  - T\nDO  -« {DOI}»\nUR  - {A}\nER  -"),
        ("a.yaml", "k", f"references:\n  - id: k\n    type: book\n    title: >\n      T\n«    DOI: {DOI}\n»\n"),
        ("a.yaml", "k", f"- id: k\n  title: T\n  type: book\n  issued:\n  - year: 2020  # so\n«  DOI: {DOI}\n»"),
        ("a.yaml", "k", f"- {{id: k, title: T, type: book, issued: 2020«, DOI: {DOI}»}}"),
        ("a.yaml", "k", f"- id: k\n  DOI:« {DOI}»\n  title: T\n  type: book\n"),
    ],
)
def test_a_doi_is_added_once(name, key, marked):
    before = re.sub("(?s)«.*»", "", marked)
    document = parse(before, name, ReadOptions())
    [entry] = [*document.events, *document.unlinked]
    add = Suggestion(
        "x",
        key,
        Rule.IDENTIFIER,
        "editor",
        "",
        (Step("test", "/title", entry.get("title").value), Step("add", "/doi", DOI)),
    )
    assert entry.takes_doi
    assert patched(before, name, [add], {}, ReadOptions()).text == plain(marked)
    assert patched(plain(marked), name, [add], {}, ReadOptions()).already == [add]


@pytest.mark.parametrize(
    ("text", "is_csl"),
    [
        (f"references:\n- {{id: k, type: webpage, url: {A}}}", True),
        (f"- id: url:{A}\n  URL: {A}\n- id: short", True),
        ("- {title: T, issued: 2020, author: [literal: Lab]}", True),
        ("- type: webpage\n  title: A: b\n  URL: x", True),  # broken, and so a problem
        (f"id: e\nsources: [url: {A}]\nreferences: [{{id: k, type: book}}]", False),
        (f"- id: e\n  type: report\n  issued: 2020\n  Sources: [URL: {A}]", False),
        (f"- {{id: k, title: T, URL: {A}, DOI: {DOI}}}", False),
        (f"- {{id: k, type: book, url: {A}, family: x}}", False),
        (f"- {{id: k, type: book, URL: {A}, claim: It is so}}", False),
        (f"- {{id: k, type: book, URL: {A}, authors: Li}}", False),
        (f"title: A rule\nreferences:\n- {A}", False),
        ("cff-version: 1.2.0\nreferences:\n- {type: book, title: T}", False),
        ("citation:\n  type: article-journal\n  container-title: Logic", False),
        ("{{- if .a }}\nURL: {{ .b }}: c", False),
    ],
)
def test_which_yaml_is_csl(text, is_csl):
    assert (format_of("a.yaml", text) is CSL_YAML) == is_csl


def test_a_table_that_fields_describes_stays_a_table():
    options = ReadOptions(fields=Fields(url="link"))
    assert events(f"- {{type: book, issued: 2020, link: {B}}}", "a.yaml", options)[0].citations[0].url == B
    assert events(plain(YAML), "a.yaml", options)[0].citations[0].url == A


@pytest.mark.parametrize(("name", "marked"), FILES)
@given(data=st.data())
def test_any_bytes_give_citations_or_a_clear_error(name, marked, data):
    lines = plain(marked).encode().splitlines(keepends=True)
    for _ in range(3):
        place = data.draw(st.integers(0, len(lines) - 1))
        kept = lines[place][: data.draw(st.integers(0, 20))]
        lines[place] = kept + data.draw(st.sampled_from([*lines, b"\n", b" []\n", b" {}\n"]) | st.binary(max_size=4))
    with suppress(Unreadable):
        found, problems = read_content(b"".join(lines), name)
        assert all(citation.url for entry in found for citation in entry.citations)
        assert all(problem.message for problem in problems)
