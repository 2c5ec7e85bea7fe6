import os
import resource
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from support import NOW, URL, codes, edition, event, page, source, stall, until

from provenance.config.loader import load_config
from provenance.errors import InputError, StateError
from provenance.store import runs, schema
from provenance.store.database import open_state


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
    site.web.captures[long] = {"20240101000000": page()}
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
    until(lambda: len(site.asked("lab.test")) == 2)
    process.kill()
    process.communicate()
    torn = Path("state/snapshots/.a.warc.gz.123.part")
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


def test_threads_migrate_their_own_databases_at_once(project):
    def tables(number):
        config = load_config().model_copy(update={"state_dir": Path(f"state{number}")})
        with open_state(config, write=True) as state:
            return set(sa.inspect(state.engine).get_table_names())

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(tables, range(6))) == [{*schema.metadata.tables, "alembic_version"}] * 6
