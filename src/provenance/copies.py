"""The stored copies of one address, for `show` and `diff`."""

from dataclasses import dataclass

from provenance import registries
from provenance.errors import InputError
from provenance.judge.readings import baseline, with_text
from provenance.model.history import Reading
from provenance.model.web import Response
from provenance.records.files import read_chronicle
from provenance.report.diffs import Passages, changed_passages
from provenance.report.files import stored_report
from provenance.settings import Config
from provenance.store import history, snapshots
from provenance.store.database import State
from provenance.urls import as_address, without_fragment


@dataclass(frozen=True, slots=True)
class Copy:
    """One stored text, labelled by its date or its version."""

    label: str
    snapshot: str


class Copies:
    """All that the state holds about one address."""

    def __init__(self, url: str, config: Config, state: State) -> None:
        self.url = without_fragment(as_address(url.strip()))
        self._config = config
        self._state = state
        found = history.load_history(state, self.url)
        if found is None:
            raise InputError(f"there is no history of {self.url}; give it as the record spells it, after a check")
        self.history = found
        self.results = [r for r in stored_report(state).citations if without_fragment(r.url) == self.url]
        self._paper = next((ref for ref in registries.identify(self.url) if ref.replaces_page), None)

    def all(self) -> list[Copy]:
        """Oldest first."""
        if self._paper is None:
            return [_copy(reading) for reading in self.history.readings]
        versions = history.load_paper_snapshots(self._state, self._paper.id)
        return [Copy(f"v{number}", snapshot) for number, snapshot in versions if self._paper.version in (None, number)]

    def locate(self, copy: Copy) -> str:
        return snapshots.locate(self._state, copy.snapshot)

    def latest(self) -> Response:
        copies = self.all()
        response = snapshots.load(self._state, copies[-1].snapshot) if copies else None
        if response is None:
            raise InputError(f"no snapshot of {self.url} is at hand")
        return response

    def change(self) -> tuple[Copy, Copy, Passages] | None:
        """From the baseline to the latest copy, or None if the address has been read only once."""
        ends = self.all()[-2:] if self._paper else self._baseline_and_latest()
        if len(ends) < 2:
            return None
        old, new = ends
        passages = changed_passages(self._state, old.snapshot, new.snapshot, whole=True) if old != new else ()
        if passages is None:
            raise InputError(
                f"the text of {new.label} is not that of {old.label}, but a snapshot to show how is missing"
            )
        return old, new, passages

    def _baseline_and_latest(self) -> list[Copy]:
        # From the records as they are now, so that accepting a change shows at once.
        cited = read_chronicle(self._config.records).cited
        dates = [citation.accessed_at for _, citation in cited if without_fragment(citation.url) == self.url]
        accessed = min(filter(None, dates or [result.accessed_at for result in self.results]), default=None)
        readings = with_text(self.history.readings)
        before = baseline(self.history, accessed)
        checks = sum(streak.runs for streak in self.history.streaks)
        return [_copy(before), _copy(readings[-1])] if before and len(readings) + checks > 2 else []


def _copy(reading: Reading) -> Copy:
    return Copy(str(reading.at.date()), reading.snapshot)
