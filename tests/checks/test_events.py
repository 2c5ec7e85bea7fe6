import json
import re
from pathlib import Path

import pytest
from support import TITLE, TODAY, URL, changes, commit, event, page, pdf, source, status

from provenance.checks.events.artifacts import own_links

SAID = "Together the systems solved 65.7 per cent of the theorems in the benchmark."
REPOSITORY = "https://github.com/lab/code"


def found(report):
    return [finding.code for finding in report.events[0].findings]


def paper(site, abstract):
    site.web.papers["2403.00001"] = [{"title": TITLE, "day": "2024-03-04", "abstract": abstract}]
    return source("http://arxiv.org/abs/2403.00001")


def test_a_figure_is_quoted_and_the_passage_stays_out_of_the_database(project, site):
    site.serve(URL, page(SAID))
    project.add(event(claim="It solved 65.7% of them."))
    report = project.check()
    assert (found(report), report.events[0].figures[0].passage) == ([], SAID)
    assert SAID in " ".join(project.run("show", "evt-2024-a").stdout.split())
    for file in Path("reports").glob("*.json"):
        file.unlink()
    shown = project.run("show", "evt-2024-a").stdout
    assert re.search(rf"65\.7% [a-z ]+\. {URL}", shown)


def test_a_figure_in_no_source_is_doubted_until_that_is_dismissed(project, site):
    site.serve(URL, page(SAID))
    project.add(event(claim="It solved 75.7% of them."))
    report = project.check()
    assert (found(report), report.exit_code) == (["figure_unsupported"], 0)
    assert project.run("dismiss", report.events[0].findings[0].id, "--reason", "It is in a chart").returncode == 0
    assert found(project.check()) == []


def test_a_figure_may_be_behind_a_wall(project, site):
    site.serve(URL, page(SAID))
    site.serve("wall.test", status(403))
    project.add(event(source(), source("http://wall.test/a", id="b"), claim="It solved 75.7% of them."))
    assert found(project.check()) == []


def test_an_abstract_alone_is_not_the_paper(project, site):
    project.add(event(paper(site, "We solve 9 problems."), claim="It solved 90 problems."))
    assert found(project.check()) == []


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (r"Our code is available at \url{https://github.com/lab/code}.", [REPOSITORY]),
        ("Code: github.com/lab/code", [REPOSITORY]),
        ("We build on a library that is available at https://github.com/lab/code.", []),
    ],
)
def test_only_the_authors_release_counts(text, links):
    assert list(own_links(text)) == links


@pytest.mark.parametrize(("files", "offered"), [(["README.md", "a.py"], True), (["README.md", "logo.png"], False)])
def test_a_release_is_added_if_it_holds_something(project, site, files, offered):
    site.web.repositories["lab/code"] = {"files": files}
    record = event(paper(site, f"Code is available at {REPOSITORY}."))
    record["verification"]["formal_assurance"] = "none"
    project.add(record)
    edits = changes(project.check(), "artifact")
    assert edits.get("/verification/formal_assurance") == ("artifact_available" if offered else None)


def test_review_rewords_the_note_and_the_digest_then_drops_the_suggestion(project, site):
    site.web.repositories["lab/code"] = {}
    project.add(event(paper(site, f"Code is available at {REPOSITORY}.")))
    project.check()
    assert "Add the artifact" in project.run("report").stdout
    done = project.run("review", input="r\nThe code is out.\n\na\nn\n")
    assert "1 accepted" in done.stdout, done.stderr
    written = next(Path("events").iterdir()).read_text()
    assert ("The code is out." in written, f"url: {REPOSITORY}" in written.replace("'", "")) == (True, True)
    assert "Add the artifact" not in project.run("report").stdout


def test_a_level_and_a_status_that_need_a_look(project, site):
    site.serve(URL, status(403))
    project.add({**event(level="E3", state="disputed"), "editorial": {"last_reviewed": "2024-01-01"}})
    assert found(project.check()) == ["level_unsupported", "unverified", "review_due"]
    assert len(json.loads(Path(f"reports/drift-{TODAY}.json").read_text())["events"][0]["findings"]) == 3


@pytest.mark.parametrize("indent", [None, 2])
def test_the_first_artifact_goes_into_a_json_record(project, site, indent):
    site.web.repositories["lab/code"] = {}
    file = Path("events/a.json")
    record = event(paper(site, f"Code is available at {REPOSITORY}."))
    file.write_text(json.dumps(record, indent=indent))
    (offer,) = (each for each in project.check().suggestions if each.rule == "artifact")
    assert project.run("apply", offer.id).returncode == 0
    assert json.loads(file.read_text())["artifacts"][0]["url"] == REPOSITORY


def test_a_full_text_is_fetched_once_and_kept_soundly(project, site):
    body = pdf("On the test split the pass rate is 88.9% in all.")
    site.serve("arxiv.org/pdf/2403.00001v1", (200, {"Content-Type": "application/pdf"}, body))
    project.add(event(paper(site, "We do well."), claim="It solved 88.9% of 700 problems."))
    for _ in range(2):
        report = project.check()
        assert report.events[0].findings[0].message.startswith("The claim cites 700,")
        assert [project.run(command).returncode for command in ("prune", "verify")] == [0, 0]
    assert sum("/pdf/" in request.path for request in site.asked("arxiv.org")) == 1


def test_the_gate_warns_of_a_figure_in_no_source(project, site):
    site.serve(URL, page(SAID))
    project.add(event(name="old"))
    commit()
    project.add(event(claim="It solved 75.7% of them."))
    done = project.run("check", "--changed-since", "HEAD", "--format", "github")
    assert (done.returncode, done.stdout.startswith("::warning"), "75.7" in done.stdout) == (0, True, True)


def test_a_figure_that_could_not_be_looked_for_is_not_all_clear(project, site):
    site.web.papers["2401.00001"] = [{"title": TITLE, "day": "2024-01-02"}]
    project.add(event(source("http://arxiv.org/abs/2401.00001"), claim="It proves 65.7% of them."))
    assert "1 event was not fully checked" in project.run("check").stdout


def test_a_due_review_owns_up_to_the_time_when_nobody_watched(project, site):
    site.serve(URL, page())
    project.add({**event(state="disputed"), "editorial": {"last_reviewed": "2024-01-01"}})
    (due,) = (each for each in project.check().events[0].findings if each.code == "review_due")
    assert f"Not all of them were watched before {TODAY}." in due.message
