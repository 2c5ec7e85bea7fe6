"""A bound on the bytes of large bodies that are in memory at once."""

import asyncio


class Allowance:
    """A semaphore that counts bytes. Takers are served in order, and one that wants more than all of it goes alone."""

    def __init__(self, most: int) -> None:
        self._most = self._free = most
        self._turn = asyncio.Lock()
        self._returned = asyncio.Event()

    async def take(self, size: int) -> int:
        """Returns the amount to give back."""
        size = min(size, self._most)
        async with self._turn:
            while self._free < size:
                self._returned.clear()
                await self._returned.wait()
            self._free -= size
        return size

    def give_back(self, size: int) -> None:
        self._free += size
        self._returned.set()
