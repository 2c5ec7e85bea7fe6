"""Responses as WARC records, and back."""

import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from http.client import responses
from typing import IO, Any

from warcio.archiveiterator import ArchiveIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from provenance.model.web import Response, Snapshot, split_headers

# The body is stored decoded, and cookies are nobody else's business.
_DROPPED = frozenset({"content-encoding", "transfer-encoding", "content-length", "set-cookie"})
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


def pack_response(response: Response, sha256: str, now: datetime) -> Snapshot:
    """Redirects get records too, so that a replay leads from the cited address to the page."""
    taken = f"{now:%Y-%m-%dT%H:%M:%SZ}"
    addresses = [*(hop.url for hop in response.hops), response.url]
    redirects = b"".join(
        _response(hop.url, taken, hop.status, [_pointing(hop.status, target)], b"")
        for hop, target in zip(response.hops, addresses[1:], strict=True)
        if hop.url != response.url
    )
    headers = [(name, value) for name, value in response.all_headers if name not in _DROPPED and value.isascii()]
    record = _response(response.url, taken, response.status, headers, response.body, sha256)
    return Snapshot(sha256, response.url, taken, response.headers.get("content-type", ""), redirects, record)


def revisit(snapshot: Snapshot, original_url: str, original_taken: str) -> bytes:
    """Stands for a body that is stored already."""
    writer = WARCWriter(buffer := io.BytesIO(), gzip=True)
    content_type = snapshot.content_type.encode("ascii", "ignore").decode()
    record = writer.create_revisit_record(
        snapshot.url,
        f"sha256:{snapshot.sha256}",
        original_url,
        original_taken,
        _status(200, [("content-type", content_type)]),
        {"WARC-Date": snapshot.taken},
    )
    writer.write_record(record)
    return buffer.getvalue()


def read_response(stream: IO[bytes]) -> Response:
    """The response record at the stream's position."""
    record = next(iter(ArchiveIterator(stream)))
    headers, repeated = split_headers([(name.lower(), value) for name, value in record.http_headers.headers])
    status = int(record.http_headers.get_statuscode())
    return Response(record.rec_headers["WARC-Target-URI"], status, headers, record.raw_stream.read(), repeated=repeated)


def read_taken(stream: IO[bytes]) -> tuple[str, str]:
    """The address and the time of the record at the stream's position."""
    headers = next(iter(ArchiveIterator(stream))).rec_headers
    return headers["WARC-Target-URI"], headers["WARC-Date"]


def scan(file: bytes) -> Iterator[Stored]:
    """A file's snapshots. It reads gzip members itself, because warcio takes a torn last record without complaint."""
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


def _pointing(status: int, target: str) -> tuple[str, str]:
    return ("location", target) if status >= 300 else ("refresh", f"0; url={target}")


def _status(status: int, headers: Iterable[tuple[str, str]]) -> Any:
    return StatusAndHeaders(f"{status} {responses.get(status, 'Unknown')}", list(headers), protocol="HTTP/1.1")


def _response(
    url: str, taken: str, status: int, headers: list[tuple[str, str]], body: bytes, sha256: str = ""
) -> bytes:
    writer = WARCWriter(buffer := io.BytesIO(), gzip=False)
    record = writer.create_warc_record(
        url,
        "response",
        payload=io.BytesIO(body),
        length=len(body),
        http_headers=_status(status, [*headers, ("content-length", str(len(body)))]),
        warc_headers_dict={"WARC-Date": taken} | ({"WARC-Payload-Digest": f"sha256:{sha256}"} if sha256 else {}),
    )
    writer.write_record(record)
    # warcio's own gzip is fixed at the slowest level.
    return gzip.compress(buffer.getvalue(), compresslevel=1, mtime=0)
