import json
from datetime import timedelta
from pathlib import Path

import pytest
from support import CLAIM, LONG_AGO, NOW, TODAY, URL, codes, edition, event, page, source, status

from provenance import InputError
from provenance.answers.carry_out import carry_out
from provenance.answers.selection import load_report
from provenance.config.loader import load_config
from provenance.report.merged import NOT_WEIGHED
from provenance.report.stored import build_digest, prune_reports
from provenance.store import runs
from provenance.store.database import open_state

OTHER, LOST, WALLED = (f"http://{name}.test/notes/paper" for name in ("other", "lost", "walled"))


@pytest.fixture(autouse=True)
def web(project, site):
    project.configure(registries="archive_baselines = false")
    site.serve(URL, page(CLAIM))
    site.serve(OTHER, edition(1))
    site.serve(WALLED, status(403))


def pending(project, day=1, **options):
    return [result.url for result in project.check(day, pending=True, **options).citations]


def latest():
    return load_report(None, load_config(None))


@pytest.mark.parametrize(
    ("edited", "is_taken"),
    [
        (event(), False),
        (event(source(accessed_at=str(TODAY))), False),
        (event(source(id="renamed")), False),
        (event(source(accessed_at="2020-01-01")), True),
        (event(source(title="Another title")), True),
        (event(source(primary=False)), True),
        (event(source(published_date="2020-01-01")), True),
        (event(claim="Another claim."), True),
    ],
)
def test_what_counts_as_an_edit(project, edited, is_taken):
    project.add(event())
    project.check()
    project.add(edited)
    assert pending(project) == [URL] * is_taken


def test_it_takes_the_new_the_dead_and_the_warned_until_the_next_full_check(project, site):
    project.add(event(source(WALLED), source(LOST, id="b", primary=False), source(OTHER, id="c")))
    project.check(-1)
    site.serve(OTHER, edition(2))
    project.check()
    project.add(event(name="new"))
    site.serve(OTHER, edition(1))
    site.log.clear()
    assert pending(project, 1) == pending(project, 2) == [LOST, OTHER, URL]
    assert not site.asked("walled.test")
    project.check(3)
    assert pending(project, 4) == [LOST]


def test_it_takes_what_was_not_asked(project, site):
    site.serve("busy.test", status(403))
    project.add(event(*(source(f"http://busy.test/{n}", id=f"s{n}") for n in range(12))))
    skipped = [result.url for result in project.check().citations if result.reason == "not_asked"]
    assert skipped
    assert pending(project) == skipped


def test_it_takes_an_address_that_is_no_longer_excluded(project):
    project.configure('exclude = ["*lab.test*"]')
    project.add(event())
    project.check()
    assert pending(project) == []
    project.configure()
    assert pending(project) == [URL]


def test_with_no_history_it_takes_everything_and_is_no_full_check(project):
    project.add(event())
    report = project.check(pending=True)
    assert (report.partial, len(report.citations), len(latest().citations)) == (True, 1, 1)
    assert pending(project) == [URL]
    with open_state(load_config(None)) as state:
        assert runs.last_run(state, scope="") is None


def test_it_cannot_be_a_gate(project):
    with pytest.raises(InputError, match="--changed-since"):
        project.check(pending=True, changed_since="main")


def test_the_latest_results_outlast_several_pending_checks(project, site):
    project.add(event(claim=CLAIM))
    project.add(event(source(LOST), name="dead"))
    removed = project.add(event(source(WALLED), name="removed"))
    full = project.check()
    assert {choice.kind for choice in full.choices} >= {"waive", "confirm"}
    project.add(event(source(OTHER), name="dead"))
    removed.unlink()
    for day in (0, 0, 2):
        assert project.check(day, pending=True).exit_code == 0
        report = latest()
        assert [result.url for result in report.citations] == [URL, OTHER]
        assert report.citations[0] == full.citations[0]
        assert report.citations[0].passages == (CLAIM,)
        assert report.events[0] == full.events[0]
        assert {url for each in report.answers for url in each.urls} == {URL, OTHER}
        assert report.outcome == "passed"
    assert len(json.loads(Path(f"reports/drift-{TODAY}.json").read_text())["citations"]) == 3
    config = load_config(None)
    with open_state(config) as state:
        digest = build_digest(state, NOW, NOW + timedelta(3))
        prune_reports(state, config, TODAY + timedelta(9))
    assert f"The last full check was on {TODAY}. 1 address was" in digest.report.notes[0]
    assert [path.name for path in Path("reports").glob("drift*")] == [f"drift-{TODAY + timedelta(2)}.merged.json"]


def test_the_database_gets_no_page_text(project, site):
    project.add(event(source(OTHER), claim="The text of an edition differs from every other."))
    project.check()
    site.serve(OTHER, edition(2))
    project.check(1)
    project.check(2, pending=True)
    assert latest().citations[0].findings[0].diff
    with open_state(load_config(None)) as state:
        [stored] = runs.latest_reports(state)
    assert b"which differs" not in stored


def test_a_suggestion_follows_its_citation_and_goes_once_it_is_taken(project):
    project.add(event())
    project.check()
    path = project.add(event(source(OTHER, id="first", accessed_at=str(TODAY)), source()))
    path = path.rename("events/moved.yaml")
    assert pending(project, 0) == [OTHER]
    carry_out(latest().suggestions, latest(), load_config(None))
    assert f"accessed_at: '{LONG_AGO}'" not in path.read_text()
    project.check(pending=True)
    assert not latest().suggestions


def test_an_event_is_weighed_again_when_one_of_its_sources_is_mended(project):
    project.add(event(source(LOST), source(id="b", primary=False), claim=CLAIM))
    full = project.check().events[0]
    assert codes(full) == {"unverified"}
    project.check(1, pending=True)
    assert latest().events[0] == full
    project.add(event(source(OTHER), source(id="b", primary=False), claim=CLAIM))
    assert pending(project, 2) == [OTHER]
    after = latest().events[0]
    assert (after.findings, after.figures, after.gaps) == ((), full.figures, (NOT_WEIGHED,))


def test_an_event_that_was_not_read_is_not_taken_for_removed(project):
    path = project.add(event())
    other = project.add(event(source(OTHER), name="b"))
    project.check()
    assert pending(project, paths=[other]) == []
    assert len(latest().citations) == 2
    path.write_text("id: [")
    assert project.check(2, pending=True).exit_code == 2
    assert len(latest().citations) == 2


def test_a_check_of_some_paths_does_not_undo_a_pending_one(project):
    path = project.add(event())
    project.check()
    project.add(event(source(OTHER), name="b"))
    project.check(1, pending=True)
    project.check(2, paths=[path])
    with open_state(load_config(None)) as state:
        assert len(build_digest(state, NOW, NOW).report.citations) == 2


def test_a_new_quote_is_an_edit(project):
    project.add(event())
    project.check()
    assert project.run("quote", URL, CLAIM).returncode == 0
    assert pending(project) == [URL]


def test_a_review_that_was_made_is_no_longer_due(project):
    for day, reviewed, found in ((0, LONG_AGO, {"review_due"}), (1, LONG_AGO, {"review_due"}), (2, str(TODAY), set())):
        project.add({**event(state="disputed"), "editorial": {"last_reviewed": reviewed}})
        project.check(day, pending=day > 0)
        assert codes(latest().events[0]) == found


def test_entries_that_share_a_key_and_links_that_shift(project):
    Path("config/provenance.toml").write_text(
        Path("config/provenance.toml").read_text().replace('["events"]', '["refs.bib", "notes.md"]')
    )
    Path("refs.bib").write_text("".join(f"@misc{{twin, url = {{{url}}}}}\n" for url in (URL, LOST, WALLED)))
    Path("notes.md").write_text(f"See [this]({URL}).\n")
    project.check()
    Path("notes.md").write_text(f"First [that]({OTHER}).\n\nThen read [this]({URL}).\n")
    assert pending(project) == [LOST, OTHER]
    merged = [(each.url, each.line) for each in latest().citations]
    assert merged == [(each.url, each.line) for each in project.check(2).citations]
