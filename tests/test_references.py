"""Where DOIs are read and added, failing on findings, and how references look in a report."""

from dataclasses import replace
from pathlib import Path

import pytest
from support import NOW, TITLE, URL, as_json, codes, notices, register

from provenance import InputError
from provenance.checks.suggestions import identifier_suggestion
from provenance.judge.conclusion import with_failures
from provenance.model.codes import Code
from provenance.model.report import EventSummary, Finding, Report, Step
from provenance.records.events import read_events
from provenance.records.formats import parse
from provenance.records.interface import ReadOptions
from provenance.records.patching import patched
from provenance.report.formats.ci import render_github, render_junit
from provenance.report.formats.html import render_html, render_mail
from provenance.report.formats.markdown import render_markdown
from provenance.report.formats.terminal import render_plain
from provenance.report.outline import ReportOptions, outline_of

A = "https://doi.org/10.5555/a"


def read(name, text):
    return read_events(parse(text, name, ReadOptions()), name, ReadOptions())


@pytest.mark.parametrize(
    ("name", "text", "urls"),
    [
        ("a.csv", "Title,DOI\nA,10.5555/a\nB,n/a\nC,", [A]),
        ("a.csv", f"url,doi\n{A},10.5555/A\n{URL},10/abcd", [A, URL, "https://doi.org/10/abcd"]),
        ("a.yaml", "- {title: A, doi: 10.5555/a}", [A]),
        ("a.bib", f"@book{{k, ee = {{{A}}}, doi = {{10.5555/a}}, pdf = {{{URL}}}}}", [A, URL]),
        ("a.bib", f"@book{{k, url = {{{URL}}}, ee = {{{URL}}}, pdf = {{papers/k.pdf}}}}", [URL]),
    ],
)
def test_where_a_doi_is_read(name, text, urls):
    events, problems = read(name, text)
    assert ([each.url for event in events for each in event.citations], problems) == (urls, [])


def test_a_short_doi_is_checked_as_its_doi(project, site):
    register(site, **notices("retraction"))
    alias = {"type": "HS_ALIAS", "data": {"value": "10.5555/A"}}
    site.serve("doi.org/api/handles/10/abcd", as_json({"responseCode": 1, "values": [alias]}))
    project.cite("http://doi.org/10/abcd")
    assert "retracted" in codes(project.result())


def test_a_doi_fills_an_empty_cell_of_the_same_work():
    text = f"id,doi,url\nk,,{URL}\nj,10.5555/j,{URL}\n"
    offer, other = (identifier_suggestion(event, "10.5555/a,b", "") for event in read("a.csv", text)[0])
    assert other is None
    assert patched(text, "a.csv", [offer], {}, ReadOptions()).text == text.replace("k,,", 'k,"10.5555/a,b",')
    assert patched(text.replace(URL, A), "a.csv", [offer], {}, ReadOptions()).refused
    for patch in (offer.patch[-1:], (offer.patch[0], Step("add", "/doi", "10.5555/a}"))):
        assert patched(text, "a.csv", [replace(offer, patch=patch)], {}, ReadOptions()).refused


def test_a_named_warning_fails_a_check(project, site):
    register(site, **notices("retraction"))
    Path("refs.bib").write_text(f"@article{{k, title = {{{TITLE}}}, url = {{http://doi.org/10.5555/a}}}}")
    assert project.check(paths="refs.bib", fail_on=["withdrawn"]).outcome == "passed"
    project.configure('fail_on = "retracted"')
    report = project.check(paths="refs.bib")
    assert report.exit_code == 1
    assert 'failures="1"' in render_junit(report)
    assert next(render_github(outline_of(report, ReportOptions()))).startswith("::error")
    with pytest.raises(InputError, match="did you mean `retracted`"):
        project.check(fail_on=["retraced"])


DIFFERS = Finding(Code.AUTHORS_MISMATCH, "warning", "They differ.", "Ours", "Theirs", id="1", new=True)
ABSENT = Finding(Code.NOT_INDEXED, "info", "Nothing like it.", id="2", new=True)


def laid_out(*entries, fail_on=()):
    events = (EventSummary(f"key-{name}", "a.bib", findings=own, kind="entry", reference=name) for name, own in entries)
    report = Report(checked_at=NOW, outcome="passed", events=tuple(events))
    return outline_of(with_failures(report, fail_on), ReportOptions())


def test_venues_stand_beside_authors_that_differ(project, site):
    register(site, author=[{"family": "Lovelace", "given": "Ada"}], **{"container-title": ["Their Journal"]})
    entry = (
        f"title = {{{TITLE}}}, author = {{Turing, Alan}}, journal = {{Our Journal}}, url = {{http://doi.org/10.5555/a}}"
    )
    Path("a.bib").write_text(f"@article{{a, {entry}}}")
    printed = project.run("check", "a.bib").stdout
    assert "Recorded venue: Our Journal" in printed
    assert "Actual venue: Their Journal" in printed


def test_every_format_adds_up_and_shows_both_lists():
    outline = laid_out(("confirmed", ()), ("differing", (DIFFERS,)), ("not_indexed", (ABSENT,)), ("not_looked_up", ()))
    texts = [render_plain(outline), render_markdown(outline), render_mail(outline), render_junit(outline.report)]
    for text in (*texts, "".join(render_html(outline)), "".join(render_github(outline))):
        assert "4 references: 1 confirmed, 1 differing, 1 not indexed, 1 not looked up." in text
        assert "Ours" in text
        assert "Theirs" in text
    assert [entry.event.reference for entry in outline.open_entries] == ["differing"]


@pytest.mark.parametrize(
    ("entry", "headline"),
    [
        (("confirmed", ()), "Passed. All clear"),
        (("not_looked_up", ()), "Passed, but 1 entry was not looked up."),
        (("not_indexed", (ABSENT,)), "Passed: nothing needs you, though 1 entry is not in the indexes."),
        (("differing", (DIFFERS,)), "Failed: 1 thing has a warning"),
        (("differing", (replace(DIFFERS, acknowledged=True),)), "Passed"),
    ],
)
def test_the_headline_of_entries_with_no_address(entry, headline):
    assert laid_out(entry, fail_on=(Code.AUTHORS_MISMATCH, Code.NOT_INDEXED)).headline.startswith(headline)
