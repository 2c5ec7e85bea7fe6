"""The stored versions of papers, as a registry sees them."""

import asyncio
import hashlib
from collections.abc import Mapping
from datetime import datetime

from provenance.model.history import Additions
from provenance.model.registries import SeenVersion
from provenance.model.web import Response, Snapshot
from provenance.run import parser_calls
from provenance.run.parser_pool import ParserPool
from provenance.run.store_writer import StoreWriter
from provenance.store.interface import VersionUpdate


class StoredVersions:
    """Implements `VersionStore`. It shows the versions as they stood when the run began."""

    def __init__(self, writer: StoreWriter, parsers: ParserPool, now: datetime) -> None:
        self._writer = writer
        self._parsers = parsers
        self._now = now
        self._seen: asyncio.Future[dict[str, dict[int, SeenVersion]]] | None = None

    async def seen_versions(self, paper: str) -> Mapping[int, SeenVersion]:
        self._seen = self._seen or self._writer.run(self._writer.store.versions)
        return (await self._seen).get(paper, {})

    async def keep_record(self, response: Response, versions: list[tuple[str, int]]) -> None:
        if snapshot := await self._snapshot(response):
            updates = [VersionUpdate(paper, number, {"record_snapshot": snapshot.sha256}) for paper, number in versions]
            await self._writer.add(Additions(snapshots=(snapshot,)), versions=updates)

    async def keep_page(self, response: Response | None, paper: str, number: int, *, withdrawn: bool) -> None:
        snapshot = await self._snapshot(response) if response else None
        columns = {"withdrawn": withdrawn, **({"page_snapshot": snapshot.sha256} if snapshot else {})}
        additions = Additions(snapshots=(snapshot,) if snapshot else ())
        await self._writer.add(additions, versions=[VersionUpdate(paper, number, columns)])

    async def _snapshot(self, response: Response) -> Snapshot | None:
        if not self._writer.store.writable:
            return None
        packed = await self._parsers.run(
            parser_calls.pack, response, hashlib.sha256(response.body).hexdigest(), self._now
        )
        return packed if isinstance(packed, Snapshot) else None
