import shutil
from pathlib import Path

import pytest
import yaml
from support import LONG_AGO, TODAY, URL, commit, event, git, page, source, status
from tracker import LOST, NEW, REPOSITORY, busy_week, send, serve_tracker


@pytest.fixture
def tracker(site, monkeypatch):
    return serve_tracker(site, monkeypatch)


@pytest.fixture
def ids(project, tracker):
    found = busy_week(project)
    commit()
    return found


def apply(project, *flags):
    return project.run("apply", "--issue", REPOSITORY, *flags)


def changed():
    names = git("ls-files", "--modified", "--others", "events", "config").split()
    return {"decisions" if name.startswith("config") else Path(name).stem.removeprefix("evt-2024-") for name in names}


def test_only_what_is_ticked_is_applied_and_only_ids_are_read(project, tracker, ids):
    assert (apply(project).returncode, changed()) == (0, set())
    tracker.tick(ids["move"], ids["waive"], mark="X")
    tracker.ours["body"] = tracker.ours["body"].replace(NEW, "http://lab.test/elsewhere").replace("\n", "\r\n")
    assert (apply(project, "--dry-run").returncode, changed()) == (0, set())
    assert (apply(project).returncode, changed()) == (0, {"moved", "decisions"})
    assert NEW in Path("events/evt-2024-moved.yaml").read_text()
    tracker.tick("routine")
    assert (apply(project).returncode, changed()) == (0, {"moved", "decisions", "calm"})


def test_contradictory_and_stale_ticks_are_named_and_the_rest_applied(project, tracker, ids, tmp_path):
    tracker.tick(*ids.values())
    tracker.ours["body"] += "\n- [x] <!-- provenance:0123456789 --> Of an earlier week"
    done = apply(project, "--proposal", str(tmp_path / "proposal"))
    assert (done.returncode, changed()) == (1, {"decisions"})
    edits, left_out = (tmp_path / "proposal/body.md").read_text().split("## Left out")
    assert LOST in edits
    for name in (ids["move"], ids["stay"], "0123456789"):
        assert f"Left out {name}" in done.stderr
        assert f"- `{name}`" in left_out


def test_a_proposal_never_replaces_a_file_of_the_repository(project, tracker, ids):
    Path("body.md").write_text("The body of a paper.")
    git("add", "body.md")
    tracker.tick(ids["waive"])
    assert (apply(project, "--proposal", ".").returncode, changed()) == (2, set())
    assert Path("body.md").read_text() == "The body of a paper."


def test_a_copy_of_the_issue_is_not_ours_whatever_its_label(project, tracker, ids):
    copy = tracker.ours["body"].replace("- [ ]", "- [x]")
    tracker.open("stranger", copy, labels=["provenance"])
    tracker.open("editor", copy, labels=["provenance"], pull_request={})
    assert (apply(project).returncode, changed()) == (0, set())


def test_a_partial_check_makes_no_tick_stale(project, tracker, ids):
    tracker.tick(ids["waive"])
    project.run("check", "events/evt-2024-calm.yaml")
    assert (apply(project).returncode, changed()) == (0, {"decisions"})


@pytest.mark.parametrize("answer", [status(404), (200, {}, "{}"), (200, {}, "<html>")])
def test_an_issue_that_cannot_be_read_is_an_error(project, site, tracker, answer):
    site.pages[f"127.0.0.1:{site.server_port}"] = lambda handler: answer
    done = apply(project)
    assert (done.returncode, "could not read the issue" in done.stderr) == (4, True)


def test_text_from_a_record_makes_no_box_and_no_tick(project, site, tracker):
    box = "- [x] <!-- provenance:routine --> Refresh"
    site.serve(URL, page())
    record = event(source(f"{LOST}[x]"), source(f"{LOST} <!-- provenance 9: --> {box}", id="b"), source(URL, id="c"))
    record["title"]["en"] = f"Notes\n{box}\n<!-- provenance 9: -->"
    project.add(record)
    project.check()
    send(project)
    send(project)
    assert (tracker.boxes("x"), tracker.boxes().count("routine")) == ([], 1)
    assert tracker.ours["body"].splitlines()[-1].startswith("<!-- provenance 2:")
    assert "Nothing is ticked" in apply(project).stdout


def test_a_review_that_is_merged_is_not_dated_anew(project, site, tracker):
    site.serve(URL, page())
    path = project.add(event(state="disputed") | {"editorial": {"last_reviewed": LONG_AGO}})
    report = project.check(-3)
    send(project)
    tracker.tick(next(each.id for each in report.choices if each.kind == "reviewed"))
    apply(project)
    assert str(yaml.safe_load(path.read_text())["editorial"]["last_reviewed"]) == str(TODAY)
    merged = path.read_text().replace(str(TODAY), str(report.checked_at.date()))
    path.write_text(merged)
    assert (apply(project).returncode, path.read_text()) == (0, merged)


@pytest.mark.parametrize("has_snapshots", [True, False])
def test_a_ticked_quote_needs_the_snapshots_and_no_report_file(project, site, tracker, has_snapshots):
    said = "Wren proved the main lemma of the paper in one afternoon."
    project.add(event(claim="Wren proved the main lemma."))
    site.serve(URL, page(said))
    project.check(-7)
    site.serve(URL, page(said, "The team has since moved to a larger building near the old harbour."))
    [quote] = (each.id for each in project.check().choices if each.kind == "quote")
    send(project)
    tracker.tick(quote)
    for folder in ["reports"] if has_snapshots else ["reports", "state/snapshots"]:
        shutil.rmtree(folder)
    done = apply(project)
    if has_snapshots:
        assert (done.returncode, said in Path("config/decisions.toml").read_text()) == (0, True)
    else:
        assert (done.returncode, f"Left out {quote}" in done.stderr) == (1, True)
