import contextlib
import sqlite3
import zlib
from pathlib import Path

import pytest
from support import URL, page, warcs


def change(statement, *values):
    with contextlib.closing(sqlite3.connect("state/history.sqlite")) as connection, connection:
        connection.execute(statement, values)


@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: data[:200] + b"\0\0\0" + data[203:]])
def test_verify_sees_damage(project, damage):
    project.cite(URL, page())
    project.check()
    assert project.run("verify").returncode == 0
    warcs()[0].write_bytes(damage(warcs()[0].read_bytes()))
    done = project.run("verify")
    assert (done.returncode, URL in done.stdout) == (1, True)


def test_verify_sees_an_emptied_database(project):
    assert "no history" in project.run("verify").stdout
    project.cite(URL, page())
    project.check()
    Path("state/history.sqlite").write_bytes(b"")
    done = project.run("verify")
    assert (done.returncode, "missing or empty" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    "statement",
    [
        "update spells set verdict = 'aliwe'",
        "update readings set page = replace(page, 'title', 'titme')",
        "update readings set page = substr(page, 2)",
        "update readings set prose = x'010203'",
        f"insert into warnings (url, code, since) values ('{URL}', 'movef', 0)",
        "update runs set at = 1e18",
    ],
)
def test_a_changed_value_is_damage_and_not_a_bug(project, statement):
    project.cite(URL, page())
    project.check()
    change(statement)
    assert project.run("verify").returncode == 1
    done = project.run("check")
    assert (done.returncode, "damaged" in done.stderr, "Traceback" in done.stderr) == (4, True, False)


@pytest.mark.parametrize("report", [b"not zlib", zlib.compress(b"{}")])
def test_a_check_replaces_a_damaged_report(project, report):
    project.cite(URL, page())
    project.check(-1)
    change("update runs set report = ?", report)
    codes = [project.run(command).returncode for command in ("verify", "report", "check", "verify", "report")]
    assert codes == [1, 4, 0, 0, 0]


def test_a_file_that_was_cut_off_is_replaced_when_its_pages_are_read_again(stored):
    stored.cite(URL, page())
    stored.check(-7)
    warcs()[0].write_bytes(warcs()[0].read_bytes()[:-50])
    assert stored.result().content == "unchanged"
    assert "algebra" in stored.run("show", URL, "--text").stdout
    assert stored.run("verify").returncode == 0


def test_verify_sees_a_memo_that_is_no_longer_json(project):
    project.cite(URL, page())
    project.check()
    change("update memos set value = substr(value, 1, 5)")
    done = project.run("verify")
    assert (done.returncode, URL in done.stdout) == (1, True)
