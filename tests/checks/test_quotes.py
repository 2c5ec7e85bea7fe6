"""What a source is cited for: its passages, its quotes, and pinning it."""

import sqlite3
import zlib
from datetime import timedelta
from pathlib import Path

import pytest
from support import LONG_AGO, TODAY, URL, changes, codes, event, html, page, pdf, source, status

from provenance.answers.by_name import quotation, reviews
from provenance.answers.carry_out import carry_out
from provenance.answers.selection import load_report, named
from provenance.config.loader import load_config
from provenance.errors import InputError
from provenance.report.outline import ReportOptions, outline_of
from provenance.store import snapshots

CLAIM = "Wren proved the main lemma without hints."
SAID = "In June our system Wren proved the main lemma, and it was given no hints."
NEGATED = "In June our system Wren nearly proved the main lemma, and it was given no hints."
WORDS = "proved the main lemma"
NEWS = "The reading group now meets on Thursdays in the library on the third floor."
PAPER = "http://arxiv.org/abs/2403.00001"


def cite(project, url=URL, *extra, **fields):
    project.add(event(source(url, **fields), claim=CLAIM))
    if url != PAPER:
        project.site.serve(url.partition("#")[0], page(SAID, *extra))
    return project.check(-7)


def pin_words(words=WORDS, url=URL):
    carry_out([quotation(url, words, load_config())], None, load_config())


def severities(result):
    return {finding.code.value: finding.severity for finding in result.findings}


def choose(report, kind):
    carry_out([each for each in report.choices if each.kind == kind], report, load_config())


def version(abstract, day="2024-03-04", **more):
    return {"title": "Notes on proof search", "day": day, "abstract": abstract, **more}


@pytest.mark.parametrize(
    ("now", "fate", "wording"), [([SAID, NEWS], "untouched", SAID), ([NEGATED], "reworded", NEGATED), ([], "gone", "")]
)
def test_a_change_says_what_became_of_the_passage_and_still_warns(project, site, now, fate, wording):
    cite(project)
    site.serve(URL, page(*now))
    report = project.check(thorough=False)
    statement = report.citations[0].statement
    assert (statement.claim, statement.fate, statement.then, statement.now) == (CLAIM, fate, SAID, wording)
    assert severities(report.citations[0]) == {"content_changed": "warning"}
    assert ("quote" in [each.kind for each in report.choices]) is (fate == "untouched")


def test_touched_entries_come_first(project, site):
    urls = [f"{URL}/{name}" for name in ("untouched", "touched")]
    project.add(event(*(source(url, id=url) for url in urls), claim=CLAIM))
    site.serve("lab.test", page(SAID))
    project.check(-7)
    site.serve(urls[0], page(SAID, NEWS))
    site.serve(urls[1], page(NEGATED))
    assert [entry.url for entry in outline_of(project.check(), ReportOptions()).open_entries] == urls[::-1]


def test_passages_are_found_once_and_never_for_a_plain_check_of_an_unchanged_page(project, monkeypatch):
    assert cite(project).citations[0].passages == (SAID,)
    monkeypatch.setattr(snapshots, "load", lambda *_: pytest.fail("a snapshot was read"))
    assert project.result(-1).passages == (SAID,)
    Path("state/snapshots/excerpts.json").unlink()
    result = project.result(thorough=False)
    assert (result.passages, result.gaps) == ((), ())


def test_a_pdf_and_a_link_in_a_document_have_passages(project, site):
    site.serve("lab.test/a.pdf", (200, {"Content-Type": "application/pdf"}, pdf("It was a fine day.", SAID)))
    Path("notes.md").write_text("It rained. [Wren](http://lab.test/a.pdf) proved the main lemma.\n")
    assert project.result(paths=["notes.md"]).passages == (SAID,)


def test_the_database_holds_no_text_and_a_choice_still_finds_its_passage(project, site):
    cite(project)
    site.serve(URL, page(SAID, NEWS))
    (choice,) = [each for each in project.check().choices if each.kind == "quote"]
    (stored,) = sqlite3.connect("state/history.sqlite").execute("select report from runs where report is not null")
    assert b"given no hints" not in zlib.decompress(stored[0])
    report = load_report(None, load_config())
    carry_out(named(report, [choice.id]), report, load_config())
    result = project.result(1)
    assert (result.quotes, severities(result)) == ((SAID,), {"content_changed": "info"})


@pytest.mark.parametrize(
    ("setting", "primary", "severity"), [("", True, "warning"), ("", False, "info"), ('living = ["*"]', True, "info")]
)
def test_a_touched_passage_warns_only_where_nobody_said_that_the_page_lives(project, site, setting, primary, severity):
    project.configure(top=setting)
    cite(project, "http://lab.test/", primary=primary)
    site.serve("lab.test/", page(NEGATED))
    assert severities(project.result()) == {"content_changed": severity}


def test_an_intact_quote_makes_a_change_information_and_holds_the_date_back(project, site):
    cite(project)
    pin_words("PROVED the main-lemma")
    site.serve(URL, page(SAID, NEWS))
    report = project.check()
    assert (severities(report.citations[0]), report.suggestions) == ({"content_changed": "info"}, ())
    site.serve(URL, page(SAID, "We withdraw the results on this page, since the proof has a gap."))
    assert severities(project.result(1))["content_changed"] == "warning"


@pytest.mark.parametrize(
    ("now", "actual"),
    [(NEGATED, NEGATED), (f"<s>{SAID}</s>", ""), (f'<b style="text-decoration:line-through">{SAID}</b>', "")],
)
def test_a_quote_goes_with_any_change_to_its_sentence(project, site, now, actual):
    cite(project)
    pin_words()
    site.serve(URL, page(now))
    finding = project.result().findings[0]
    assert (finding.code, finding.severity, finding.recorded, finding.actual) == (
        "quote_gone",
        "warning",
        WORDS,
        actual,
    )


def test_a_quote_is_watched_where_nothing_else_is_even_if_it_is_pinned_later(project, site):
    project.add(event(claim=CLAIM))
    for day, text in ((-7, SAID), (-3, NEGATED)):
        code, _, body = page(around=f"<aside><p>{text}</p></aside>")
        site.serve(URL, (code, {"ETag": f'"{day}"'}, body))
        assert not project.result(day).findings
    pin_words()
    assert codes(project.result()) == {"quote_gone"}


def test_confirming_acknowledges_one_loss_and_not_the_next(project, site):
    cite(project, URL, NEWS)
    pin_words()
    pin_words("meets on Thursdays")
    site.serve(URL, page(NEWS))
    choose(project.check(-1), "confirm")
    assert [each.acknowledged for each in project.result().warnings] == [True]
    site.serve(URL, page())
    lost = {each.recorded: each.acknowledged for each in project.result(2).warnings if each.code == "quote_gone"}
    assert lost == {WORDS: True, "meets on Thursdays": False}


def test_a_quote_that_was_never_there_says_so_and_a_wall_is_a_gap(project, site):
    assert "never seen" in cite(project, f"{URL}#:~:text=squared%20the%20circle").citations[0].findings[0].message
    project.cite("http://wall.test/a#:~:text=anything", status(403))
    result = project.result()
    assert (codes(result), "could not be looked for" in result.gaps[0]) == (set(), True)


@pytest.mark.parametrize(
    ("words", "cause"), [("squared the circle", "does not have"), (" … ", "empty"), ("a" * 1001, "limit")]
)
def test_the_command_refuses_what_cannot_be_a_quote(project, words, cause):
    cite(project)
    with pytest.raises(InputError, match=cause):
        pin_words(words)
    assert not Path("config/decisions.toml").exists()


def test_show_lists_quotes_and_passages_after_a_plain_check(project, site):
    site.serve(URL, page(SAID))
    project.add(event(claim=CLAIM))
    project.check(thorough=False)
    assert project.run("quote", URL, WORDS).returncode == 0
    shown = project.run("show", URL).stdout
    assert f"“{SAID}”" in shown and f"Quotes\n  “{WORDS}”" in shown


def test_a_new_version_shows_its_comment_and_diff_and_can_be_pinned(project, site):
    site.web.papers["2403.00001"] = versions = [version("An early draft."), version(SAID, "2024-05-01")]
    cite(project, PAPER)
    pin_words(url=PAPER)
    versions.append(version(f"{SAID} {NEWS}", str(TODAY - timedelta(3)), comment="Typos"))
    assert severities(project.result(-1)) == {"new_version": "info"}
    versions.append(version(NEGATED, str(TODAY), comment="Lemma weakened"))
    report = project.check(thorough=False)
    gone, new = report.citations[0].findings
    assert (gone.code, new.actual, new.diff[0][1].text) == ("quote_gone", "Lemma weakened", "nearly")
    (entry,) = outline_of(report, ReportOptions()).open_entries
    with pytest.raises(InputError, match="contradict"):
        carry_out(entry.answers, report, load_config())
    assert entry.answers[0].kind == "pin"
    choose(report, "pin")
    result = project.result(1)
    assert (result.url, result.findings, result.quotes) == (f"{PAPER}v2", (), (WORDS,))


def test_only_a_capture_with_the_cited_text_is_offered_and_only_when_thorough(project, site):
    cite(project)
    stamp = LONG_AGO.replace("-", "")
    site.web.captures[URL] = {f"{TODAY:%Y%m%d}000000": page(NEGATED), f"{stamp}120000": page(SAID)}
    site.serve(URL, page(NEGATED))
    assert "pin" not in [each.kind for each in project.check(thorough=False).choices]
    (pin,) = [each.value for each in project.check().choices if each.kind == "pin"]
    assert pin == f"http://web.archive.org/web/{stamp}120000/{URL}"


def test_the_html_report_links_a_passage_to_its_place(project):
    report = cite(project)
    assert f'href="{URL}#:~:text=In%20June%20our%20system%20Wren,' in Path(f"reports/{report.name}.html").read_text()


def test_reviewed_sets_one_value_and_adds_no_field(project):
    path = project.add({**event(), "editorial": {"last_reviewed": "2024-01-01"}})
    project.add(event(name="b"))
    before = path.read_text()
    edits = carry_out(reviews(["evt-2024-a", "evt-2024-b"], load_config()), None, load_config()).edits
    assert path.read_text() == before.replace("2024-01-01", str(TODAY))
    assert [bool(edit.refused) for edit in edits] == [False, True]
    with pytest.raises(InputError, match="did you mean"):
        reviews(["evt-2024-aa"], load_config())


def with_section(markup):
    return html(page()[2].replace("<p>Section 3", f"{markup}<p>Section 3"))


@pytest.mark.parametrize(
    ("fragment", "markup", "is_missing"),
    [
        ("proofs", '<h2 id="method">Method</h2>', True),
        ("proofs", '<h2><a name="method"></a>Method</h2>', True),
        ("proofs", '<h2 id="method">Method</h2><a name="proofs"></a>', False),
        ("r%C3%A9sum%C3%A9", '<h2 id="résumé">Method</h2>', False),
        ("Method", '<h2>Method</h2><a id="user-content-method"></a>', False),
        ("proofs", "<h2>Method</h2>", False),
        ("l2-norm", '<h2 id="method">Method</h2>', True),
        ("MIT-1-ov-file", '<h2 id="method">Method</h2>', False),
        ("proofs", '<aside><h2 id="more">More</h2></aside>', False),
        *((spared, '<h2 id="method">Method</h2>', False) for spared in ("/a", "!a", "a=b", "top", "L3-L9", "readme")),
    ],
)
def test_an_anchor_is_missing_only_where_that_can_be_known(project, site, fragment, markup, is_missing):
    site.serve(URL, with_section(markup))
    project.cite(f"{URL}#{fragment}")
    assert ("anchor_missing" in codes(project.result())) is is_missing


def test_a_heading_that_has_a_new_id_is_suggested(project, site):
    project.cite(f"{URL}#method")
    for day, name in ((-7, "method"), (0, "how")):
        site.serve(URL, with_section(f'<h2 id="{name}">Method</h2>'))
        report = project.check(day)
    assert changes(report, "url") == {"/sources/0/url": f"{URL}#how"}


def teaser(text):
    return f"<aside><p>{text}</p></aside>"


def after_a_change(project, then, now, words=WORDS):
    project.add(event(claim=CLAIM))
    project.site.serve(URL, then)
    project.check(-7, thorough=False)
    pin_words(words)
    project.site.serve(URL, now)
    return project.result(thorough=False)


@pytest.mark.parametrize(
    ("then", "now", "is_gone"),
    [
        (page(SAID, around=teaser(f"Read how we {WORDS}.")), page(SAID, around=teaser(NEWS)), False),
        (page(SAID), page(around=teaser(SAID)), False),
        (page(SAID, around=teaser(SAID)), page(NEGATED, around=teaser(SAID)), True),
        (page(SAID, NEWS, SAID), page(SAID, NEWS, NEGATED), True),
        (page(SAID, NEWS, SAID), page(SAID, NEWS), False),
    ],
)
def test_an_echo_of_a_quote_neither_raises_an_alarm_nor_hides_one(project, then, now, is_gone):
    assert ("quote_gone" in codes(after_a_change(project, then, now))) is is_gone


def test_a_date_in_a_quoted_sentence_counts_if_it_counts_in_the_text(project):
    then, now = (page(f"{NEWS} Entries close on {day} March 2026.") for day in (3, 9))
    assert "quote_gone" in codes(after_a_change(project, then, now, "Entries close"))


def test_a_quote_outlasts_a_clock_within_it(project):
    then, now = page(f"Posted 2 days ago: {SAID}"), page(f"Posted 9 days ago: {SAID}", NEWS)
    result = after_a_change(project, then, now, f"Posted 2 days ago: {SAID}")
    assert (severities(result), result.statement.fate) == ({"content_changed": "info"}, "untouched")


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ([f"The details are in Appendix B. {SAID}"], ["The details are in Appendix B.", SAID, NEWS]),
        ([SAID, "miniF2F was not used."], [f"{SAID} miniF2F was not used.", NEWS]),
        ([f"It was long.<sup>[1]</sup> {SAID}<sup>[2]</sup>"], [f"It was short.<sup>[2]</sup> {SAID}<sup>[3]</sup>"]),
        ([SAID, "Later on we improved the main lemma a little further."], [SAID]),
    ],
)
def test_a_quote_outlasts_changes_to_other_sentences(project, then, now):
    assert severities(after_a_change(project, page(*then), page(*now))) == {"content_changed": "info"}


def test_a_quoted_date_is_watched_although_it_looks_like_a_clock(project):
    then, now = (page(f"Deadline: {day} March 2026") for day in (3, 9))
    assert codes(after_a_change(project, then, now, "Deadline: 3 March 2026")) == {"quote_gone"}


def test_a_quote_in_the_last_copy_does_not_excuse_a_page_that_looks_missing(project):
    then, now = page(SAID, length=1), page("This page has been removed by its author.", length=0)
    result = after_a_change(project, then, now)
    assert (result.reason, severities(result)) == ("looks_missing", {"content_changed": "warning"})


@pytest.mark.parametrize("full_text", [status(404), (200, {"Content-Type": "application/pdf"}, pdf(SAID))])
def test_no_full_text_makes_up_for_a_rewritten_abstract(project, site, full_text):
    site.web.papers["2403.00001"] = [version(SAID), version(NEGATED, str(TODAY))]
    site.serve("arxiv.org/pdf/2403.00001v2", full_text)
    project.add(event(source(f"{PAPER}#:~:text=main%20lemma")))
    assert "quote_gone" in codes(project.result())
