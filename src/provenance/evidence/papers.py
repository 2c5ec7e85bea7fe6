"""The stored versions of many arXiv papers, with one query and each response parsed once."""

from datetime import date
from functools import cached_property

from provenance import registries
from provenance.model.registries import Ref, Version
from provenance.registries.arxiv.api import versions_in
from provenance.store import history, snapshots
from provenance.store.database import State
from provenance.store.history import StoredVersion


def paper_at(url: str) -> Ref | None:
    """Where the registry's record is kept in place of a page."""
    return next((ref for ref in registries.identify(url) if ref.replaces_page), None)


class Papers:
    """A paper's record lies in a response of the API that holds up to a hundred."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._feeds: dict[str, dict[tuple[str, int], Version]] = {}

    @cached_property
    def _stored(self) -> dict[str, list[StoredVersion]]:
        return history.load_stored_versions(self._state)

    def stored(self, paper: Ref) -> list[StoredVersion]:
        """Oldest first. An address that names a version has only that one."""
        return [version for version in self._stored.get(paper.id, ()) if paper.version in (None, version.number)]

    def record(self, stored: StoredVersion) -> Version | None:
        """None if its snapshot is lost."""
        if stored.record is None:
            return None
        if stored.record not in self._feeds:
            feed = snapshots.load(self._state, stored.record)
            self._feeds[stored.record] = versions_in(feed.body) if feed else {}
        return self._feeds[stored.record].get((stored.paper, stored.number))

    def current_on(self, paper: Ref, day: date | None) -> StoredVersion | None:
        """With no day, when we first saw the paper. None if a version that we do not have may have been current."""
        versions = self.stored(paper)
        if paper.version or not versions:
            return next(iter(versions), None)
        day = day or min(version.taken for version in versions).date()
        by_number = {version.number: version for version in versions}
        for number in range(versions[-1].number, 1, -1):
            record = self.record(by_number[number]) if number in by_number else None
            if record is None:
                return None
            if record.released and record.released <= day:
                return by_number[number]
        return by_number.get(1)
