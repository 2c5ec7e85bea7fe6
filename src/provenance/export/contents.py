"""Which stored copies go into a package, and at what address and time a reader finds each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from provenance.config.decisions import load_decisions
from provenance.config.keys import Config
from provenance.evidence.papers import Papers, paper_at
from provenance.judge.readings import at_hand, baselines, earliest_baseline, ever_baselines, first_cited_on
from provenance.model.history import Origin, Reading, UrlHistory
from provenance.model.records import CitedUrl
from provenance.model.registries import Version
from provenance.registries.arxiv import with_addresses
from provenance.registries.arxiv.pages import SITE
from provenance.store.database import State
from provenance.store.history import StoredVersion, chunks, load_histories


@dataclass(frozen=True, slots=True)
class Copy:
    """One snapshot, at a cited address. A capture's time is when the archive made it."""

    url: str
    at: datetime
    snapshot: str
    title: str
    origin: Origin = Origin.LIVE
    final_url: str = ""
    is_shared: bool = False  # a response that describes many papers, to which `url` only redirects


class CopyFinder:
    """Finds every copy that was ever a baseline, and each latest one."""

    def __init__(self, config: Config, state: State) -> None:
        self._state = state
        self._files = state.warcs.whole_files()
        self._papers = Papers(state)
        self._confirmed = load_decisions(config.decisions).confirmed
        self._arxiv = SITE.address_in(config.registries)

    def copies(self, urls: Sequence[CitedUrl]) -> Iterator[list[Copy]]:
        """A list for each address."""
        for chunk in chunks(urls):
            versions = {cited.url: self._versions(cited) for cited in chunk}
            full_texts = [version.full_text for each in versions.values() for _, version in each]
            histories = load_histories(self._state, [*versions, *full_texts], self._files)
            for cited in chunk:
                title = next((citation.title for _, citation in cited.cited_by if citation.title), cited.url)
                readings = self._readings(cited, histories.get(cited.url, UrlHistory()))
                copies = [_of_reading(cited.url, reading, title) for reading in readings]
                copies += _of_paper(cited.url, versions[cited.url], title)
                for _, version in versions[cited.url]:
                    for reading in histories.get(version.full_text, UrlHistory()).readings:
                        copies.append(_of_reading(version.full_text, reading, f"{title} (v{version.number}, PDF)"))
                yield copies

    def _readings(self, cited: CitedUrl, history: UrlHistory) -> list[Reading]:
        """The latest may be someone else's copy, so our own latest goes too, as does what serves for a lost one."""
        first = [earliest_baseline(history, first_cited_on(history, *pair)) for pair in cited.cited_by]
        present = baselines(cited, history, self._confirmed.get(cited.url))
        own = [reading for reading in history.readings if reading.origin is Origin.LIVE]
        wanted = [*first, *ever_baselines(history), *present, *own[-1:], *history.readings[-1:]]
        ids = {each.id for reading in wanted if reading for each in (reading, at_hand(history, reading))}
        return [reading for reading in history.readings if reading.id in ids]

    def _versions(self, cited: CitedUrl) -> list[tuple[StoredVersion, Version]]:
        paper = paper_at(cited.url)
        stored = self._papers.stored(paper) if paper else []
        return [(each, with_addresses(Version(each.number), each.paper, self._arxiv)) for each in stored]


def _of_reading(url: str, reading: Reading, title: str) -> Copy:
    return Copy(url, reading.at, reading.snapshot, title, reading.origin, reading.final_url)


def _of_paper(url: str, versions: list[tuple[StoredVersion, Version]], title: str) -> list[Copy]:
    """Several versions are stored in one second, so each has its own address. The cited one shows the latest."""
    copies = [
        Copy(
            version.address,
            stored.taken,
            stored.snapshot,
            f"{title} (v{stored.number})",
            is_shared=stored.snapshot == stored.record,
        )
        for stored, version in versions
    ]
    return [*copies, *(replace(latest, url=url, title=title) for latest in copies[-1:])]
