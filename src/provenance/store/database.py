"""Opening the state: the engine, the writer's lock and the schema. Also the ways of reading and writing rows."""

import contextlib
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import sqlalchemy as sa

from provenance.config.keys import Config
from provenance.errors import InputError, StateError
from provenance.files.atomic import discard_unfinished
from provenance.store.interface import DATABASE_FILE
from provenance.store.schema import REVISION, metadata
from provenance.store.warc_folder import WarcFolder

Rows = Sequence[dict[str, Any]]
_ADVISORY_KEY = 0x70726F76
_MIGRATING = threading.Lock()  # Alembic keeps the migration in progress in its modules' globals


class Busy(InputError):
    """Another process has the state."""


@dataclass(frozen=True)
class State:
    """The open database and the folder of snapshots."""

    engine: sa.Engine
    warcs: WarcFolder
    writable: bool
    is_blank: bool  # there is no history, and an empty one stands in for it


@contextlib.contextmanager
def open_state(config: Config, *, write: bool = False, migrate: bool = True) -> Iterator[State]:
    """A reader takes no lock, and where there is no history it sees an empty one and creates nothing.

    Without `migrate` nothing at all is written, and a history of another version is taken for none.
    """
    try:
        with contextlib.ExitStack() as stack:
            warcs = WarcFolder(config.state_dir)
            if write:
                stack.enter_context(exclusive(config.state_dir, "writer"))
                discard_unfinished(warcs.folder)
            engine = _engine(config, create=write, read_only=not migrate)
            stack.callback(engine.dispose)
            if write and engine.dialect.name == "postgresql":
                stack.enter_context(_advisory_lock(engine))
            revision = _revision(engine)
            is_blank = (revision is None and not write) or (revision != REVISION and not migrate)
            if is_blank:
                engine = _sqlite(":memory:")
                stack.callback(engine.dispose)
                metadata.create_all(engine)
            elif revision != REVISION:
                with contextlib.nullcontext() if write else exclusive(config.state_dir, "writer"), _MIGRATING:
                    _migrate(engine)
            yield State(engine, warcs, write, is_blank)
    except (sa.exc.DBAPIError, sqlite3.Error) as error:
        where = "the database" if config.database_url else config.state_dir / DATABASE_FILE
        cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
        raise StateError(f"{where}: {cause}") from None


@contextlib.contextmanager
def exclusive(folder: Path, role: str) -> Iterator[None]:
    """One process at a time. The operating system frees the lock of a process that was killed."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / f"{role}.lock", thread_local=False)
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise Busy(f"another provenance {role} is already running on {folder}; try again when it is done") from None
    except OSError as error:
        raise StateError(f"cannot write to {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def read_rows(state: State) -> Iterator[sa.Connection]:
    """A connection whose rows are turned into values. A row that makes none has been damaged."""
    try:
        with state.engine.connect() as connection:
            yield connection
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, OSError) as error:
        raise StateError(f"the history is damaged ({str(error)[:100]}); restore it from a backup") from None


def insert_rows(connection: sa.Connection, table: sa.Table, rows: Rows) -> None:
    if rows:
        connection.execute(table.insert(), rows)


def delete_rows(connection: sa.Connection, table: sa.Table, keys: Sequence[str], rows: Rows) -> None:
    if rows:
        statement = table.delete().where(*(table.c[key] == sa.bindparam(f"old_{key}") for key in keys))
        connection.execute(statement, [{f"old_{key}": row[key] for key in keys} for row in rows])


def delete_among(connection: sa.Connection, column: sa.Column[Any], values: Iterable[Any]) -> None:
    """The rows in which a column has any of these values."""
    delete_rows(connection, column.table, [column.name], [{column.name: value} for value in values])


def replace_rows(connection: sa.Connection, table: sa.Table, keys: Sequence[str], rows: Rows) -> None:
    delete_rows(connection, table, keys, rows)
    insert_rows(connection, table, rows)


def file_faults(state: State) -> list[str]:
    """What SQLite's own test finds wrong with its file."""
    if state.engine.dialect.name != "sqlite":
        return []
    with read_rows(state) as connection:
        return [line for line in connection.exec_driver_sql("PRAGMA integrity_check").scalars() if line != "ok"]


def _migrate(engine: sa.Engine) -> None:
    """All of it or none, in one transaction."""
    import alembic.command
    import alembic.config
    import alembic.util

    settings = alembic.config.Config()
    settings.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    with engine.begin() as connection:
        settings.attributes["connection"] = connection
        try:
            alembic.command.upgrade(settings, "head")
        except alembic.util.CommandError as error:
            raise StateError(f"the history was written by a newer provenance; upgrade to read it ({error})") from None


def _revision(engine: sa.Engine) -> str | None:
    with engine.connect() as connection:
        if not sa.inspect(connection).has_table("alembic_version"):
            return None
        return connection.scalar(sa.text("select version_num from alembic_version"))  # type: ignore[no-any-return]


def _engine(config: Config, *, create: bool, read_only: bool) -> sa.Engine:
    def file(path: Path) -> sa.Engine:
        if not create and not path.is_file():
            return _sqlite(":memory:")
        return _sqlite(f"{path.resolve().as_uri()}?mode=ro" if read_only else str(path))

    if not config.database_url:
        return file(config.state_dir / DATABASE_FILE)
    try:
        url = sa.make_url(config.database_url)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError("`database_url` is not a URL such as postgresql://user@host/database") from None
    if url.drivername == "sqlite" and url.database:
        return file(Path(url.database))
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError(f"`database_url` must name PostgreSQL, not {url.get_backend_name()}")
    try:
        return sa.create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True)
    except ImportError:
        raise InputError("`database_url` needs the PostgreSQL driver: install the `postgres` extra") from None


def _sqlite(path: str) -> sa.Engine:
    # The default journal keeps the history in one file, which can be copied or committed as it is.
    engine = sa.create_engine(
        "sqlite://",
        poolclass=sa.StaticPool,
        creator=lambda: sqlite3.connect(path, 60, isolation_level=None, check_same_thread=False, uri=True),
    )

    @sa.event.listens_for(engine, "begin")
    def begin(connection: Any) -> None:
        connection.exec_driver_sql("BEGIN")  # the driver would leave schema changes outside the transaction

    return engine


@contextlib.contextmanager
def _advisory_lock(engine: sa.Engine) -> Iterator[None]:
    """Machines that share a database do not share a lock file."""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        if not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(_ADVISORY_KEY))):
            raise Busy("another provenance writer is already running on this database; try again when it is done")
        yield
