"""Readings get an origin and are never altered again, so what used to change moves to tables of its own."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("readings", sa.Column("origin", sa.Text, nullable=False, server_default="live"))
    op.create_table(
        "reparsed",
        sa.Column("snapshot", sa.Text, primary_key=True),
        sa.Column("extractor", sa.Integer, primary_key=True),
        sa.Column("page", sa.Text, nullable=False),
        sa.Column("prose", sa.LargeBinary, nullable=False),
        sa.Column("other_text", sa.LargeBinary, nullable=False),
    )
    memos = op.create_table(
        "memos",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("url", "topic", "value")),
        sa.Column("at", sa.BigInteger, nullable=False),
    )
    op.create_index("memos_by_url", "memos", ["url"], postgresql_using="hash")

    connection = op.get_bind()
    last_run = connection.scalar(sa.text("select max(at) from runs")) or 0
    values = {}
    for url, near, capture, day in connection.execute(
        sa.text("select url, near, capture, day from captures order by id")
    ):
        values[url, f"capture:{near}"] = f"{day} {capture}"
    latest = sa.text("select url, snapshot, final_url, etag, body_digest from readings order by id")
    for url, *response in connection.execute(latest):
        values[url, "last_fetch"] = json.dumps(response)
    rows = [{"url": url, "topic": topic, "value": value, "at": last_run} for (url, topic), value in values.items()]
    op.bulk_insert(memos, rows)
    op.drop_table("captures")
