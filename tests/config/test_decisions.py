import re
from datetime import timedelta
from pathlib import Path

import pytest
from support import TODAY, URL, changes, codes, event, source, status

from provenance.config.decisions import load_decisions, record_decisions
from provenance.model.codes import Code
from provenance.model.records import Decision

REPORT = Path(f"reports/drift-{TODAY}.json")


def test_a_waived_source_is_dead_and_passes(project):
    project.cite()
    assert "did you mean" in project.run("waive", f"{URL}s", "--reason", "x").stderr
    project.run("waive", URL, "--reason", "Asked the author")
    report = project.check()
    assert (report.citations[0].verdict, report.exit_code, project.check(31).exit_code) == ("dead", 0, 1)


def test_confirming_clears_the_warning_and_suggests_the_day(project):
    project.cite(URL, status(403))
    project.check(-70)
    assert codes(project.result()) == {"long_unconfirmed"}
    project.run("confirm", URL, "--reason", "Opens in a browser")
    report = project.check(3)
    assert (codes(report.citations[0]), changes(report, "accessed_at")) == (
        set(),
        {"/sources/0/accessed_at": str(TODAY)},
    )


@pytest.mark.parametrize("command", ["apply", "confirm"])
def test_a_retraction_that_was_dealt_with_stops_asking(project, site, command):
    site.web.papers["2403.00001"] = [{"title": "T", "day": "2024-03-04", "withdrawn": True}]
    project.cite(url := "http://arxiv.org/abs/2403.00001", title="T")
    [suggestion] = project.check().suggestions
    assert f"**{Code.WITHDRAWN.label}**" in REPORT.with_suffix(".md").read_text()
    project.run(command, *([suggestion.id] if command == "apply" else [url, "--reason", "Known"]))
    [finding] = project.result().findings
    assert (finding.code, finding.severity, finding.acknowledged) == ("withdrawn", "warning", True)
    assert not re.search(rf"(\*\*|<b>){Code.WITHDRAWN.label}", REPORT.with_suffix(".md").read_text())


def test_decisions_keep_comments_and_replace_their_like(tmp_path):
    path = tmp_path / "d.toml"
    path.write_bytes(b"# ours\r\n")
    for verb, reason in (("waive", "first"), ("dismiss", 'a "b"'), ("waive", "second")):
        record_decisions(path, {(verb, "x", ""): Decision(reason, TODAY, TODAY + timedelta(1))})
    decisions = load_decisions(path, TODAY)
    assert (decisions.waived["x"].reason, decisions.dismissed["x"].reason) == ("second", 'a "b"')
    assert path.read_bytes().startswith(b"# ours\r\n")
    assert path.read_bytes().count(b"[[waive]]") == 1


def test_a_bad_decision_is_named(project):
    project.add(event(source()))
    Path("config/decisions.toml").write_text('\n[[waive]]\nurl = "x"\nreason = "y"\ndecided = 2026-01-01\n')
    done = project.run("check")
    assert (done.returncode, "decisions.toml:2: waive: `expires` is missing" in done.stderr) == (2, True)
