"""One HTTP/1.1 connection: h11 on asyncio's streams. It has no time-outs, as one deadline covers a whole request."""

import asyncio
import errno
import re
import ssl
import time
from dataclasses import dataclass
from typing import Any

import aiohappyeyeballs
import h11

from provenance.model.codes import Reason
from provenance.net.guard import Unreachable
from provenance.net.heads import tidied

BROKEN = (h11.ProtocolError, OSError)  # what a reply that is dropped, cut off or malformed raises
KEEP_ALIVE_SECONDS = 20
LONGEST_HEAD = 256 * 2**10  # as in Chrome
_READ_BYTES = 64 * 2**10
_ONE_LINE = re.compile(rb"[^\0\n\v\f\r]*")
_INTERIM = re.compile(rb"HTTP/[\d.]+[ \t]+1(?!01)\d\d(?!\d)", re.I)  # 101 would switch to another protocol
_BLANK_LINE = re.compile(rb"\n\r?\n")


@dataclass(frozen=True, slots=True)
class Head:
    """A response's status and headers. They are read as Latin-1, so that any bytes can go back as they came."""

    status: int
    phrase: str
    headers: list[tuple[str, str]]


class Connection:
    """Carries one request at a time: `send` it, and then `read` the body."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._parser: h11.Connection | None = None
        self._idle_until = 0.0

    @property
    def is_reusable(self) -> bool:
        """Whether its last response was read to the end, not long ago, and the server has not hung up since."""
        return time.monotonic() < self._idle_until and not (self._reader.at_eof() or self._writer.is_closing())

    def close(self) -> None:
        self._writer.transport.abort()

    async def start_tls(self, context: ssl.SSLContext, host: str) -> None:
        try:
            await self._writer.start_tls(context, server_hostname=host.rstrip("."), ssl_handshake_timeout=86400)
        except ssl.SSLError as error:
            cause = getattr(error, "verify_message", None) or error.reason or "TLS failed"
            raise Unreachable(Reason.CERTIFICATE, cause) from None

    async def send(self, method: str, path: str, headers: dict[str, bytes], body: bytes = b"") -> Head:
        self._idle_until = 0
        lines = [f"{method} {path} HTTP/1.1".encode(), *(name.encode() + b": " + headers[name] for name in headers)]
        if not _ONE_LINE.fullmatch(b"".join(lines)):
            raise h11.LocalProtocolError("a header of the request holds a control character")
        if not self._writer.is_closing():
            self._writer.write(b"\r\n".join([*lines, b"", body]))
        head, unread = await self._read_head(b"")
        while _INTERIM.match(head):
            head, unread = await self._read_head(unread)
        try:
            parser, response = _parsed(head)
        except h11.RemoteProtocolError:
            parser, response = _parsed(tidied(head))
        if unread:
            parser.receive_data(unread)
        self._parser = parser
        fields = [(name.decode("latin-1"), value.decode("latin-1")) for name, value in response.headers]
        return Head(response.status_code, response.reason.decode("ascii", "ignore"), fields)

    async def read(self) -> bytes:
        """The next piece of the body, and nothing at its end."""
        parser = self._parser
        assert parser
        while (event := parser.next_event()) is h11.NEED_DATA:
            parser.receive_data(await self._receive())
        if isinstance(event, h11.Data):
            return bytes(event.data)
        # Bytes beyond the end of one response must not be taken for the next.
        if parser.their_state is h11.DONE and not parser.trailing_data[0]:
            self._idle_until = time.monotonic() + KEEP_ALIVE_SECONDS
        return b""

    async def _read_head(self, unread: bytes) -> tuple[bytes, bytes]:
        """All up to the blank line, and what came after it."""
        data, searched = bytearray(unread.lstrip()), 0
        while not (end := _BLANK_LINE.search(data, searched)):
            if len(data) > LONGEST_HEAD:
                raise h11.RemoteProtocolError("the headers are too long")
            searched = max(0, len(data) - 2)
            if not (more := await self._receive()):
                raise ConnectionError("Server disconnected without sending a response.")
            data += more if data else more.lstrip()
        return bytes(data[: end.end()]), bytes(data[end.end() :])

    async def _receive(self) -> bytes:
        try:
            return await self._reader.read(_READ_BYTES)
        except TimeoutError as error:  # the system's, which must not pass for the end of our deadline
            raise ConnectionError(str(error)) from error


def _parsed(head: bytes) -> tuple[h11.Connection, h11.Response]:
    """With the parser for its body. That need not see the request, since we never send HEAD."""
    parser = h11.Connection(h11.CLIENT, max_incomplete_event_size=LONGEST_HEAD)
    parser.receive_data(head)
    response = parser.next_event()
    assert isinstance(response, h11.Response)
    return parser, response


async def connect(addresses: list[Any]) -> Connection:
    try:
        sock = await aiohappyeyeballs.start_connection(addresses, happy_eyeballs_delay=0.25)
    except OSError as error:
        # Where a host has IPv6 and we do not, the refusal is only in the combined message.
        if isinstance(error, ConnectionRefusedError) or f"[Errno {errno.ECONNREFUSED}]" in str(error):
            raise Unreachable(Reason.REFUSED, "connection refused") from None
        raise Unreachable(Reason.NO_ROUTE, errno.errorcode.get(error.errno or 0, "no connection")) from None
    return Connection(*await asyncio.open_connection(sock=sock, limit=2**17))
