"""Pages that editors saved. Each has a WARC file of its own, from which any machine makes the same reading."""

from datetime import datetime

from provenance.judge.additions import new_reading
from provenance.model.history import Additions, Origin, Reading
from provenance.model.records import Decisions
from provenance.model.web import Fetched, Response
from provenance.store import snapshots
from provenance.store.database import State
from provenance.store.history import load_history, save_additions
from provenance.store.warc import pack_response


def keep_saved_page(state: State, response: Response, sha256: str, now: datetime) -> str:
    """Returns the name of its file, which holds the body even if another does, since it travels alone."""
    snapshot = pack_response(response, sha256, now)
    name = state.warcs.write(snapshot.taken[:10], [snapshot.record], _label(sha256))
    _add_reading(state, name, response, sha256)
    return name


def take_in_saved_pages(state: State, decisions: Decisions) -> list[str]:
    """Adds to the history the saved pages that decisions name. Returns the addresses of those that are not here."""
    absent = []
    for url, decision in decisions.confirmed.items():
        if not decision.saved:
            continue
        known = [reading for reading in _readings(state, url) if reading.snapshot == decision.saved]
        if any(reading.at.date() >= decision.decided for reading in known):
            continue
        if files := _files(state, url, decision.saved):
            latest = max(files)
            _add_reading(state, latest, files[latest], decision.saved)
        elif not known:
            absent.append(url)
    return absent


def _label(sha256: str) -> str:
    return f"saved{sha256[:12]}"


def _readings(state: State, url: str) -> list[Reading]:
    return [reading for reading in load_history(state, url).readings if reading.origin is Origin.EDITOR]


def _files(state: State, url: str, sha256: str) -> dict[str, Response]:
    """By name, those that hold this page of this address."""
    responses = {name: state.warcs.read(name, 0, sha256) for name in state.warcs.files() if _label(sha256) in name}
    return {name: response for name, response in responses.items() if response and response.url == url}


def _add_reading(state: State, name: str, response: Response, sha256: str) -> None:
    from provenance.pages.extract import read_page  # slow to import, and most runs take in no page

    url = response.url
    _, taken = state.warcs.taken(name, 0)
    fetched = Fetched(url, 200, page=read_page(response), sha256=sha256)
    reading = new_reading(fetched, datetime.fromisoformat(taken), Origin.EDITOR)
    snapshots.list_bodies(state, name, {sha256})
    if not any((known.at, known.snapshot) == (reading.at, sha256) for known in _readings(state, url)):
        save_additions(state, [Additions(readings=((url, reading),))])
