import re
from dataclasses import replace
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser
from support import CLAIM, LONG_AGO, NOW, TITLE, TODAY, URL, edition, event, page, redirect, source, status

from provenance.judge.choices import choices_of
from provenance.judge.news import with_news
from provenance.model.codes import Code, Reason, Verdict
from provenance.model.report import EventSummary, Finding, Report, Result, Statement, Words
from provenance.report import diffs
from provenance.report.formats.html import render_html, render_mail
from provenance.report.formats.markdown import render_markdown
from provenance.report.formats.terminal import render_plain
from provenance.report.outline import ReportOptions, outline_of

LOST, GONE = "http://lab.test/lost", "http://lab.test/gone"
BIRDS = ["wren", "tern", "kite", "heron", "egret", "crane", "swift", "finch", "robin", "raven"]


def written(suffix):
    return Path(f"reports/drift-{TODAY}.{suffix}").read_text()


def abridging(report):
    """The report in each format that may cut a change short."""
    outline = outline_of(report, ReportOptions())
    markdown = (render_markdown(outline, reader=reader) for reader in ("file", "issue", "chat"))
    return [render_plain(outline), render_mail(outline), *markdown]


def changed(project, site, before, after):
    project.cite(URL, page(*before, length=40))
    project.check(-7)
    site.serve(URL, page(*after, length=40))
    return project.check()


def sightings():
    return [f"The {bird} was seen by the whole team on the way to the station." for bird in BIRDS]


def test_every_change_is_in_the_html_and_the_other_formats_count_those_they_leave_out(project, site):
    report = changed(project, site, [], sightings())
    assert [each.text() for each in LexborHTMLParser(written("html")).css(".entry ins")] == sightings()
    for text in abridging(report):
        assert (sum(f"The {bird} was" in text for bird in BIRDS), "7 more passages" in text) == (3, True)


def test_the_html_counts_the_changes_beyond_its_limit(project, site, monkeypatch):
    monkeypatch.setattr(diffs, "MOST_KEPT", 2)
    changed(project, site, [], sightings())
    entry = LexborHTMLParser(written("html")).css_first(".entry")
    assert (len(entry.css("ins")), "5 more passages" in entry.text()) == (5, True)


def test_a_long_passage_is_whole_in_the_html_and_elsewhere_its_cut_is_counted(project, site):
    words = [f"{one}{other}" for one in BIRDS for other in (*BIRDS, "s", "let")]
    words[60] = "rejected"
    sentence = f"The {' '.join(words)} too."
    report = changed(project, site, [], [sentence])
    assert sentence in written("html")
    for text in abridging(report):
        [left_out] = re.findall(r"… (\d+) words …", text)
        assert len(set(re.findall(r"[a-z]+", text)) & set(words)) + int(left_out) == len(words)


def test_an_edit_late_in_a_long_sentence_is_shown_everywhere(project, site):
    start = f"The {' '.join(BIRDS * 6)} paper was"
    for text in abridging(changed(project, site, [f"{start} accepted today."], [f"{start} rejected today."])):
        assert "rejected" in text


def test_each_number_in_the_headline_is_that_of_its_section(project, site):
    site.serve(URL, edition(1))
    site.serve(GONE, page(topic="logic"))
    project.add(event(source(), source(LOST, id="lost"), source(GONE, id="gone", primary=False)))
    project.add(event(source(), source(LOST, id="lost"), name="b"))
    project.check(-20)
    site.serve(URL, edition(2))
    site.serve(GONE, status(410))
    project.add({**event(name="c", state="disputed"), "editorial": {"last_reviewed": "2024-01-01"}})
    project.check()
    tree = LexborHTMLParser(written("html"))
    numbers = {link.attrs["href"][1:]: int(link.text().split()[0]) for link in tree.css("h1 a")}
    assert numbers == {"failing": 1, "new": 3, "open": 1}
    assert {tag: len(tree.css(f"[data-tags~={tag}]")) for tag in numbers} == numbers
    assert [len(tree.css(f"#{tag} .entry")) for tag in ("new", "open")] == [3, 1]
    assert re.findall(r"(?m)^## .*", written("md")) == ["## New (3)", "## Still open (1)"]
    assert [len(tree.css(f"#{tag} .entry[open]")) for tag in ("new", "open")] == [3, 0]


def test_no_two_boxes_read_alike_and_each_names_its_source(project, site):
    urls = "http://one.test/a", "http://two.test/b"
    for name in "ab":
        project.add(event(*(source(url, id=url) for url in urls), name=name))
    for day in (-7, 0):
        for url in urls:
            site.serve(url, page(f"The page {url} is now in its edition {day + 9}, as its readers will see."))
        report = project.check(day)
    in_issue = re.findall(
        r"- \[ \] <!-- \S+ --> (.*)", render_markdown(outline_of(report, ReportOptions()), reader="issue")
    )
    assert len(in_issue) == len(set(in_issue)) == len(report.answers)
    assert all(re.search("(one|two).{1,2}test", text) for text in in_issue)
    boxes = LexborHTMLParser(written("html")).css(".entry .tick input")
    assert sorted(box.attrs["value"] for box in boxes) == sorted(each.id for each in report.answers)


def test_a_dossier_links_to_what_is_open_and_repeats_no_box(project, site):
    site.serve(URL, page())
    project.add({**event(source(), source(LOST, id="b"), state="disputed"), "editorial": {"last_reviewed": LONG_AGO}})
    project.add(event(name="b"))
    project.check()
    tree = LexborHTMLParser(written("html"))
    links = [[link.attrs["href"] for link in each.css('a[href^="#"]')] for each in tree.css(".dossier")]
    assert links == [[f"#{entry.id}" for entry in tree.css(".entry")], []]
    assert (len(links[0]), tree.css(".dossier input")) == (2, [])


def test_the_routine_box_lists_its_dates(project):
    project.cite(URL, page())
    issue = render_markdown(outline_of(project.check(), ReportOptions()), reader="issue")
    assert issue.count("- [ ] ") == issue.count("- [ ] <!-- provenance:routine -->") == 1
    for text in (issue, written("md"), LexborHTMLParser(written("html")).css_first(".routine").text()):
        assert re.search(rf"{URL}.*{LONG_AGO}.*{TODAY}", text.replace("\\", ""))


def test_a_confirmed_wall_is_counted_and_not_listed(project):
    project.cite(URL, status(403))
    project.run("confirm", URL, "--reason", "Looked")
    outline = outline_of(project.check(), ReportOptions())
    assert outline.entries == []
    assert any(re.search("1 page.*confirmed", note) for note in outline.notes)


@pytest.mark.parametrize("name", ["refs.bib", "notes.md"])
def test_a_bibliography_or_a_document_is_not_spoken_of_as_a_chronicle(project, site, name):
    urls = [URL, LOST, "http://wall.test/a", "http://moved.test/a", "http://same.test/a"]
    site.serve("wall.test", status(403))
    site.serve("moved.test/a", redirect("/new"))
    site.serve("moved.test/new", page(topic="logic"))
    site.serve("same.test/a", page(topic="geometry"))
    line = "@online{{k{0}, url = {{{1}}}, urldate = {{{2}}}, title = {{{3}}}}}" if "bib" in name else "- {1}"
    Path(name).write_text("\n".join(line.format(n, url, LONG_AGO, TITLE) for n, url in enumerate(urls)))
    for day, answer in ((-7, page()), (0, page(CLAIM))):
        site.serve(URL, answer)
        report = project.check(day, paths=name)
    tree = LexborHTMLParser(written("html"))
    tree.strip_tags(["script", "style"])
    for text in (tree.text(), *abridging(report)):
        assert LOST in text
        assert re.findall(r"(?i).{0,40}\b(?:events?|editors?|primary|accessed.?_at)\b.{0,40}", text) == []


def test_five_thousand_open_entries_fit_in_five_megabytes():
    passage = (Words("same", CLAIM), Words("removed", CLAIM), Words("added", CLAIM))
    finding = Finding(Code.CONTENT_CHANGED, "warning", "Its text has changed.", diff=(passage,) * 3)
    first = Result("e", "source", "s", True, URL, "f", 1, Verdict.ALIVE, Reason.READ, (finding,), TITLE)
    results = tuple(replace(first, event=f"e{n}", url=f"http://lab{n}.test/notes/paper") for n in range(5000))
    events = tuple(EventSummary(each.event, "f", "E2", "", {"en": TITLE}, {"en": CLAIM}) for each in results)
    healthy = tuple(replace(each, url=f"{each.url}/{n}", findings=()) for each in results for n in range(2))
    report = with_news(Report(checked_at=NOW, outcome="passed", citations=results + healthy, events=events), None)
    markup = "".join(render_html(outline_of(replace(report, choices=choices_of(report)), ReportOptions())))
    assert len(markup.encode()) < 5_000_000
    assert re.search("5,000 more links.*JSON", markup)
    tree = LexborHTMLParser(markup)
    assert len(tree.css("[data-tags~=new]")) == 5000
    assert re.search(rf"{5000 - len(tree.css('.entry')):,} more entries.*JSON", markup)
    assert re.search(rf"{5000 - len(tree.css('.dossier')):,} more dossiers.*JSON", markup)


@pytest.mark.parametrize("is_touched", [True, False])
def test_a_folded_line_of_the_issue_says_whether_the_cited_passage_is_touched(is_touched):
    finding = Finding(Code.CONTENT_CHANGED, "warning", "Its text has changed.")
    result = Result("e", "source", "s", True, URL, "f", 1, Verdict.ALIVE, Reason.READ, (finding,))
    result = replace(result, statement=Statement(CLAIM, "gone" if is_touched else "untouched"))
    outline = outline_of(Report(checked_at=NOW, outcome="passed", citations=(result,)), ReportOptions())
    [line] = re.findall("<summary>.*", render_markdown(outline, reader="issue"))
    assert ("cited passage" in line) == is_touched
