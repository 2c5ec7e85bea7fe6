"""Reading a snapshot for its text."""

from provenance.judge.readings import with_the_same_text
from provenance.model.web import Response
from provenance.store import snapshots
from provenance.store.database import State
from provenance.store.history import load_history


def load_copy(state: State, url: str, snapshot: str) -> Response | None:
    """The snapshot, or if it is lost or damaged, another copy of this address with the same text."""
    if response := snapshots.load(state, snapshot):
        return response
    history = load_history(state, url)
    others = (snapshots.load(state, each.snapshot) for each in with_the_same_text(history, snapshot))
    return next(filter(None, others), None)
