"""The entries that have no address: which are searched for, in what order, and what is remembered."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from provenance.checks.interface import Gap
from provenance.checks.unlinked import Searched, check_unlinked, search_for
from provenance.config.keys import Registries
from provenance.judge.evidence import Evidence
from provenance.judge.pending import entry_fingerprint
from provenance.model.history import Additions, UrlHistory
from provenance.model.memos import ENTRY, MATCH
from provenance.model.outcomes import EventOutcome, RunContext
from provenance.model.records import UnlinkedEntry
from provenance.registries.budget import Budget
from provenance.run.sources import Sources
from provenance.run.store_writer import StoreWriter

AT_ONCE = 4  # so that one index is asked about the next entry while the other is asked about this one
NO_LINK = "there is no link or identifier to check"
Checked = tuple[tuple[UnlinkedEntry, EventOutcome], ...]


def not_looked_up(entries: Sequence[UnlinkedEntry], run: RunContext) -> Checked:
    return tuple((each, check_unlinked(each, Searched(gaps=(Gap(NO_LINK),)), run, Evidence())) for each in entries)


class UnlinkedEntries:
    """Searches within the time budget, and then looks up together all the DOIs that were found."""

    def __init__(self, sources: Sources, writer: StoreWriter, settings: Registries, run: RunContext) -> None:
        self._sources = sources
        self._writer = writer
        self._settings = settings
        self._run = run
        self._budget = Budget(settings.time_budget)

    async def check(self, entries: Sequence[UnlinkedEntry], step: Callable[[], None]) -> Checked:
        """`step` is called once for each entry."""
        keys = [ENTRY + entry_fingerprint(entry) for entry in entries]
        stored = await self._writer.histories(keys) if self._settings.search else {}
        searched: dict[int, Searched] = {}
        # Those never searched for go first, so that a short budget reaches them all in the end.
        waiting = iter(sorted(range(len(entries)), key=lambda place: keys[place] in stored))

        async def work() -> None:
            for place in waiting:
                searched[place] = await self._search(entries[place], keys[place], stored.get(keys[place], UrlHistory()))
                step()

        await asyncio.gather(*(work() for _ in range(AT_ONCE)))
        outcomes = await asyncio.gather(
            *(
                self._sources.settle(partial(check_unlinked, entry, searched[place], self._run), entry.name)
                for place, entry in enumerate(entries)
            )
        )
        return tuple(zip(entries, outcomes, strict=True))

    async def _search(self, entry: UnlinkedEntry, key: str, history: UrlHistory) -> Searched:
        """An old answer stands until there is a new one, so that a warning does not come and go."""
        if not entry.is_scholarly or not self._settings.search:
            return Searched(gaps=(Gap(NO_LINK),))
        known = history.recall(MATCH)
        if known and history.is_recent(MATCH, self._run.now):
            return Searched(known)
        if not self._run.thorough:
            return Searched(known, (Gap(f"{NO_LINK}, and only --thorough searches the indexes"),))
        if why := self._budget.why_stop():
            return Searched(known, (Gap(f"{why} before the indexes were searched"),))
        searched = await self._sources.settle(partial(search_for, entry.work), entry.name)
        if not searched.gaps:
            await self._writer.add(Additions(memos=(MATCH.memo(key, searched.match, self._run.now),)))
        return replace(searched, match=searched.match or known)
