"""The stored copies of one address, for `show` and `diff`."""

from dataclasses import dataclass
from datetime import date

from provenance.config.decisions import load_decisions
from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.evidence.papers import Papers, paper_at
from provenance.evidence.stored_texts import as_they_stand
from provenance.judge.readings import baseline, baseline_of, with_text, with_the_same_text
from provenance.model.history import Origin, Reading, UrlHistory
from provenance.model.report import Result
from provenance.model.web import Response
from provenance.pages.extract import read_text_of
from provenance.records.files import read_configured
from provenance.report.diffs import Passages, load_copy, whole_diff
from provenance.report.stored import latest_results
from provenance.store import snapshots
from provenance.store.database import State
from provenance.store.history import StoredVersion, load_history
from provenance.text.sentences import Text
from provenance.text.urls import as_address, without_fragment

_WHOSE = {Origin.LIVE: "", Origin.ARCHIVE: " (the Wayback Machine's)", Origin.EDITOR: " (saved from a browser)"}


@dataclass(frozen=True, slots=True)
class Copy:
    """One stored text, labelled by its date or its version."""

    label: str
    day: date
    snapshot: str
    version: StoredVersion | None = None


class Copies:
    """All that the state holds about one address."""

    def __init__(self, url: str, config: Config, state: State) -> None:
        self.url = without_fragment(as_address(url.strip()))
        self._config = config
        self._state = state
        self.history = load_history(state, self.url, state.warcs.whole_files())
        if self.history == UrlHistory():
            raise InputError(f"there is no history of {self.url}; give it as the record spells it, after a check")
        self.results = [result for result in latest_results(state) if without_fragment(result.url) == self.url]
        self._paper = paper_at(self.url)
        self._papers = Papers(state)

    def all(self) -> list[Copy]:
        """Oldest first."""
        if self._paper is None:
            return [_copy(reading) for reading in self.history.readings]
        versions = self._papers.stored(self._paper)
        return [Copy(f"v{version.number}", version.taken.date(), version.snapshot, version) for version in versions]

    def citations(self) -> list[Result]:
        return as_they_stand(self.results, self._config, self._state)

    def locate(self, copy: Copy) -> str:
        if other := self.substitute(copy):
            return f"missing; the copy of {other.label} has the same text"
        return snapshots.locate(self._state, copy.snapshot)

    def substitute(self, copy: Copy) -> Copy | None:
        """The copy that is read in place of this one, if this one is lost."""
        if snapshots.load(self._state, copy.snapshot):
            return None
        others = with_the_same_text(self.history, copy.snapshot)
        return next((_copy(other) for other in others if snapshots.load(self._state, other.snapshot)), None)

    def at(self, day: date | None) -> Copy:
        """The last on or before a day, or else the earliest. With no day, the latest."""
        copies = self.all()
        if not copies:
            raise InputError(f"no copy of {self.url} has been stored")
        if day and not self._paper and (reading := baseline(self.history, day)):
            return _copy(reading)
        earlier = [copy for copy in copies if day is None or copy.day <= day]
        return earlier[-1] if earlier else copies[0]

    def response(self, copy: Copy) -> Response:
        response = load_copy(self._state, self.url, copy.snapshot)
        if response is None:
            raise InputError(f"the snapshot of {self.url} from {copy.label} is missing")
        return response

    def text(self, copy: Copy) -> Text:
        """A paper's record lies in a response that holds many, so only its title and abstract are taken."""
        if copy.version and (record := self._papers.record(copy.version)):
            described = "\n\n".join((*record.titles, record.abstract)).encode()
            return read_text_of(Response(self.url, 200, {"content-type": "text/plain"}, described))
        return read_text_of(self.response(copy))

    def change(self, since: date | None) -> tuple[Copy, Copy, Passages] | None:
        """From a day, or from the baseline, to the latest copy. None if the address has been read only once."""
        copies = self.all()
        checks = sum(streak.runs for streak in self.history.streaks)
        if not copies or (len(copies) == 1 and (self._paper or checks <= 1)):
            return None
        old, new = self.at(since) if since else self._baseline(), copies[-1]
        return old, new, whole_diff(self.text(old), self.text(new)) if old != new else ()

    def _baseline(self) -> Copy:
        """From the records as they are now, so that accepting a change shows at once."""
        if self._paper or not with_text(self.history.readings):
            return self.all()[-2:][0]
        confirmation = load_decisions(self._config.decisions).confirmed.get(self.url)
        cited = [pair for pair in read_configured(self._config).cited if without_fragment(pair[1].url) == self.url]
        readings = [baseline_of(self.history, event, citation, confirmation) for event, citation in cited]
        readings = readings or [baseline(self.history, result.accessed_at) for result in self.results]
        return min(map(_copy, filter(None, readings)), key=lambda copy: copy.day, default=self.all()[0])


def _copy(reading: Reading) -> Copy:
    return Copy(f"{reading.at.date()}{_WHOSE[reading.origin]}", reading.at.date(), reading.snapshot)
