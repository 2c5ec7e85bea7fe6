"""Gathering single lookups into the batches that an API prefers."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from itertools import islice
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
GATHER_SECONDS = 0.02


class Batcher(Generic[K, V]):
    """Keys that are asked for while the API's turn is awaited share one request. Each is asked for once."""

    def __init__(
        self,
        fetch: Callable[[Sequence[K]], Awaitable[Sequence[V]]],
        size: int,
        wait: Callable[[], float],
        tasks: asyncio.TaskGroup,
    ) -> None:
        """`fetch` answers keys in their order, and `wait` gives the seconds until it may be called."""
        self._fetch = fetch
        self._size = size
        self._wait = wait
        self._tasks = tasks
        self._answers: dict[K, asyncio.Future[V]] = {}
        self._waiting: dict[K, None] = {}

    def get(self, key: K) -> Awaitable[V]:
        if key not in self._answers:
            if not self._waiting:
                self._tasks.create_task(self._drain())
            self._answers[key] = asyncio.Future()
            self._waiting[key] = None
        return asyncio.shield(self._answers[key])

    async def _drain(self) -> None:
        while self._waiting:
            await asyncio.sleep(max(GATHER_SECONDS, self._wait()))
            batch = list(islice(self._waiting, self._size))
            await self._answer(batch)
            for key in batch:
                del self._waiting[key]

    async def _answer(self, keys: Sequence[K]) -> None:
        """A batch that raises is halved until the key at fault stands alone, so that it costs no other."""
        try:
            answers = list(zip(keys, await self._fetch(keys), strict=True))
        except Exception as error:
            if len(keys) == 1:
                self._answers[keys[0]].set_exception(error)
            else:
                await self._answer(keys[: len(keys) // 2])
                await self._answer(keys[len(keys) // 2 :])
        else:
            for key, answer in answers:
                self._answers[key].set_result(answer)
