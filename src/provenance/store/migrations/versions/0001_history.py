"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_TEXT, _NUMBER, _LARGE, _BYTES = sa.Text(), sa.Integer(), sa.BigInteger(), sa.LargeBinary()


def _create(name: str, keys: dict[str, Any], required: dict[str, Any], optional: dict[str, Any]) -> None:
    op.create_table(
        name,
        *(sa.Column(column, kind, primary_key=True) for column, kind in keys.items()),
        *(sa.Column(column, kind, nullable=False) for column, kind in required.items()),
        *(sa.Column(column, kind) for column, kind in optional.items()),
    )
    if "url" in required and "id" in keys:
        # PostgreSQL's ordinary indexes refuse a value as long as a URL can be.
        op.create_index(f"{name}_by_url", name, ["url"], postgresql_using="hash")


def upgrade() -> None:
    counts = dict.fromkeys(("alive", "warned", "unknown", "dead"), _NUMBER)
    run = {"at": _LARGE, "scope": _TEXT, "outcome": _TEXT, "conclusive": sa.Boolean(), **counts}
    _create("runs", {"id": _NUMBER}, run, {"report": _BYTES})
    streak = {"url": _TEXT, "verdict": _TEXT, "reason": _TEXT, "first": _LARGE, "last": _LARGE, "runs": _NUMBER}
    _create("spells", {"id": _NUMBER}, streak, {})
    texts = dict.fromkeys(("url", "final_url", "page", "snapshot", "etag", "body_digest"), _TEXT)
    _create("readings", {"id": _NUMBER}, {**texts, "at": _LARGE, "prose": _BYTES, "other_text": _BYTES}, {})
    _create("warnings", {"id": _NUMBER}, {"url": _TEXT, "code": _TEXT, "since": _LARGE}, {})
    _create("captures", {"id": _NUMBER}, {"url": _TEXT, "near": _TEXT, "capture": _TEXT, "day": sa.Date()}, {})
    _create("snapshots", {"digest": _TEXT}, {"file": _TEXT, "url": _TEXT, "taken": _TEXT, "position": _LARGE}, {})
    version = {"withdrawn": sa.Boolean(), "record_snapshot": _TEXT, "page_snapshot": _TEXT}
    _create("paper_versions", {"paper": _TEXT, "number": _NUMBER}, {}, version)
    _create("marks", {"name": _TEXT}, {"at": _LARGE, "note": _TEXT}, {})
