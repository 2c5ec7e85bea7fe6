"""The tables. Any change here needs a migration, and REVISION must name the latest."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

REVISION = "0002"


class Moment(sa.TypeDecorator[datetime]):
    """Seconds since the epoch: SQLite's datetimes silently drop the offset."""

    impl = sa.BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> int | None:
        return None if value is None else int(value.timestamp())

    def process_result_value(self, value: int | None, dialect: sa.Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value, UTC)


metadata = sa.MetaData()


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _by_url(name: str, *columns: sa.Column[Any]) -> sa.Table:
    index = sa.Index(f"{name}_by_url", "url")
    return sa.Table(
        name, metadata, sa.Column("id", sa.Integer, primary_key=True), *_required(sa.Text, "url"), *columns, index
    )


# `scope` is empty for the configured records, `runs.PENDING` for a pending check, or else the paths that were named.
runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    *_required(Moment, "at"),
    *_required(sa.Text, "scope", "outcome"),
    *_required(sa.Boolean, "conclusive"),
    *_required(sa.Integer, "alive", "warned", "unknown", "dead"),
    sa.Column("report", sa.LargeBinary),  # kept for the latest run, and the latest of the configured records
)
streaks = _by_url(
    "spells",
    *_required(sa.Text, "verdict", "reason"),
    *_required(Moment, "first", "last"),
    *_required(sa.Integer, "runs"),
)
readings = _by_url(
    "readings",
    *_required(Moment, "at"),
    *_required(sa.Text, "final_url", "page", "snapshot", "etag", "body_digest"),
    *_required(sa.LargeBinary, "prose", "other_text"),
    sa.Column("origin", sa.Text, nullable=False, server_default="live"),
)
# Snapshots as later extractors read them, since a reading itself is never altered.
reparsed = sa.Table(
    "reparsed",
    metadata,
    sa.Column("snapshot", sa.Text, primary_key=True),
    sa.Column("extractor", sa.Integer, primary_key=True),
    *_required(sa.Text, "page"),
    *_required(sa.LargeBinary, "prose", "other_text"),
)
warnings = _by_url("warnings", *_required(sa.Text, "code"), *_required(Moment, "since"))
memos = _by_url("memos", *_required(sa.Text, "topic", "value"), *_required(Moment, "at"))
snapshots = sa.Table(
    "snapshots",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    *_required(sa.Text, "file", "url", "taken"),
    *_required(sa.BigInteger, "position"),
)
paper_versions = sa.Table(
    "paper_versions",
    metadata,
    sa.Column("paper", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("withdrawn", sa.Boolean),
    sa.Column("record_snapshot", sa.Text),
    sa.Column("page_snapshot", sa.Text),
)
marks = sa.Table(
    "marks",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    *_required(Moment, "at"),
    *_required(sa.Text, "note"),
)
