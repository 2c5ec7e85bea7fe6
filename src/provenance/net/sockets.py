"""Connections for httpcore on plain asyncio, which is cheaper than its own anyio backend."""

import asyncio
import errno
import re
import ssl
from typing import Any

import aiohappyeyeballs
import httpcore

from provenance.model.codes import Reason
from provenance.net.guard import Guard, Unreachable
from provenance.net.heads import tidied

LONGEST_HEAD = 256 * 2**10  # as in Chrome
_BLANK_LINE = re.compile(rb"\n\r?\n")
_INTERIM = re.compile(rb"HTTP/1\.. 1")


class Stream(httpcore.AsyncNetworkStream):
    """One connection. Time-outs are ignored here, because one deadline covers the whole request."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self.was_read = False  # since the last request

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        self.was_read = True
        try:
            return await self._reader.read(max_bytes)
        except OSError as error:
            raise httpcore.ReadError(str(error)) from error

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        if self._writer.is_closing():
            raise httpcore.WriteError("the connection is closed")
        self.was_read = False
        if buffer:
            self._writer.write(buffer)

    async def aclose(self) -> None:
        self._writer.transport.abort()

    async def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> "Stream":
        name = server_hostname.rstrip(".") if server_hostname else None
        try:
            await self._writer.start_tls(ssl_context, server_hostname=name, ssl_handshake_timeout=86400)
        except BaseException as error:
            await self.aclose()
            if isinstance(error, ssl.SSLError):
                cause = getattr(error, "verify_message", None) or error.reason or "TLS failed"
                raise Unreachable(Reason.CERTIFICATE, cause) from None
            raise
        return self

    def get_extra_info(self, info: str) -> Any:
        if info == "is_readable":  # asked of an idle connection, to learn whether the server has hung up
            return self._reader.at_eof() or self._writer.is_closing()
        return self._writer.get_extra_info(info)


class TidyingStream(Stream):
    """A connection to a server whose headers h11 has refused. It mends the head of each response."""

    _head_is_next = False
    _unread = b""

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._head_is_next = True
        await super().write(buffer)

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        unread, self._unread = self._unread, b""
        if not self._head_is_next:
            return unread or await super().read(max_bytes)
        data, searched = bytearray(unread.lstrip()), 0
        while not (end := _BLANK_LINE.search(data, searched)):
            if len(data) > LONGEST_HEAD:
                raise httpcore.RemoteProtocolError("the headers are too long")
            searched = max(0, len(data) - 2)
            if not (more := await super().read(max_bytes)):
                return b""
            data += more if data else more.lstrip()
        head, self._unread = tidied(bytes(data[: end.end()])), bytes(data[end.end() :])
        self._head_is_next = bool(_INTERIM.match(head))
        return head

    def get_extra_info(self, info: str) -> Any:
        # Bytes beyond the end of one response must not be taken for the next.
        return True if info == "is_readable" and self._unread else super().get_extra_info(info)


class GuardedBackend(httpcore.AsyncNetworkBackend):
    """Connects to those of a site's addresses that the guard permits, and adds the site to `connected`."""

    def __init__(self, guard: Guard, site: str, connected: set[str], kind: type[Stream]) -> None:
        self._kind = kind
        self._guard = guard
        self._site = site
        self._connected = connected

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Any = None,
    ) -> Stream:
        stream = await self._open(host, port)
        self._connected.add(self._site)
        return stream

    async def _open(self, host: str, port: int) -> Stream:
        return await connect(await self._guard.addresses(host, port), self._kind)


class ProxyBackend(GuardedBackend):
    """Connects to the user's own proxy, which may well be private, and whose failures are not the site's."""

    async def _open(self, host: str, port: int) -> Stream:
        try:
            return await connect(await self._guard.resolve(host, port), self._kind)
        except Unreachable as error:
            raise Unreachable(Reason.NO_ROUTE, f"the proxy: {error.detail}") from None


async def connect(addresses: list[Any], kind: type[Stream]) -> Stream:
    try:
        sock = await aiohappyeyeballs.start_connection(addresses, happy_eyeballs_delay=0.25)
    except OSError as error:
        # Where a host has IPv6 and we do not, the refusal is only in the combined message.
        if isinstance(error, ConnectionRefusedError) or f"[Errno {errno.ECONNREFUSED}]" in str(error):
            raise Unreachable(Reason.REFUSED, "connection refused") from None
        raise Unreachable(Reason.NO_ROUTE, errno.errorcode.get(error.errno or 0, "no connection")) from None
    return kind(*await asyncio.open_connection(sock=sock, limit=2**17))
