"""Reading a body with a cap that holds after decompression. httpx's own decoders have none."""

import zlib

import httpx

PAGE_BYTES = 5 * 2**20
# Enough to recognise an error page, and all that is kept of a body that reached its cap.
GLIMPSE_BYTES = 256 * 2**10


class Undecodable(Exception):
    """The body is not what its Content-Encoding says."""


async def read_body(response: httpx.Response, coding: str, cap: int) -> tuple[bytes, bool]:
    """Returns the body and whether it reached the cap."""
    coding = coding.strip().lower()
    foreign = coding in ("br", "zstd", "compress") or "," in coding
    compressed = foreign or coding in ("gzip", "x-gzip", "deflate")  # other values, such as "utf-8", are a slip
    inflater = None
    parts: list[bytes] = []
    size = 0
    async for chunk in response.aiter_raw():
        if not parts and chunk.lstrip().startswith((b"<", b"%PDF")):
            compressed = False  # some servers label even a plain body
        if compressed and foreign:
            raise Undecodable
        if compressed:
            inflater = inflater or zlib.decompressobj(_window(coding, chunk))
            inflater, chunk = _inflate(inflater, chunk, cap - size + 1)
        parts.append(chunk)
        size += len(chunk)
        if size > cap or response.num_bytes_downloaded > cap:
            return b"".join(parts)[:GLIMPSE_BYTES], True
    if inflater and not inflater.eof:
        raise Undecodable
    return b"".join(parts), False


def _window(coding: str, start: bytes) -> int:
    """Servers send "deflate" both with zlib's header and without."""
    headerless = coding == "deflate" and start[0] & 0x0F != 8 and start[0] != 0x1F
    return -zlib.MAX_WBITS if headerless else zlib.MAX_WBITS | 32


def _inflate(inflater: "zlib._Decompress", chunk: bytes, room: int) -> tuple["zlib._Decompress", bytes]:
    inflated = bytearray()
    try:
        while chunk and len(inflated) < room:
            if inflater.eof:
                if chunk[0] != 0x1F:  # padding, and not a further gzip member
                    break
                inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
            inflated += inflater.decompress(chunk, room - len(inflated))
            chunk = inflater.unused_data
    except zlib.error:
        raise Undecodable from None
    return inflater, bytes(inflated)
