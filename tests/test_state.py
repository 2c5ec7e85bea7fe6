import os
import resource
import shutil
import uuid
from datetime import timedelta
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from support import NOW, TODAY, URL, codes, event, page, redirect, source, stall, until
from warcio.archiveiterator import ArchiveIterator

from provenance.config import load_config
from provenance.errors import InputError, StateError
from provenance.store import runs, schema
from provenance.store.database import open_state


@pytest.fixture(params=["sqlite", "postgresql"])
def stored(request, project):
    """The project, once on each kind of database."""
    if request.param == "sqlite":
        yield project
        return
    if not (address := os.environ.get("PROVENANCE_TEST_POSTGRES")):
        pytest.skip("no PostgreSQL server: set PROVENANCE_TEST_POSTGRES to one's URL")
    server, name = sa.make_url(address), f"test_{uuid.uuid4().hex}"
    engine = sa.create_engine(server.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"create database {name}")
        project.configure(top=f'database_url = "{server.set(database=name).render_as_string(False)}"')
        yield project
        connection.exec_driver_sql(f"drop database {name} with (force)")
    engine.dispose()


def warcs():
    return sorted(Path("state/snapshots").glob("*.warc.gz"))


def warc_records():
    found = []
    for path in warcs():
        with path.open("rb") as stream:
            for record in ArchiveIterator(stream, check_digests="raise"):
                found.append((record.rec_type, record.rec_headers["WARC-Target-URI"], record.content_stream().read()))
    return found


def edition(number):
    return page(f"This is the text of edition {number}, which differs from every other.")


def test_the_migrations_give_the_schema(stored):
    with open_state(load_config(), write=True) as state, state.engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert (context.get_current_revision(), compare_metadata(context, schema.metadata)) == (schema.REVISION, [])


def test_a_newer_history_is_refused(stored):
    with open_state(load_config(), write=True) as state, state.engine.begin() as connection:
        connection.exec_driver_sql("update alembic_version set version_num = '9999'")
    stored.cite()
    with pytest.raises(StateError, match="newer provenance"):
        stored.check()


def test_history_survives_between_runs(stored, site):
    long = f"{URL}/{os.urandom(3000).hex()}"
    site.web.papers["2403.00001"] = [{"title": "T", "day": "2024-03-04"}]
    site.web.captures[long] = "20240101000000"
    site.serve(URL, edition(1))
    stored.add(event(source(), source(long), source("http://arxiv.org/abs/2403.00001", title="T")))
    assert "No earlier history" in stored.check(-14).notes[0]
    site.serve(URL, edition(2))
    site.serve(long, page())
    stored.check(-7)
    report = stored.check()
    assert (report.notes, len(report.trend), report.citations[1].weeks[-4:]) == ((), 3, "-daa")
    assert report.citations[0].findings[0].since == NOW - timedelta(7)
    with open_state(load_config()) as state:
        assert runs.recovered_since(state, NOW - timedelta(8)) == {long}


def test_snapshots_are_standard_and_a_body_is_stored_once(stored, site):
    site.serve(URL, redirect("/new", 302))
    site.serve("lab.test/new", page())
    site.serve("mirror.test/a", page())
    stored.add(event(source(), source("http://mirror.test/a")))
    stored.check()
    records = warc_records()
    assert {url for _, url, _ in records} == {URL, "http://lab.test/new", "http://mirror.test/a"}
    assert [body for kind, _, body in records if kind == "response" and body] == [page()[2].encode()]
    site.serve("mirror.test/a", page(head="<meta name=token content=2>"))
    stored.check(7)
    assert warc_records() == records


def test_the_database_holds_no_page_text(project, site):
    site.serve(URL, edition(1))
    site.serve(f"{URL}.txt", (200, {"Content-Type": "text/plain"}, "The first edition of a text starts here."))
    project.add(event(source(), source(f"{URL}.txt")))
    project.check()
    site.serve(URL, edition(2))
    assert project.result(7).findings[0].diff
    with open_state(load_config()) as state:
        assert b"edition" not in runs.latest_report(state) + Path("state/history.sqlite").read_bytes()


def test_missing_snapshots_cost_only_the_diffs(stored, site):
    stored.cite(URL, edition(1))
    stored.check()
    shutil.rmtree("state/snapshots")
    site.serve(URL, edition(2))
    [finding] = stored.result(7).findings
    assert (finding.code, finding.diff) == ("content_changed", ())
    assert [stored.run(command).returncode for command in ("verify", "prune", "verify")] == [1, 0, 0]


@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: data[:200] + b"\0\0\0" + data[203:]])
def test_verify_sees_damage(project, damage):
    project.cite(URL, page())
    project.check()
    assert project.run("verify").returncode == 0
    warcs()[0].write_bytes(damage(warcs()[0].read_bytes()))
    done = project.run("verify")
    assert (done.returncode, URL in done.stdout) == (1, True)


def test_prune_keeps_the_baseline_and_the_latest(stored, site):
    site.serve(f"{URL}2", page(topic="knots"))
    stored.add(event(source(accessed_at=str(TODAY - timedelta(350))), source(f"{URL}2")))
    for number, day in enumerate((-400, -360, -300, -250, -200)):
        site.serve(URL, edition(number))
        stored.check(day)
    assert "Dropped 3 readings" in stored.run("prune").stdout
    bodies = b"".join(body for _, _, body in warc_records())
    assert [number for number in range(5) if b"edition %d" % number in bodies] == [1, 4]
    assert stored.run("verify").returncode == 0
    assert "[-1,-] {+4,+}" in stored.run("diff", URL).stdout
    assert "knots" in stored.run("show", f"{URL}2", "--text").stdout


def test_one_writer_at_a_time(stored):
    stored.cite(URL, page())
    with open_state(load_config(), write=True):
        done = stored.run("check")
        assert (done.returncode, "already running" in done.stderr) == (2, True)
        if load_config().database_url:
            with pytest.raises(InputError, match="on this database"):
                stored.check(config=load_config().model_copy(update={"state_dir": Path("elsewhere")}))
    assert stored.check().outcome == "passed"


def test_a_killed_run_counts_toward_nothing(stored, site):
    stored.cite(URL, edition(1))
    stored.check(-7)
    site.serve(URL, stall)
    process = stored.start("check")
    until(lambda: len(site.log) == 2)
    process.kill()
    process.communicate()
    torn = Path("state/snapshots/a.warc.gz.part")
    torn.write_bytes(b"\x1f")
    site.serve(URL, edition(2))
    report = stored.check()
    assert (codes(report.citations[0]), len(report.trend), torn.exists()) == ({"content_changed"}, 2, False)


@pytest.mark.parametrize("room", [500, 30_000])
def test_a_full_disk_loses_nothing(project, site, room):
    project.cite(URL, edition(1))
    project.check(-7)
    site.serve(URL, edition(2))
    done = project.run("check", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert (done.returncode, "Traceback" in done.stderr) == (4, False)
    assert project.result().findings[0].diff
    assert project.run("verify").returncode == 0
