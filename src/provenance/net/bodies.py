"""Reading a body with a cap that holds after decompression. httpx's own decoders have none."""

import asyncio
import zlib
from collections.abc import Awaitable, Callable

import brotli
import httpx

LARGE_BYTES = 2**20
PAGE_BYTES = 5 * 2**20
# Enough to recognise an error page, and all that is kept of a body that reached its cap.
GLIMPSE_BYTES = 256 * 2**10


class Undecodable(Exception):
    """The body is not what its Content-Encoding says."""


async def read_body(
    response: httpx.Response, coding: str, cap: int, make_room: Callable[[int], Awaitable[None]]
) -> tuple[bytes, bool]:
    """Returns the body and whether it reached the cap. A large one waits for `make_room`, given its greatest size."""
    coding = coding.strip().lower()
    foreign = coding in ("zstd", "compress") or "," in coding
    compressed = foreign or coding in ("gzip", "x-gzip", "deflate", "br")  # other values, such as "utf-8", are a slip
    decoder: _Zlib | _Brotli | None = None
    parts: list[bytes] = []
    size = 0
    async for chunk in response.aiter_raw():
        if not parts and chunk.lstrip().startswith((b"<", b"%PDF")):
            compressed = False  # some servers label even a plain body
        if compressed and foreign:
            raise Undecodable
        if compressed:
            decoder = decoder or (_Brotli() if coding == "br" else _Zlib(coding, chunk))
            chunk = decoder.decode(chunk, cap - size + 1)
        parts.append(chunk)
        size += len(chunk)
        if size > cap or response.num_bytes_downloaded > cap:
            return b"".join(parts)[:GLIMPSE_BYTES], True
        if size - len(chunk) <= LARGE_BYTES < size:
            declared = "" if compressed else response.headers.get("content-length", "")
            await make_room(min(cap, int(declared)) if declared.isdecimal() else cap)
    if decoder and not decoder.is_finished():
        raise Undecodable
    return b"".join(parts), False


class _Zlib:
    def __init__(self, coding: str, start: bytes) -> None:
        # Servers send "deflate" both with zlib's header and without.
        headerless = coding == "deflate" and start[0] & 0x0F != 8 and start[0] != 0x1F
        self._inflater = zlib.decompressobj(-zlib.MAX_WBITS if headerless else zlib.MAX_WBITS | 32)

    def is_finished(self) -> bool:
        return self._inflater.eof

    def decode(self, chunk: bytes, room: int) -> bytes:
        inflated = bytearray()
        try:
            while chunk and len(inflated) < room:
                if self._inflater.eof:
                    if chunk[0] != 0x1F:  # padding, and not a further gzip member
                        break
                    self._inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
                inflated += self._inflater.decompress(chunk, room - len(inflated))
                chunk = self._inflater.unused_data
        except zlib.error:
            raise Undecodable from None
        return bytes(inflated)


class _Brotli:
    """We never ask for it, but the Wayback Machine replays bodies as they were captured."""

    def __init__(self) -> None:
        self._decompressor = brotli.Decompressor()

    def is_finished(self) -> bool:
        return bool(self._decompressor.is_finished())

    def decode(self, chunk: bytes, room: int) -> bytes:
        try:
            return bytes(self._decompressor.process(chunk, output_buffer_limit=room))
        except brotli.error:
            raise Undecodable from None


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
