"""Values as people and exporters type them, and as TeX needs them written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import edit, read_content

from provenance.files.textfile import Unreadable
from provenance.model.codes import Rule
from provenance.model.report import Step, Suggestion
from provenance.records import patching
from provenance.records.events import read_events
from provenance.records.files import read_chronicle
from provenance.records.formats import parse
from provenance.records.interface import ReadOptions, Refused
from provenance.records.unread import unread_addresses
from provenance.text.dates import read_date

A, B = "https://a.test/~x_y", "https://b.test/z"
PUBLISHER = "https://press.test/doi/10.5555/1.2"


@pytest.mark.parametrize(
    ("fields", "urls"),
    [
        (r"url = {https://a.test/\textasciitilde x\textunderscore y}", [A]),
        (r"url = {https://a.test/$\sim$x{\textunderscore}y https://b.test/z}", [A, B]),
        (r"url = {https://a.test/\~{}x\_\allowbreak y}", [A]),
        (r"url = {https://a.test/\string~x\_y\$}", [f"{A}$"]),
        (r"note = {At https://a.test/\textasciitilde x{\_}y, or {https://b.test/z} too}", [A, B]),
        (r"note = {\url{ https://a.test/\textasciitilde{}x_y }}", [A]),
        (r"doi = {10.5555/1{\textless}3\textgreater 4$<$5}", ["https://doi.org/10.5555/1<3>4<5"]),
        (f"doi = {{{PUBLISHER}}}", [PUBLISHER]),
        (f"doi = {{{PUBLISHER}}}, url = {{{PUBLISHER}}}", [PUBLISHER]),
        ("doi = {https://doi-org.proxy.test/10.5555/a}", ["https://doi.org/10.5555/a"]),
        (rf"file = {{D:\a\}}, abstract = {{$\{{0\}}$}}, url = {{{A}}}", [A]),
        (rf"url = {{{A}}}, file = {{D:\\a\\}}", [A]),
        (rf'file = "D:\a\", author = "M\"uller", url = "{A}"', [A]),
        (rf"title = {{A lone \{{}}, url = {{{A}}}", [A]),
        (rf"title = {{A lone \}} too}}, url = {{{A}}}", [A]),
    ],
)
def test_an_entry_cites(fields, urls):
    events, problems = read_content(f"@misc{{k, {fields}}}\n@misc{{next, url = {{{B}}}}}".encode(), "a.bib")
    assert [citation.url for event in events for citation in event.citations] == [*urls, B]
    assert not problems


@pytest.mark.parametrize("written", ["21/08/2026", "8/21/2026", "21.8.2026", "08-21-2026 14:05"])
def test_a_date_with_the_year_last(written):
    assert str(read_date(written)) == "2026-08-21"
    assert str(read_date("03/03/2026")) == "2026-03-03"


@pytest.mark.parametrize("written", ["12/08/2026", "21/08/26", "13/13/2026", "31/02/2026", "0/21/2026"])
def test_a_date_is_never_guessed(written):
    with pytest.raises(ValueError, match=r"ambiguous|calendar"):
        read_date(written)


def retitled(title):
    text = f"@misc{{k, title = {{Old}}, url = {{{B}}}}}"
    return edit(text, "a.bib", Rule.TITLE, Step("replace", "/sources/0/title", title), name="k")


@pytest.mark.parametrize(
    ("title", "tex"),
    [
        ("top_k in $L_2^n$ at 5%", r"top\_k in $L_2^n$ at 5\%"),
        ("From $5 to $10", r"From \$5 to \$10"),
        ("In $n^{10}$ steps", "In $n^{10}$ steps"),
        ("n^2 in ~1 s", r"n\textasciicircum{}2 in \textasciitilde{}1 s"),
    ],
)
def test_a_new_title_is_valid_tex(title, tex):
    assert f"title = {{{tex}}}," in retitled(title)


@pytest.mark.parametrize("title", ["A {", "n^{2}", r"A \{", r"A \% b", "A \\"])
def test_an_awkward_title_is_left_to_a_person(title):
    with pytest.raises(Refused, match="by hand"):
        retitled(title)


def test_edits_that_do_not_read_back_are_refused_together(monkeypatch):
    text = "".join(f"@misc{{k{n}, title = {{Old}}, url = {{{B}}}}}\n" for n in range(40))
    guards = Step("test", "/sources/0/title", "Old"), Step("test", "/sources/0/url", B)
    steps = [Step("replace", "/sources/0/title", "Two  spaces" if n % 2 else "New") for n in range(40)]
    suggestions = [Suggestion("x", f"k{n}", Rule.TITLE, "editor", "", (*guards, step)) for n, step in enumerate(steps)]
    parses = []
    monkeypatch.setattr(patching, "parse", lambda *arguments: parses.append(1) or parse(*arguments))
    result = patching.patched(text, "a.bib", suggestions, {}, ReadOptions())
    assert (len(result.applied), len(result.refused), len(parses)) == (20, 20, 3)


SAMPLES = {
    "a.bib": f'@string{{s = "a"}}\n@misc{{k, title = s # {{b}},\n author = {{A and B, C}}, note = {{\\url{{{A}}}}},'
    f'\n doi = "10.5555/a", urldate = {{2024-01-02}}, quote = {{q}}}}\n@book(j, url = {{{B}}})',
    "a.csv": f'id,url,title,accessed_at\n1,{A},"a ""b""",2024-01-02\n2,{B},c,\n',
    "a.md": f"---\na: b\n---\n[a]({A}) [r] <a href='{B}'>é</a> {B}\n\n```\nx\n```\n[r]: <{A}>\n",
    "a.cff": f"cff-version: 1.2.0\nurl: {A}\nauthors:\n- name: a\nreferences:\n- identifiers:\n  - value: {B}\n",
    "a.json": f'[{{"type": "book", "URL": "{A}", "author": [{{"family": "a"}}], '
    f'"accessed": {{"date-parts": [[2024, 1, 2]]}}}}]',
    "a.jsonl": f'{{"id": 1, "url": "{A}"}}\n{{"id": 2, "sources": ["{B}"]}}\n',
    "a.yaml": f"- &a {{id: 1, url: '{A}'}}\n- <<: *a\n  sources:\n  - {B}\n",
}
JUNK = st.text("\\{}[]()<>\"'`@#%=,:;&*!$-\n\r\t\0 a1é", max_size=5).map(str.encode) | st.binary(max_size=5)


@pytest.mark.parametrize("name", SAMPLES)
@given(damage=st.lists(st.tuples(st.integers(0, 250), st.integers(0, 8), JUNK), min_size=1, max_size=4))
def test_any_bytes_give_citations_or_a_clear_error(name, damage):
    content = SAMPLES[name].encode()
    for place, length, junk in damage:
        start = place % (len(content) + 1)
        content = content[:start] + junk + content[start + length :]
    try:
        document = parse(content.decode(errors="replace"), name, ReadOptions())
        read_content(content, name)
    except Unreadable as error:
        problems = [error]
    else:
        problems = read_events(document, name, ReadOptions())[1]
        unread_addresses(document)
    assert all(problem.message and problem.line >= 1 for problem in problems)


@pytest.mark.parametrize("gap", [" ", "\n", " \t", "arxiv:2303.04910 "])
def test_a_long_run_costs_no_other_address(tmp_path, gap):
    """In quadratic time this would take many minutes."""
    spoilt = f"{A}{gap * (130_000 // len(gap))}see"
    files = {
        "a.bib": f"@misc{{k, url = {{{spoilt}}}, note = {{\\url{{{spoilt}}}}}}}\n@misc{{j, url = {{{B}}}}}",
        "a.csv": f'url\n"{spoilt}"\n{B}\n',
        "a.md": f"{spoilt}\n\n{B}\n",
    }
    for name, text in {**files, "notes.txt": spoilt}.items():
        (tmp_path / name).write_text(text)
    events = read_chronicle([tmp_path, *(tmp_path / name for name in files)]).events
    assert [citation.url for event in events for citation in event.citations].count(B) == len(files)
