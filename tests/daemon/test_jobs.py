import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support import URL, as_json, event, git, page, source, status

from provenance import ProvenanceError, check
from provenance.config.loader import load_config
from provenance.daemon import jobs


@pytest.fixture
def start(project, site, monkeypatch):
    """Makes one pass of a new daemon, some days after a Monday noon. Returns the checks and digests it made."""
    host = f"127.0.0.1:{site.server_port}"
    monkeypatch.setenv("PROVENANCE_NOTIFY", f"json://{host}/a, json://{host}/b")
    site.serve(host, as_json({}))
    site.serve(URL, page())
    project.add(event(source(), source("http://lab.test/lost")))

    def one_pass(day):
        now = datetime(2026, 1, 5, 12, tzinfo=UTC) + timedelta(day)
        monkeypatch.setattr(jobs, "_now", lambda: now)
        monkeypatch.setattr(jobs, "check", lambda **options: check(now=now, **options))
        site.log.clear()
        work = jobs.Jobs(load_config())
        for job in (work.check, work.write_digest, work.deliver_digest):
            try:
                job()
            except ProvenanceError as error:
                work.record_failure(error)
        return sum(r.path == "/notes/paper" for r in site.log), "".join(r.path[1] for r in site.asked(host))

    return one_pass


def test_it_catches_up_once_and_repeats_nothing(start):
    assert [start(day) for day in (0, 0.1, 1, 7, 7.1, 30, 30.1)] == [
        (1, ""), (0, ""), (1, ""), (1, "ab"), (0, ""), (1, "ab"), (0, ""),
    ]  # fmt: skip


def test_only_the_failed_delivery_is_made_up_and_it_reaches_back(start, site):
    bad = f"127.0.0.1:{site.server_port}/b"
    start(0)
    start(7)
    site.pages[bad] = status(500)
    assert (start(14), start(21)) == ((1, "ab"), (1, "ab"))
    del site.pages[bad]
    assert start(21.1) == (0, "b")
    assert "2026-01-12 to 2026-01-26" in json.loads(site.log[0].body)["title"]
    assert start(21.2) == (0, "")


def test_a_failed_pass_is_logged_and_records_are_pulled(start, project, tmp_path, caplog):
    project.configure(end="[schedule]\ngit_pull = true")
    git("init", "-q", "-b", "main")
    git("commit", "-q", "--allow-empty", "-m", "Start")
    git("clone", "-q", ".", str(tmp_path / "origin"))
    Path("events").rename(tmp_path / "origin/events")
    assert start(0) == (0, "")
    assert "the job failed" in caplog.text
    git("add", ".", cwd=tmp_path / "origin")
    git("commit", "-qm", "Add records", cwd=tmp_path / "origin")
    git("remote", "add", "origin", str(tmp_path / "origin"))
    git("fetch", "-q")
    git("branch", "-qu", "origin/main")
    assert start(0.1) == (1, "")


def test_a_pass_with_the_clock_a_year_ahead_stops_nothing(start):
    assert [start(day) for day in (0, 365, 1, 1.1, 7)] == [(1, ""), (1, "ab"), (1, ""), (0, ""), (1, "ab")]
