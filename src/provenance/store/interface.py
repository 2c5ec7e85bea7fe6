"""What a run needs of the store. This module imports no database, which would double the gate's start-up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from provenance.model.history import Additions, UrlHistory
from provenance.model.registries import SeenVersion
from provenance.model.web import Response
from provenance.store.excerpts import Excerpts

DATABASE_FILE = "history.sqlite"


@dataclass(frozen=True, slots=True)
class VersionUpdate:
    """New values for some columns of one version of a paper."""

    paper: str
    number: int
    columns: Mapping[str, Any]


class Store:
    """One with no history, which keeps nothing. `DatabaseStore` is the real one."""

    writable = False

    def __init__(self) -> None:
        self.excerpts = Excerpts()

    def histories(self, urls: Sequence[str]) -> dict[str, UrlHistory]:
        """Addresses with no history are left out."""
        return {}

    def postponed(self) -> dict[str, datetime]:
        """The addresses whose turn did not come in the last run, and since when they have waited."""
        return {}

    def moves(self) -> dict[str, str]:
        """Where addresses have been seen to redirect to, or were found after they died."""
        return {}

    def versions(self) -> dict[str, dict[int, SeenVersion]]:
        return {}

    def snapshot(self, sha256: str) -> Response | None:
        return None

    def save(self, additions: Sequence[Additions], versions: Sequence[VersionUpdate]) -> None:
        """Called only if it is `writable`."""
        raise NotImplementedError
