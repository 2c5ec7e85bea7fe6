"""A notebook's Markdown cells are read and edited through JSON's escapes."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import edit, read_content

from provenance.files.textfile import MAX_BYTES, Unreadable
from provenance.model.codes import Rule
from provenance.model.report import Step
from provenance.records.files import read_chronicle
from provenance.records.formats import jupyter, parse
from provenance.records.interface import ReadOptions
from provenance.records.unread import unread_addresses

A, B, X = "https://a.test/é", "https://b.test/z", "https://x.test/1"


def cell(source, kind="markdown", **more):
    return {"source": source, "cell_type": kind, **more}


def notebook(*cells, **options):
    return json.dumps({"cells": cells, "metadata": {"link": X}, "nbformat": 4}, **options)


def read(text):
    [event], problems = read_content(text.encode(), "a.ipynb")
    assert not problems
    return [citation.url for citation in event.citations], list(unread_addresses(parse(text, "a.ipynb", ReadOptions())))


@pytest.mark.parametrize(
    ("text", "urls", "unread"),
    [
        (notebook(cell([X], "code", outputs=[cell(X)]), cell(X, "raw"), cell([f"`{X}` ", A])), [A], []),
        (notebook(cell(f"```\n{X}\nmore"), cell(A)), [A], [X]),
        (notebook(cell("[r]"), cell(f"[r]: {X}")), [], [X]),
        (notebook(cell(f"---\nurl: {X}\n---"), cell(f"---\nSee: {A}\n\n---")), [A], []),
        (notebook(cell(["https://b.", "test/z \ud83d"]), cell(None), cell([])), [B], []),
        (json.dumps({"worksheets": [{"cells": [cell([A], "heading"), cell([B]), {"input": X}]}]}), [A, B], []),
        (notebook(cell(A), cell(B)).replace("}, {", "},\n<<<<<<< HEAD\n{"), [A], [B, X]),
        ("", [], []),
        pytest.param("[" * 100_000, [], [], id="deep"),
    ],
)
def test_only_markdown_cells_are_read_each_by_itself(text, urls, unread):
    assert read(text) == (urls, unread)


def test_a_citation_has_its_line_in_the_file_and_its_sentence():
    text = notebook(cell(["# 🙂\n", 'It is "so",\n', f"as [shown]({B})."]), indent=1)
    [citation] = read_content(text.encode(), "a.ipynb")[0][0].citations
    assert B in text.split("\n")[citation.line - 1]
    assert citation.citing_text == 'It is "so", as shown.'


@given(
    before=st.text('é🙂"\\/\t\n\x07a', max_size=8),
    link=st.sampled_from(["@", "[a](@)", '<a href="@">a</a>', "[r]\n\n[r]: @"]),
    after=st.sampled_from([[], [""], ["\n", "b"]]),
    is_ascii=st.booleans(),
    indent=st.sampled_from([None, 1]),
)
def test_an_edit_changes_only_the_address(before, link, after, is_ascii, indent):
    def saved(url):
        source = [f"{before}\n\n", link.replace("@", url), *after]
        return notebook(cell([A], "code"), cell(source), ensure_ascii=is_ascii, indent=indent)

    assert edit(saved(A), "a.ipynb", Rule.URL, Step("replace", "/sources/0/url", B), name="a.ipynb") == saved(B)


def test_an_edit_is_escaped_for_markdown_and_then_for_json():
    step = Step("replace", "/sources/0/url", f"{B})")
    assert edit(notebook(cell(f"[a]({A})")), "a.ipynb", Rule.URL, step, name="a.ipynb") == notebook(
        cell(rf"[a]({B}\))")
    )


JUNK = st.text('\\{}[]",:u0d8\n\0é', max_size=5).map(str.encode) | st.binary(max_size=3)


@given(damage=st.lists(st.tuples(st.integers(0, 250), st.integers(0, 8), JUNK), min_size=1, max_size=3))
def test_any_bytes_give_citations_or_a_clear_error(damage):
    content = notebook(cell([f"🙂 [a]({A})\n", f"`{X}`"]), cell(B), cell([X], "code")).encode()
    for place, length, junk in damage:
        content = content[:place] + junk + content[place + length :]
    try:
        problems = read_content(content, "a.ipynb")[1]
    except Unreadable as error:
        problems = [error]
    assert all(problem.message and problem.line >= 1 for problem in problems)


def test_images_do_not_count_against_the_limit_on_a_file(tmp_path):
    path = tmp_path / "a.ipynb"
    path.write_text(notebook(cell([], "code", outputs=[{"data": {"image/png": "A" * MAX_BYTES}}]), cell(B)))
    assert [citation.url for citation in read_chronicle([path]).events[0].citations] == [B]


def test_markdown_does(monkeypatch):
    monkeypatch.setattr(jupyter, "MAX_BYTES", 100)
    assert read(notebook(cell(f"![](data:image/png;base64,{'A' * 200}) {B}"))) == ([B], [])
    with pytest.raises(Unreadable, match="more Markdown than the limit"):
        read(notebook(cell("a" * 60), cell("a" * 60)))
