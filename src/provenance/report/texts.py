"""The sentences of a stored snapshot."""

from provenance.pages.sentences import Text
from provenance.store import snapshots
from provenance.store.database import State


def stored_text(state: State, snapshot: str) -> Text | None:
    """None if the snapshot is missing."""
    from provenance.pages.extract import read_text_of  # the HTML parser is slow to import, and most runs quote nothing

    response = snapshots.load(state, snapshot)
    return read_text_of(response) if response else None
