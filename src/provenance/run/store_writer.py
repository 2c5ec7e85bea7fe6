"""The store as the event loop sees it: batched, and on a thread of its own."""

import asyncio
import io
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from provenance.model.history import Additions, UrlHistory
from provenance.model.web import Response, Snapshot
from provenance.store.interface import Store, VersionUpdate

HISTORIES_AT_ONCE = 200
BATCH = 400
BATCH_BYTES = 8 * 2**20
BATCH_SECONDS = 30  # the most work that a kill can waste
_NOTHING = Additions()
T = TypeVar("T")


class StoreWriter:
    """Loads histories as they are reached, and saves what a run adds in batches."""

    def __init__(self, store: Store, urls: Sequence[str]) -> None:
        """Histories are loaded a chunk at a time, so `urls` should be in the order of work."""
        self.store = store
        self._urls = urls
        self._chunk_of = {url: place // HISTORIES_AT_ONCE for place, url in enumerate(urls)}
        self._chunks: dict[int, asyncio.Future[dict[str, UrlHistory]]] = {}
        self._thread = ThreadPoolExecutor(1, "store")
        self._additions: list[Additions] = []
        self._versions: list[VersionUpdate] = []
        self._unsaved: dict[str, Snapshot] = {}
        self._lent: WeakValueDictionary[str, Snapshot] = WeakValueDictionary()
        self._bytes = 0
        self._saved_at = time.monotonic()

    def run(self, work: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        """Calls one of the store's methods on its thread."""
        return asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    async def history_of(self, url: str) -> UrlHistory:
        """Each is handed out once, and then forgotten."""
        chunk = self._chunk_of.pop(url)
        if chunk not in self._chunks:
            urls = self._urls[chunk * HISTORIES_AT_ONCE : (chunk + 1) * HISTORIES_AT_ONCE]
            self._chunks[chunk] = self.run(self.store.histories, urls)
        return (await self._chunks[chunk]).pop(url, None) or UrlHistory()

    async def other_history(self, url: str) -> UrlHistory:
        """That of an address which the run may not cite."""
        return (await self.run(self.store.histories, [url])).get(url) or UrlHistory()

    async def histories(self, urls: Sequence[str]) -> dict[str, UrlHistory]:
        """The same for many. Those with no history are left out."""
        histories: dict[str, UrlHistory] = {}
        for start in range(0, len(urls), HISTORIES_AT_ONCE):
            histories |= await self.run(self.store.histories, urls[start : start + HISTORIES_AT_ONCE])
        return histories

    def lend(self, snapshot: Snapshot) -> None:
        """Lets a snapshot be read for as long as some rule holds it, since a rule's additions come only at its end."""
        self._lent[snapshot.sha256] = snapshot

    def snapshot(self, sha256: str) -> asyncio.Future[Response | None]:
        unsaved = self._unsaved.get(sha256) or self._lent.get(sha256)
        return self.run(_unpacked, unsaved) if unsaved else self.run(self.store.snapshot, sha256)

    async def add(self, *additions: Additions, versions: Sequence[VersionUpdate] = ()) -> None:
        self._versions += versions
        for addition in additions:
            if addition != _NOTHING:
                self._additions.append(addition)
            for snapshot in addition.snapshots:
                self._unsaved[snapshot.sha256] = snapshot
                self._bytes += len(snapshot.record)
        is_large = len(self._additions) >= BATCH or self._bytes > BATCH_BYTES
        if is_large or time.monotonic() - self._saved_at > BATCH_SECONDS:
            await self.save()

    async def save(self) -> None:
        additions, self._additions = self._additions, []
        versions, self._versions = self._versions, []
        self._unsaved = {}
        self._bytes = 0
        self._saved_at = time.monotonic()
        if self.store.writable and (additions or versions):
            await self.run(self.store.save, additions, versions)

    async def finish(self) -> None:
        await self.save()
        if self.store.writable:
            await self.run(self.store.excerpts.save)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)


def _unpacked(snapshot: Snapshot) -> Response:
    from provenance.store.warc import read_response  # most runs never read a snapshot

    return read_response(io.BytesIO(snapshot.record))
