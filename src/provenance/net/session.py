"""What lasts for one visit to an address: its cookies, its redirects, and its share of memory."""

import asyncio
import email.message
import urllib.request
import urllib.response
from collections.abc import Iterable
from http.cookiejar import CookieJar
from io import BytesIO
from typing import Any

from provenance.model.web import Hop


class Allowance:
    """A semaphore for the bytes of large bodies that are in memory at once.

    Takers are served in order, and one that wants more than all of it goes alone.
    """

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


class Session:
    """Pass it again to go on from a page that forwards to another.

    Until it is closed or used again, its latest body counts among the bytes in flight.
    """

    def __init__(self, allowance: Allowance) -> None:
        self.hops: list[Hop] = []
        self._cookies: CookieJar | None = None  # one jar for the whole run would be searched at every request
        self._allowance = allowance
        self._held = 0

    def cookies_for(self, url: str) -> str | None:
        if self._cookies is None:
            return None
        request = urllib.request.Request(url)
        self._cookies.add_cookie_header(request)
        return request.get_header("Cookie")

    def keep_cookies(self, url: str, headers: Iterable[tuple[str, str]]) -> None:
        message = email.message.Message()
        for name, value in headers:
            if name == "set-cookie":
                message[name] = value  # which adds to those of that name
        response: Any = urllib.response.addinfo(BytesIO(), message)
        self._cookies = self._cookies or CookieJar()
        self._cookies.extract_cookies(response, urllib.request.Request(url))

    async def make_room(self, deadline: asyncio.Timeout, size: int) -> None:
        """The wait is not the site's doing, so its deadline stands still meanwhile."""
        seconds = seconds_left(deadline)
        deadline.reschedule(None)
        self._held = await self._allowance.take(size)
        deadline.reschedule(asyncio.get_running_loop().time() + seconds)

    def close(self) -> None:
        self._allowance.give_back(self._held)
        self._held = 0


def seconds_left(deadline: asyncio.Timeout) -> float:
    return (deadline.when() or 0) - asyncio.get_running_loop().time()
