"""What `verify` does: it reads all of the state, and says what is damaged."""

from provenance.config.keys import Config
from provenance.errors import StateError
from provenance.judge.same_text import with_the_same_text
from provenance.report.stored import stored_reports
from provenance.store.database import open_state
from provenance.store.integrity import check_snapshots, database_faults
from provenance.store.receipts import load_receipts
from provenance.text.words import counted

_MEND_SNAPSHOTS = (
    "Delete the damaged files. Then `provenance history restore` brings them from the snapshot store. "
    "If no store has them, `provenance prune` forgets them. Checks work without them."
)


def verify_state(config: Config) -> tuple[list[str], list[str]]:
    """The faults, and then what else there is to say."""
    faults: list[str] = []
    remarks = []
    try:
        load_receipts(config.state_dir)
    except StateError as error:
        faults.append(str(error))
    try:
        with open_state(config) as state:
            snapshots = check_snapshots(state, with_the_same_text)
            faults += snapshots.faults
            if snapshots.faults:
                remarks.append(_MEND_SNAPSHOTS)
            if snapshots.healed:
                lost = counted(snapshots.healed, "lost snapshot")
                remarks.append(f"For {lost}, another copy with the same text serves.")
            if snapshots.unknown_files:
                remarks.append(
                    f"The database does not know {counted(len(snapshots.unknown_files), 'file')} of snapshots, "
                    "left by a killed run or a lost history. `prune` keeps such files."
                )
            faults += database_faults(state)
            stored_reports(state)
    except StateError as error:
        return [*faults, str(error)], remarks
    if not faults:
        sound = f"No damage in the database or its {counted(snapshots.count, 'snapshot')}."
        remarks.append("There is no history here yet." if state.is_blank else sound)
    return faults, remarks
