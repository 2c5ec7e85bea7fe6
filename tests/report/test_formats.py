import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser
from support import NOW, TODAY, URL, event, git, page, source

from provenance.model.codes import Code, Reason, Verdict
from provenance.model.report import EventSummary, Finding, Report, Result, Words
from provenance.report.formats.ci import render_github
from provenance.report.formats.html import render_html, render_mail
from provenance.report.formats.json import parse_report, render_json
from provenance.report.formats.markdown import render_markdown
from provenance.report.formats.terminal import render_terminal
from provenance.report.outline import ReportOptions, outline_of

PIECES = [
    "<img src=x>",
    "<script>",
    "</del>",
    "[a](javascript:x)",
    "![a](http://b.test)",
    "@name",
    "#12",
    "GH-3",
    "`",
    "**a**",
]
PIECES += [
    "\n# a",
    "\n::error::x",
    " ::error::x",
    "##[error]",
    "\x1b[2J",
    "\u202e",
    '"',
    "\\",
    ")",
    " ",
    "http://b.test/",
]
HOSTILE = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)


def report_with(text, url=URL):
    finding = Finding(Code.TITLE_MISMATCH, "warning", text, text, text, diff=((Words("removed", text),),))
    result = Result(
        "e", "source", text, True, url, text, 1, Verdict.DEAD, Reason.NOT_FOUND, (finding,), text, detail=text
    )
    events = (EventSummary("e", text, text, text, {"en": text}),)
    return Report(checked_at=NOW, outcome="failed", citations=(result,), events=events, notes=(text,))


@given(HOSTILE, st.sampled_from([URL, "javascript:"]))
def test_text_stays_text_everywhere(text, start):
    outline = outline_of(report_with(text, start + text), ReportOptions())
    markdown = MarkdownIt().render(render_markdown(outline))
    for markup, scripts in (("".join(render_html(outline)), 1), (render_mail(outline), 0), (markdown, 0)):
        tree = LexborHTMLParser(markup)
        assert (len(tree.css("script")), tree.css("img")) == (scripts, [])
        assert all(link.attrs["href"].startswith((URL, "#")) for link in tree.css("a"))
    tree = LexborHTMLParser(markdown)
    tree.strip_tags(["code"])
    assert len(tree.css("h1")) == 1
    assert not re.search(r"@name|#12|GH-3", tree.text())
    shown = "\n".join(line.plain for width in (None, 20) for line in render_terminal(outline, width))
    assert not re.search(r"(?m)\x1b|\u202e|^\s*::|##\[", shown)
    assert len("\n".join(render_github(outline)).splitlines()) == 2


def test_a_narrow_terminal_never_breaks_an_address():
    url = f"{URL}/{'long-' * 20}"
    lines = "\n".join(
        line.plain for line in render_terminal(outline_of(report_with("a b " * 30, url), ReportOptions()), 40)
    )
    assert url in lines
    assert max(len(line) for line in lines.splitlines() if url not in line) <= 40


def test_a_large_report_fits_an_issue_most_serious_first():
    [dead] = report_with("a").citations
    minor = [replace(dead, url=f"{URL}{n}", primary=False) for n in range(3000)]
    report = replace(report_with("a"), citations=(*minor, dead))
    text = render_markdown(outline_of(report, ReportOptions()))
    assert len(text) < 65_536
    assert text.index("Dead primary source") < text.index("Dead source") < text.index("more entries")
    assert replace(parse_report(b"".join(render_json(report)), ""), choices=()) == report


def test_language_and_links_come_from_the_project(project):
    project.configure(top='language = "zh-CN"')
    config = Path("config/provenance.toml")
    config.write_text(re.sub(r"repository_url = .*", "", config.read_text()))
    project.cite()
    git("init", "-q")
    git("commit", "-q", "--allow-empty", "-m", "Start")
    git("remote", "add", "origin", "https://user:secret@github.com/lab/chronicle.git")
    line = project.result().line
    html = Path(f"reports/drift-{TODAY}.html").read_text()
    assert "事件 a" in html
    assert f'"https://github.com/lab/chronicle/blob/{git("rev-parse", "HEAD")}/events/evt-2024-a.yaml#L{line}"' in html


@pytest.mark.parametrize(
    ("variables", "coloured"),
    [({}, False), ({"FORCE_COLOR": "1"}, True), ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, False)],
)
def test_colour(project, site, monkeypatch, variables, coloured):
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in {"TERM": "xterm", **variables}.items():
        monkeypatch.setenv(name, value)
    site.serve(URL, page())
    project.add(event(source()))
    assert ("\x1b[" in project.run("check").stdout) is coloured


def test_control_characters_reach_neither_html_nor_mail(project):
    odd = "a\x00b\x1b[31m\u202ec"
    record = event(source("http://lab.test/lost", title=odd, id=odd), claim=odd)
    project.add({**record, "title": {"en": odd}})
    outline = outline_of(project.check(), ReportOptions())
    for text in ("".join(render_html(outline)), render_mail(outline)):
        assert "a\ufffdb\ufffd[31m\ufffdc" in text
        assert not set("\x00\x1b\u202e") & set(text)
