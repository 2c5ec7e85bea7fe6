"""Copies as a WACZ 1.1.1 package. One body at a time is in memory, beside the index."""

import gzip
import hashlib
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.client import responses
from typing import BinaryIO
from urllib.parse import quote, unquote_to_bytes, urlsplit

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from provenance.export.contents import Copy
from provenance.model.web import Response
from provenance.net.addresses import requestable
from provenance.report.escaping import href
from provenance.store import snapshots
from provenance.store.database import State
from provenance.version import VERSION

WARC_NAME = "data.warc.gz"
TITLE = "Sources as they were cited"
_WWW = re.compile(r"^www\d*\.")
_NOT_ESCAPED = "!\"$&'()*+,-./:;<=>?@[\\]^_`{|}~"


@dataclass
class Packed:
    """How many copies went in, and the addresses of those that could not be read."""

    copies: int = 0
    lost: set[str] = field(default_factory=set)


def write_wacz(stream: BinaryIO, copies: Iterable[Copy], state: State) -> Packed:
    archive = _Archive(state)
    with zipfile.ZipFile(stream, "w") as package:
        resources = [_add(package, f"archive/{WARC_NAME}", archive.records(copies))]
        resources.append(_add(package, "indexes/index.cdx", sorted(archive.index)))
        resources.append(_add(package, "pages/pages.jsonl", archive.pages))
        manifest = {
            "profile": "data-package",
            "wacz_version": "1.1.1",
            "title": TITLE,
            "created": _timestamp(datetime.now(UTC)),
            "software": f"provenance {VERSION}",
            "resources": resources,
        }
        added = _add(package, "datapackage.json", [_line(manifest)])
        _add(package, "datapackage-digest.json", [_line({"path": added["path"], "hash": added["hash"]})])
    return archive.packed


class _Archive:
    """Makes the WARC file's records, and gathers the index and the list of pages as it goes.

    Every copy has its own body, at the cited address. So none depends on another event's record, and no redirect
    leads back to its own key, as one from http to https would.
    """

    def __init__(self, state: State) -> None:
        self.packed = Packed()
        self.index: list[bytes] = []
        self.pages = [_line({"format": "json-pages-1.0", "id": "pages", "title": TITLE})]
        self._state = state
        self._size = 0
        self._done: set[tuple[str, datetime, str]] = set()
        self._shared: dict[str, str] = {}  # by snapshot, the address at which it has been written

    def records(self, copies: Iterable[Copy]) -> Iterator[bytes]:
        for copy in copies:
            if (copy.url, copy.at, copy.snapshot) not in self._done:
                self._done.add((copy.url, copy.at, copy.snapshot))
                yield from self._records_of(copy)

    def _records_of(self, copy: Copy) -> Iterator[bytes]:
        if copy.snapshot not in self._shared:
            response = snapshots.load(self._state, copy.snapshot)
            if response is None:
                self.packed.lost.add(copy.url)
                return
            if copy.is_shared:
                self._shared[copy.snapshot] = response.url
            yield self._record(response.url if copy.is_shared else copy.url, copy, response)
        if target := self._shared.get(copy.snapshot):
            yield self._record(copy.url, copy, Response(copy.url, 302, {"location": target, "content-length": "0"}))
        self.packed.copies += 1
        page = {"id": str(self.packed.copies), "url": _normalised(copy.url), "ts": _timestamp(copy.at)}
        self.pages.append(_line({**page, "title": copy.title}))

    def _record(self, address: str, copy: Copy, response: Response) -> bytes:
        url, digest = _normalised(address), f"sha256:{hashlib.sha256(response.body).hexdigest()}"
        about = {"WARC-Date": _timestamp(copy.at), "WARC-Payload-Digest": digest, "Provenance-Origin": copy.origin}
        if (source := _normalised(copy.final_url or response.url)) != url:
            about["WARC-Source-URI"] = source
        record = _response_record(url, response, about)
        entry = {
            "url": url,
            "digest": digest,
            "mime": response.headers.get("content-type", "unk").partition(";")[0].strip(),
            "status": str(response.status),
            "filename": WARC_NAME,
            "offset": str(self._size),
            "length": str(len(record)),
        }
        self.index += [f"{key} {copy.at:%Y%m%d%H%M%S} ".encode() + _line(entry) for key in keys_of(url)]
        self._size += len(record)
        return record


def _response_record(url: str, response: Response, about: dict[str, str]) -> bytes:
    writer = WARCWriter(buffer := io.BytesIO(), gzip=False)
    status = f"{response.status} {responses.get(response.status, 'Unknown')}"
    record = writer.create_warc_record(
        url,
        "response",
        payload=io.BytesIO(response.body),
        length=len(response.body),
        http_headers=StatusAndHeaders(status, response.all_headers, protocol="HTTP/1.1"),
        warc_headers_dict=about,
    )
    writer.write_record(record)
    return gzip.compress(buffer.getvalue(), compresslevel=1, mtime=0)  # warcio's own is fixed at the slowest level


def _add(package: zipfile.ZipFile, path: str, parts: Iterable[bytes]) -> dict[str, object]:
    """Stores a file uncompressed, since readers ask for ranges of bytes, and returns its line of the manifest."""
    entry, digest = zipfile.ZipInfo(path, datetime.now(UTC).timetuple()[:6]), hashlib.sha256()
    entry.external_attr = 0o100644 << 16
    with package.open(entry, "w", force_zip64=path.startswith("archive/")) as file:
        for part in parts:
            file.write(part)
            digest.update(part)
    return {
        "name": path.rpartition("/")[2],
        "path": path,
        "type": "file",  # or the `wacz` validator takes pages.jsonl for a table
        "hash": f"sha256:{digest.hexdigest()}",
        "bytes": entry.file_size,
    }


def _normalised(url: str) -> str:
    """As a browser would ask for it."""
    return str(requestable(url) or href(url))


def _timestamp(at: datetime) -> str:
    return f"{at:%Y-%m-%dT%H:%M:%SZ}"


def _line(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"


def keys_of(url: str) -> set[str]:
    """The keys under which a replay tool looks a normalised address up in the index.

    Readers differ: one follows the CDXJ specification to the letter, and pywb simplifies the address further.
    """
    parts = urlsplit(url.lower())
    host, port = parts.hostname or "", f":{parts.port}" if parts.port else ""
    literal = _key(host, port, parts.path, parts.query)
    path = re.sub("/+", "/", _least_escaped(parts.path)).rstrip("/") or "/"
    query = "&".join(sorted(_least_escaped(parts.query).split("&"), key=lambda item: item.split("=", 1)))
    return {literal, _key(_WWW.sub("", host), port, path, query)}


def _key(host: str, port: str, path: str, query: str) -> str:
    return f"{','.join(reversed(host.split('.')))}{port}){path}{'?' if query else ''}{query}"


def _least_escaped(text: str) -> str:
    return quote(unquote_to_bytes(text), safe=_NOT_ESCAPED).lower()
