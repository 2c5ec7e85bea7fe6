"""Someone who checks only documents and bibliographies is told of links and entries."""

import re
from pathlib import Path

from support import CLAIM, LONG_AGO, TITLE, TODAY, URL, page, redirect, register, status
from tracker import LOST, NEW, OLD, REPOSITORY, serve_tracker
from typer.testing import CliRunner

from provenance.cli import app
from provenance.demo.tour import offline_config

WALLED = "http://wall.test/a"
README = f"The kernel [accepted all 6,336 proofs]({URL}).\n\n- {LOST}\n- {OLD}\n- {WALLED}\n"
BIBLIOGRAPHY = f"""
@article{{misnamed, title = {{Sorting networks revisited}}, doi = {{10.5555/a}}, year = 2024}}
@article{{unlinked, title = {{Snipe finds counterexamples overnight}}, author = {{Example, Ada}}, year = 2024}}
@online{{lost, title = {{{TITLE}}}, url = {{{LOST}}}}}
@online{{moved, title = {{{TITLE}}}, url = {{{OLD}}}, urldate = {{{LONG_AGO}}}}}
"""


def printed(*arguments):
    done = CliRunner().invoke(app, arguments)
    assert done.exception is None or isinstance(done.exception, SystemExit)
    return done.output


def test_nothing_speaks_of_events_editors_or_primary_sources(project, site, monkeypatch):
    tracker = serve_tracker(site, monkeypatch)
    Path("config/provenance.toml").write_text(offline_config(site.server_port, ["README.md", "refs.bib"]))
    Path("README.md").write_text(README)
    Path("refs.bib").write_text(BIBLIOGRAPHY)
    Path("saved.html").write_text(page(topic="logic")[2])
    register(site)
    for url, answer in {URL: page(CLAIM), OLD: redirect(NEW), NEW: page(), WALLED: status(403)}.items():
        site.serve(url, answer)
    project.check(-7)
    said = [printed("confirm", WALLED, "--reason", "Read it", "--saved", "saved.html")]
    site.serve(URL, page(CLAIM.replace("6,336", "5,000")))
    site.serve(WALLED, page(CLAIM, topic="logic"))
    project.check()

    said += [printed("check", "--format", form) for form in ("text", "github", "junit")]
    said += [printed("show", name) for name in ("misnamed", "README.md", LOST, WALLED)]
    said += [printed("report", "--send", "--issue", REPOSITORY), tracker.ours["body"]]
    said += [printed("export", "--format", "html", "--output", "site")]
    said += [path.read_text() for path in Path("site").iterdir()]
    reports = [Path(f"reports/drift-{TODAY}.{suffix}").read_text() for suffix in ("md", "html")]
    for text in (*reports, tracker.ours["body"]):
        assert all(label in text for label in ("Dead link", "Moved", "Title differs", "Text changed"))
    unfit = r"(?i).{0,40}\b(?:events?|editors?|primary|level or status|accessed never)\b.{0,40}"
    assert re.findall(unfit, "\n".join([*said, *reports])) == []
