"""The store as the event loop sees it: batched, and on a thread of its own."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from provenance.model.history import UrlHistory
from provenance.model.web import Snapshot
from provenance.store import history
from provenance.store.database import State

PASTS_AT_ONCE = 200
BATCH = 400
BATCH_BYTES = 8 * 2**20
BATCH_SECONDS = 30  # the most work that a kill can waste
T = TypeVar("T")


class StoreWriter:
    def __init__(self, state: State, urls: Sequence[str]) -> None:
        """Histories are loaded a chunk at a time as they are reached, so `urls` should be in the order of work."""
        self.pending = history.PendingWrites()
        self._state, self._urls = state, urls
        self._chunk_of = {url: place // PASTS_AT_ONCE for place, url in enumerate(urls)}
        self._chunks: dict[int, asyncio.Future[dict[str, UrlHistory]]] = {}
        self._files = state.warcs.files()
        self._thread = ThreadPoolExecutor(1, "store")
        self._bytes, self._saved_at = 0, time.monotonic()

    def run(self, work: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, work, self._state, *arguments)

    async def past(self, url: str) -> UrlHistory:
        """Each is handed out once, and then forgotten."""
        chunk = self._chunk_of.pop(url)
        if chunk not in self._chunks:
            urls = self._urls[chunk * PASTS_AT_ONCE : (chunk + 1) * PASTS_AT_ONCE]
            self._chunks[chunk] = self.run(history.load_histories, urls, self._files)
        return (await self._chunks[chunk]).pop(url, None) or UrlHistory()

    def add_snapshot(self, snapshot: Snapshot) -> None:
        self.pending.snapshots.append(snapshot)
        self._bytes += len(snapshot.record)

    async def save_if_due(self) -> None:
        large = len(self.pending.readings) >= BATCH or self._bytes > BATCH_BYTES
        if large or time.monotonic() - self._saved_at > BATCH_SECONDS:
            await self.save()

    async def save(self) -> None:
        pending, self.pending = self.pending, history.PendingWrites()
        self._bytes, self._saved_at = 0, time.monotonic()
        if self._state.writable and pending != self.pending:
            await self.run(history.save_pending, pending)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
