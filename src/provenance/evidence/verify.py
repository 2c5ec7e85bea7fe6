"""What `verify` does: it reads all of the state, and says what is damaged."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from provenance.config.keys import Config
from provenance.errors import StateError
from provenance.judge.readings import with_the_same_text
from provenance.model.memos import topic_of
from provenance.report.stored import stored_reports
from provenance.store import history, runs, snapshots
from provenance.store.database import State, file_faults, open_state
from provenance.store.receipts import load_receipts
from provenance.store.warc import Damaged
from provenance.text.words import counted

_MEND_SNAPSHOTS = (
    "Delete the damaged files. Then `provenance history restore` brings them from the snapshot store. "
    "If no store has them, `provenance prune` forgets them. Checks work without them."
)


def verify_state(config: Config) -> tuple[list[str], list[str]]:
    """The faults, and then what else there is to say."""
    faults: list[str] = []
    remarks: list[str] = []
    try:
        load_receipts(config.state_dir)
    except StateError as error:
        faults.append(str(error))
    try:
        with open_state(config) as state:
            count = _check_snapshots(state, faults, remarks)
            faults += _database_faults(state)
            stored_reports(state)
    except StateError as error:
        return [*faults, str(error)], remarks
    if not faults:
        sound = f"No damage in the database or its {counted(count, 'snapshot')}."
        remarks.append("There is no history here yet." if state.is_blank else sound)
    return faults, remarks


def _check_snapshots(state: State, faults: list[str], remarks: list[str]) -> int:
    """Adds to both lists, and returns how many are intact. A lost one is no fault while another has its text."""
    rows, present = snapshots.listed(state), state.warcs.files()
    damage, intact, with_bodies = [], set(), set()
    for file in sorted(present):
        try:
            for stored in state.warcs.scan(file):
                intact.add((file, stored.position, stored.digest))
                if stored.has_body:
                    with_bodies.add(file)
        except Damaged as error:
            damage.append(f"{state.warcs.path(file)}: {error}")
    sound = {row.digest for row in rows if (row.file, row.position, row.digest) in intact}
    healed = _healed(state, sound) if len(sound) < len(rows) else set()
    lost = [row for row in rows if row.digest not in sound and row.digest not in healed]
    damage += [f"{state.warcs.path(file)}: missing" for file in sorted({row.file for row in lost} - present)]
    damage += [f"the snapshot of {row.url} from {row.taken} cannot be read" for row in lost if row.file in present]
    if damage:
        faults += damage
        remarks.append(_MEND_SNAPSHOTS)
    if healed:
        remarks.append(f"For {counted(len(healed), 'lost snapshot')}, another copy with the same text serves.")
    if unknown := with_bodies - {row.file for row in rows}:
        remarks.append(
            f"The database does not know {counted(len(unknown), 'file')} of snapshots, "
            "left by a killed run or a lost history. `prune` keeps such files."
        )
    return len(sound)


def _healed(state: State, sound: set[str]) -> set[str]:
    return {
        reading.snapshot
        for urls in history.chunks(history.all_urls(state))
        if _can_load(state, urls)
        for past in history.load_histories(state, urls, ()).values()
        for reading in past.readings
        if reading.snapshot not in sound
        and any(other.snapshot in sound for other in with_the_same_text(past, reading.snapshot))
    }


def _database_faults(state: State) -> Iterator[str]:
    """Every row is read as a check would read it, since the database's own test does not see a changed value."""
    if state.is_blank and (files := state.warcs.files()):
        yield f"the database is missing or empty, beside {counted(len(files), 'file')} of snapshots"
    yield from (f"the database: {line}" for line in file_faults(state))
    for scope in runs.scopes(state):
        runs.trend(state, scope)
    runs.load_marks(state, datetime.now(UTC))
    history.DatabaseStore(state).versions()
    for urls in history.chunks(history.all_urls(state)):
        if not _can_load(state, urls):
            damaged = (url for url in urls if not _can_load(state, [url]))
            yield from (f"the history of {url} is damaged; restore the database from a backup" for url in damaged)


def _can_load(state: State, urls: Sequence[str]) -> bool:
    try:
        for past in history.load_histories(state, urls, ()).values():
            for memo in past.memos.values():
                if topic := topic_of(memo):
                    topic.read(memo.value)
    except (StateError, ValueError, AttributeError, TypeError):
        return False
    return True
