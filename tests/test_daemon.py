import json
import signal
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support import NOW, URL, as_json, event, git, page, source, stall, status, until

from provenance.check import check
from provenance.config import load_config
from provenance.daemon import service as daemon
from provenance.daemon.schedule import timetable


@pytest.mark.parametrize(
    ("expression", "zone", "expected"),
    [
        ("17 8 * * 0", "UTC", "01-04 08:17"),
        ("17 8 * * 7", "UTC", "01-04 08:17"),
        ("17 8 * * 1", "UTC", "01-05 08:17"),
        ("0 0 * * sat-sun", "UTC", "01-03 00:00"),
        ("0 0 20 * 5", "UTC", "01-02 00:00"),
        ("*/20 12 * * *", "UTC", "01-01 12:20"),
        ("@monthly", "UTC", "02-01 00:00"),
        ("0 9 1 jul *", "Europe/Berlin", "07-01 07:00"),
    ],
)
def test_schedules_read_as_in_cron(expression, zone, expected):
    thursday = datetime(2026, 1, 1, 12, tzinfo=UTC)
    assert f"{timetable(expression, zone).after(thursday):%m-%d %H:%M}" == expected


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
        monkeypatch.setattr(daemon, "_now", lambda: now)
        monkeypatch.setattr(daemon, "check", lambda **options: check(now=now, **options))
        site.log.clear()
        daemon.Daemon(load_config()).run_pass()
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
    assert "the pass failed" in caplog.text
    git("add", ".", cwd=tmp_path / "origin")
    git("commit", "-qm", "Add records", cwd=tmp_path / "origin")
    git("remote", "add", "origin", str(tmp_path / "origin"))
    git("fetch", "-q")
    git("branch", "-qu", "origin/main")
    assert start(0.1) == (1, "")


@pytest.mark.parametrize("answer", [page(), stall], ids=["idle", "mid-check"])
def test_sigterm_ends_it_cleanly_and_a_second_daemon_is_refused(project, site, answer):
    project.cite(URL, answer)
    process = project.start("daemon", "--log-format", "json")
    until(lambda: site.log if answer is stall else list(Path("reports").glob("*.json")))
    second = project.run("daemon")
    process.send_signal(signal.SIGTERM)
    _, log = process.communicate(timeout=60)
    assert (process.returncode, json.loads(log.splitlines()[-1])["message"]) == (0, "stopped")
    assert (second.returncode, "already running" in second.stderr) == (2, True)


def test_status_is_a_health_check(project):
    project.cite(URL, page())
    assert project.run("status").returncode == 1
    project.check(-3)
    done = project.run("status")
    assert (done.returncode, "overdue since" in done.stdout) == (1, True)
    project.check()
    done = project.run("status")
    assert (done.returncode, f"last {NOW:%Y-%m-%d %H:%M} UTC (passed); next" in done.stdout) == (0, True)
