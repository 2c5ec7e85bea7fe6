"""An entry gains a field in the style of its neighbours, and a format may refuse every edit."""

import re
from dataclasses import replace

import pytest

from provenance.model.codes import Rule
from provenance.model.report import Step, Suggestion
from provenance.records import patching
from provenance.records.formats.bibtex import BIBTEX
from provenance.records.interface import ReadOptions, Splice

DOI = "10.5555/a_b"
ADD = Suggestion("x", "k", Rule.URL, "editor", "", (Step("add", "/doi", DOI),))


@pytest.fixture(autouse=True)
def unvetted(monkeypatch):
    """Which rule may add a field is not the formats' business."""
    monkeypatch.setattr(patching, "vet", lambda suggestion: None)


def add(name, text):
    return patching.patched(text, name, [ADD], {}, ReadOptions())


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("a.bib", "@book{k,\r\n  title  = {A},\r\n  «doi    = {DOI_},\r\n  »year   = 1970\r\n}"),
        ("a.bib", '@BOOK{k,\n\tTITLE = "A", % old\n\t«DOI = "DOI_",\n\t»URL = "https://a.test",\n}'),
        ("a.bib", "@misc{j, url={https://a.test}} @book{k, «Doi={DOI_}, »Eprint={2303.04910}}"),
        ("a.bib", "@book{k\n, title = {A}\n, «doi = {DOI_}\n, »year = 1970\n}"),
        ("a.bib", "@book{k, doi = {«DOI_»}}"),
        ("a.json", '[{\n  "id": "k",\n  "type": "book",\n  «"DOI": "DOI_",\n  »"issued": {"raw": "1970"}\n}]'),
        ("a.json", '[{"id":"k","type":"book","DOI":"«DOI_»"}]'),
    ],
)
def test_a_doi_is_added_once(name, marked):
    after = re.sub("[«»]", "", marked).replace("DOI_", DOI)
    assert add(name, re.sub("(?s)«.*»", "", marked)).text == after
    assert add(name, after).already == [ADD]


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("a.bib", "@book{k, doi = {10.5555/other}}", "has another `doi`"),
        ("a.bib", "@book{k}", "no fields"),
        ("a.csv", "id,url\nk,https://a.test", "has no cell for `doi`"),
    ],
)
def test_where_it_cannot_be_added(name, text, why):
    [(_, reason)] = add(name, text).refused
    assert why in reason


@pytest.mark.parametrize(
    ("changed", "why"),
    [
        ({"edit": None}, "does not edit it"),
        ({"add_field": lambda *_: Splice(8, 8, f"dio = {{{DOI}}},")}, "would not read back"),
        ({"add_field": lambda *_: Splice(8, 9, f"doi = {{{DOI}}}, x")}, "would not read back"),
    ],
)
def test_a_format_that_is_read_only_or_wrong_changes_nothing(monkeypatch, changed, why):
    monkeypatch.setattr(patching, "format_of", lambda name, text: replace(BIBTEX, **changed))
    result = add("a.bib", text := "@book{k, url = {https://a.test}}")
    assert result.text == text
    assert why in result.refused[0][1]
