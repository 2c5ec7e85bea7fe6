"""Reading a WARC file from end to end, to find its snapshots and any damage."""

import hashlib
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_BODY_DIGEST = re.compile(rb"\r\nWARC-Payload-Digest: sha256:([0-9a-f]{64})")


class Damaged(Exception):
    """A WARC file that cannot be read to its end."""


@dataclass(frozen=True, slots=True)
class Stored:
    """One snapshot in a file: its redirects from `start`, then its own record from `position`."""

    digest: str
    start: int
    position: int
    end: int
    has_body: bool


def scan(path: Path) -> Iterator[Stored]:
    return scan_bytes(path.read_bytes())


def scan_bytes(file: bytes) -> Iterator[Stored]:
    """Reads gzip members itself, because warcio takes a torn last record without complaint."""
    content = memoryview(file)
    start = position = 0
    while position < len(content):
        inflater, record, end = zlib.decompressobj(zlib.MAX_WBITS | 16), b"", position
        try:
            while not inflater.eof and (piece := content[end : end + 2**16]):
                record += inflater.decompress(piece)
                end += len(piece) - len(inflater.unused_data)
        except zlib.error:
            raise Damaged(f"damaged at byte {position}") from None
        if not inflater.eof:
            raise Damaged(f"cut off in the record at byte {position}")
        head, _, block = record.partition(b"\r\n\r\n")
        if stated := _BODY_DIGEST.search(head):
            digest, has_body = stated[1].decode(), b"WARC-Type: response" in head
            if has_body and hashlib.sha256(block.partition(b"\r\n\r\n")[2][:-4]).hexdigest() != digest:
                raise Damaged(f"the body at byte {position} does not match its digest")
            yield Stored(digest, start, position, end, has_body)
            start = end
        position = end
