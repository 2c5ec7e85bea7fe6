import os
import uuid

import pytest
import sqlalchemy as sa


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
