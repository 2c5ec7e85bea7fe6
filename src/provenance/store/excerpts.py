"""What has been looked up in snapshots, so that none is parsed twice for one question.

Excerpts are page text, so they lie beside the snapshots and never in the database. Losing them costs only time.
"""

import json
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Any

from provenance.files.atomic import write_atomically
from provenance.model.web import EXTRACTOR
from provenance.version import VERSION

FILE = "excerpts.json"
_MADE_BY = f"{VERSION} {EXTRACTOR}"  # another release may find other excerpts


class Excerpts:
    """JSON values by snapshot and question."""

    def __init__(self, folder: Path | None = None) -> None:
        """With no folder, they last for one run."""
        self._path = folder and folder / FILE
        self._is_changed = False

    @cached_property
    def _found(self) -> dict[str, dict[str, Any]]:
        try:
            stored = json.loads(self._path.read_bytes())[_MADE_BY] if self._path else {}
            return {name: dict(found) for name, found in stored.items()}
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return {}

    def get(self, snapshot: str, question: str) -> Any:
        return self._found.get(snapshot, {}).get(question)

    def put(self, snapshot: str, question: str, value: Any) -> None:
        self._found.setdefault(snapshot, {})[question] = value
        self._is_changed = True

    def keep_only(self, snapshots: Collection[str]) -> None:
        for snapshot in self._found.keys() - snapshots:
            del self._found[snapshot]
            self._is_changed = True

    def save(self) -> None:
        if self._path and self._is_changed:
            write_atomically(self._path, json.dumps({_MADE_BY: self._found}).encode())
            self._is_changed = False
