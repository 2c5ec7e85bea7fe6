"""What an index says became of each preprint. It is remembered for as long as a search is."""

from collections.abc import Awaitable, Callable, Sequence

from provenance.config.keys import Registries
from provenance.model.history import Additions, UrlHistory
from provenance.model.memos import ENTRY, MATCH, Likeness, Match
from provenance.model.outcomes import RunContext
from provenance.model.questions import Publication
from provenance.model.registries import Unavailable
from provenance.run.store_writer import StoreWriter

Ask = Callable[[Publication], Awaitable[Match | Unavailable]]


class Publications:
    """Only a thorough check asks the index, and every check uses its answers."""

    def __init__(self, ask: Ask, writer: StoreWriter, settings: Registries, run: RunContext) -> None:
        self._ask = ask
        self._writer = writer
        self._settings = settings
        self._run = run
        self._stored: dict[str, UrlHistory] = {}

    async def recall(self, questions: Sequence[Publication]) -> None:
        """All at once, so that those left to ask fill whole batches."""
        self._stored = await self._writer.histories(list(map(_key, questions)))

    async def answer(self, question: Publication) -> Match | Unavailable:
        if not self._settings.search:
            return Match(Likeness.NONE)
        history = self._stored.get(_key(question), UrlHistory())
        known = history.recall(MATCH) or Match(Likeness.NONE)
        if not self._run.thorough or history.is_recent(MATCH, self._run.now):
            return known
        found = await self._ask(question)
        if isinstance(found, Unavailable):
            return known if known.doi else found
        await self._writer.add(Additions(memos=(MATCH.memo(_key(question), found, self._run.now),)))
        return found


def _key(question: Publication) -> str:
    return f"{ENTRY}{question.preprint.registry}:{question.preprint.id}"
