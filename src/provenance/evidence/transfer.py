"""`history restore` and `history save`. If the history or the snapshots cannot be moved, the other still is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from provenance.config.decisions import load_decisions
from provenance.config.keys import Config
from provenance.errors import ProvenanceError, StateError
from provenance.evidence import snapshot_store
from provenance.evidence.history_branch import restore_history, save_history
from provenance.evidence.saved_pages import take_in_saved_pages
from provenance.evidence.snapshot_store import VARIABLE, StoreError, store_address
from provenance.store import snapshots
from provenance.store.database import exclusive, open_state
from provenance.store.retention import dropped_files
from provenance.store.warc_folder import WarcFolder
from provenance.text.words import counted

_NO_STORE = (
    f"Snapshots are missing here, and neither `snapshot_store` nor {VARIABLE} is set. "
    "`show`, `diff` and `export --format wacz` need them."
)


@dataclass(frozen=True, slots=True)
class Transfer:
    """Where the history is kept, and how to tell the user."""

    config: Config
    remote: str
    branch: str
    say: Callable[[str], None]
    warn: Callable[[str], None]

    def restore(self, *, force: bool = False) -> None:
        """A check can do without the snapshots, so a store that fails is only a warning."""
        _do_all(
            lambda: self.say(restore_history(self.config, self.remote, self.branch, self.warn, force=force)),
            self._restore_snapshots,
        )

    def save(self) -> None:
        """The snapshots go first, so that whoever restores the history finds them."""
        _do_all(self._upload, lambda: self.say(save_history(self.config, self.remote, self.branch, self.warn)))

    def _restore_snapshots(self) -> None:
        if store_address(self.config):
            self._bring_missing()
        elif not self.config.database_url:
            with open_state(self.config, migrate=False) as state:
                if {row.file for row in snapshots.listed(state)} - state.warcs.whole_files():
                    self.say(_NO_STORE)
        try:
            decisions = load_decisions(self.config.decisions)
        except ProvenanceError as error:
            self.warn(f"Saved pages were not looked for: {error}")
            return
        if any(decision.saved for decision in decisions.confirmed.values()):
            with open_state(self.config, write=True) as state:
                take_in_saved_pages(state, decisions)

    def _bring_missing(self) -> None:
        try:
            with open_state(self.config, write=True) as state:
                self._download(state.warcs, dropped_files(state))
                snapshots.list_found_bodies(state)
        except StateError:
            # Only the history knows what `prune` dropped. Those files come too, and the next restore deletes them.
            with exclusive(self.config.state_dir, "writer"):
                self._download(WarcFolder(self.config.state_dir), {})
            raise

    def _download(self, warcs: WarcFolder, dropped: Mapping[str, str]) -> None:
        try:
            moved = snapshot_store.download(self.config, warcs, dropped)
        except StoreError as error:
            self.warn(f"Snapshots were not restored, so copies and diffs may be missing: {error}")
            return
        for name in moved.damaged:
            self.warn(f"{name} is damaged in the snapshot store, and was not restored.")
        self.say(f"Restored {counted(len(moved.files), 'file')} of snapshots from the store.")

    def _upload(self) -> None:
        if not store_address(self.config):
            return
        warcs = WarcFolder(self.config.state_dir)
        with exclusive(self.config.state_dir, "writer"):
            try:
                moved = snapshot_store.upload(self.config, warcs, warcs.files())
            except StoreError as error:
                way_on = f"The snapshots are still in {warcs.folder}, and the next `history save` there adds them."
                raise StoreError(f"{error}\n{way_on}") from None
        for name in moved.damaged:
            self.warn(f"{name} is damaged, and was not added to the snapshot store; see `provenance verify`.")
        self.say(f"Added {counted(len(moved.files), 'file')} of snapshots to the store.")


def _do_all(*steps: Callable[[], None]) -> None:
    """Those that fail are raised at the end as one error, with the exit code of the first."""
    failures = []
    for step in steps:
        try:
            step()
        except ProvenanceError as error:
            failures.append(error)
    if failures:
        raise type(failures[0])("\n".join(dict.fromkeys(map(str, failures))))
