import resource
import shutil
from datetime import timedelta
from pathlib import Path

from support import TODAY, URL, edition, event, git, page, source, warc_records


def test_missing_snapshots_cost_only_the_diffs(stored, site):
    stored.cite(URL, edition(1))
    stored.check()
    shutil.rmtree("state/snapshots")
    site.serve(URL, edition(2))
    [finding] = stored.result(7).findings
    assert (finding.code, finding.diff) == ("content_changed", ())
    assert [stored.run(command).returncode for command in ("verify", "prune", "verify")] == [1, 0, 0]


def test_prune_keeps_every_former_baseline_and_the_latest(stored, site):
    site.serve(f"{URL}2", page(topic="knots"))
    stored.add(event(source(accessed_at=str(TODAY - timedelta(350))), source(f"{URL}2")))
    for number, day in enumerate((-400, -360, -300, -250, -200)):
        site.serve(URL, edition(number))
        stored.check(day)
    assert "Dropped 2 readings" in stored.run("prune").stdout
    bodies = b"".join(body for _, _, body in warc_records())
    assert [number for number in range(5) if b"edition %d" % number in bodies] == [0, 1, 4]
    assert stored.run("verify").returncode == 0
    assert "[-1,-] {+4,+}" in stored.run("diff", URL).stdout
    assert "knots" in stored.run("show", f"{URL}2", "--text").stdout


def test_prune_spares_the_snapshots_of_a_lost_history(project, site):
    project.cite(URL, edition(1))
    project.check(-400)
    Path("state/history.sqlite").write_bytes(b"")
    site.serve(URL, edition(2))
    project.check()
    assert project.run("prune").returncode == 0
    assert any(b"edition 1" in body for _, _, body in warc_records())
    assert "does not know 1 file" in project.run("verify").stdout


def test_prune_deletes_old_reports_but_not_the_latest_or_tracked_ones(project):
    project.cite(URL, page())
    for day in (-400, -300, -200):
        project.check(day)
    Path("reports/notes.md").write_text("mine")
    git("init", "-q")
    git("add", tracked := f"reports/drift-{TODAY - timedelta(400)}.md")
    assert "Deleted 5 old report files" in project.run("prune").stdout
    latest = {f"reports/drift-{TODAY - timedelta(200)}.{suffix}" for suffix in ("html", "json", "md")}
    assert set(map(str, Path("reports").iterdir())) == {tracked, "reports/notes.md", *latest}


def test_prune_on_a_full_disk_says_so(project):
    project.cite(URL, page())
    project.check()
    done = project.run("prune", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)))
    assert (done.returncode, "bug" in done.stderr, "history.sqlite" in done.stderr) == (4, False, True)
    assert project.run("verify").returncode == 0
