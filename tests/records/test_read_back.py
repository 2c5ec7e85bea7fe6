"""A format's edit may be wrong in a way that still parses. The read-back is what keeps that out of a record."""

import json
from dataclasses import replace

import pytest
from support import TITLE, URL, event

from provenance.model.codes import Rule
from provenance.model.report import Step, Suggestion
from provenance.records import formats, patching
from provenance.records.interface import ReadOptions, Splice

TEXT = json.dumps(event())
PATCH = (
    Step("test", "/sources/0/url", URL),
    Step("test", "/sources/0/title", TITLE),
    Step("replace", "/sources/0/title", "Knots"),
)


def swap(old, new):
    return Splice(TEXT.index(old), TEXT.index(old) + len(old), new)


@pytest.fixture
def retitle(monkeypatch):
    """Applies a new title through a format that makes the given splices of it."""

    def run(*splices):
        faulty = replace(formats.format_of("a.json", TEXT), edit=lambda *_: splices)
        monkeypatch.setattr(patching, "format_of", lambda *_: faulty)
        suggestion = Suggestion("x", "evt-2024-a", Rule.TITLE, "editor", "", PATCH)
        return patching.patched(TEXT, "a.json", [suggestion], {}, ReadOptions())

    return run


def test_an_edit_that_reads_back_as_meant_is_taken(retitle):
    assert retitle(swap(TITLE, "Knots")).text == TEXT.replace(TITLE, "Knots")


@pytest.mark.parametrize(
    "splices",
    [
        pytest.param([swap(TITLE, "Knot")], id="another value"),
        pytest.param([swap("A result.", "Knots")], id="another place"),
        pytest.param([swap(TITLE, "Knots"), swap("A result.", "No result.")], id="a second place too"),
        pytest.param([swap(TITLE, 'Knots", "note": "new')], id="a new field"),
        pytest.param([swap(TITLE, 'Knots"')], id="broken syntax"),
    ],
)
def test_an_edit_that_reads_back_as_anything_else_is_refused(retitle, splices):
    result = retitle(*splices)
    assert (result.text, result.applied) == (TEXT, [])
    assert "would not read back" in result.refused[0][1]
