"""Semantic Scholar's records of preprints, which it merges with their published versions."""

from collections.abc import Sequence
from dataclasses import replace

from provenance.model.memos import Likeness, Match
from provenance.model.questions import Publication
from provenance.model.registries import Absent, IndexedWork, Unavailable
from provenance.registries.batching import Batcher
from provenance.registries.interface import Context
from provenance.registries.json_api import AS_JSON
from provenance.registries.semantic_scholar.api import FIELDS, Api, indexed_work

BATCH = 500  # the most that it allows


class Papers:
    """Answers `Publication`, in batches."""

    def __init__(self, context: Context, api: Api) -> None:
        self._api = api
        self._batches = Batcher(self._batch, BATCH, lambda: 0, context.tasks)

    async def publication(self, question: Publication) -> Match | Unavailable:
        ref = question.preprint
        found = await self._batches.get(f"{ref.registry.upper()}:{ref.id}")
        if isinstance(found, IndexedWork):
            return Match(Likeness.VERSION, found.record.agency, found.doi or "")
        return found or Match(Likeness.NONE)

    async def _batch(self, ids: Sequence[str]) -> Sequence[IndexedWork | Unavailable | None]:
        found = await self._api.ask(
            f"/paper/batch?fields={FIELDS}",
            lambda data: [indexed_work(paper) if paper else None for _, paper in zip(ids, data, strict=True)],
            replace(AS_JSON, json={"ids": list(ids)}),
        )
        return found if isinstance(found, list) else [None if isinstance(found, Absent) else found] * len(ids)
