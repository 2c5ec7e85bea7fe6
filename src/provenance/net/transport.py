"""An httpx transport that keeps httpcore's idle connections by origin.

httpcore's own pool rescans itself at every request. Even with one for each origin, a request costs a third more.
"""

import contextlib
import ssl
import urllib.request
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cached_property, partial
from typing import Any

import httpcore
import httpx

from provenance.config.keys import Network
from provenance.errors import InputError
from provenance.model.codes import Reason
from provenance.net.guard import Guard, Unreachable
from provenance.net.proxies import proxy_for
from provenance.net.sockets import GuardedBackend, ProxyBackend, Stream, TidyingStream

KEEP_ALIVE_SECONDS = 20
# Browsers still offer these for TLS 1.2, and Python does not. They come last, and the certificate is verified as ever.
_OLDER_CIPHERS = (
    "ECDHE-ECDSA-AES128-SHA:ECDHE-ECDSA-AES256-SHA:ECDHE-RSA-AES128-SHA:ECDHE-RSA-AES256-SHA"
    ":AES128-GCM-SHA256:AES256-GCM-SHA384:AES128-SHA:AES256-SHA"
)
Origin = tuple[bytes, bytes, int | None]
Connection = httpcore.AsyncConnectionInterface
_DROPPED = (httpcore.RemoteProtocolError, httpcore.ReadError, httpcore.WriteError)


class _Body(httpx.AsyncByteStream):
    def __init__(self, stream: Any, on_close: Callable[[], Awaitable[None]]) -> None:
        self._stream = stream
        self._on_close = on_close

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._stream.__aiter__()  # type: ignore[no-any-return]

    async def aclose(self) -> None:
        await self._stream.aclose()
        await self._on_close()


class Transport(httpx.AsyncBaseTransport):
    """Connects only where the guard permits. It sets no limit on connections, since the client paces requests."""

    def __init__(self, settings: Network) -> None:
        self.connected: set[str] = set()  # hosts that have taken a connection
        self._guard = Guard(settings)
        self.private_names = self._guard.private_names
        self._proxies = urllib.request.getproxies()
        self._idle: dict[Origin, list[Connection]] = {}  # least recently used first
        self._sloppy: set[Origin] = set()  # those whose headers h11 has refused
        self._most_origins = 3 * settings.concurrency + 16

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        try:
            context = httpx.create_ssl_context()
        except OSError as error:
            raise InputError(f"the certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be read: {error}") from None
        context.set_ciphers(":".join([*(cipher["name"] for cipher in context.get_ciphers()), _OLDER_CIPHERS]))
        return context

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        sent = httpcore.Request(request.method, target, headers=request.headers.raw, content=request.content)
        origin = url.raw_scheme, url.raw_host, url.port
        connection = await self._take_idle(origin) if request.method == "GET" else None
        received = None
        if connection:
            # A server may close an idle connection just as we reuse it. That is no answer, so a new one is opened.
            with contextlib.suppress(*_DROPPED):
                received = await _send(connection, sent)
        if received is None or connection is None:
            connection, received = await self._send_anew(url, origin, sent)
        body = _Body(received.stream, partial(self._keep, origin, connection))
        response = httpx.Response(received.status, headers=received.headers, stream=body, request=request)
        response.headers.encoding = "latin-1"  # so that any bytes, in a cookie say, go back as they came
        return response

    async def aclose(self) -> None:
        self._guard.close()
        await self._close_all_but(0)

    async def _send_anew(
        self, url: httpx.URL, origin: Origin, sent: httpcore.Request
    ) -> tuple[Connection, httpcore.Response]:
        """Heads are tidied only once a server has shown the need, so that other requests do not pay for it."""
        tidies = origin in self._sloppy
        connection = await self._new_connection(url, sent.url.origin, TidyingStream if tidies else Stream)
        try:
            return connection, await _send(connection, sent)
        except httpcore.RemoteProtocolError as error:
            if tidies or sent.method != b"GET" or str(error).startswith("Server disconnected"):
                raise
        self._sloppy.add(origin)
        return await self._send_anew(url, origin, sent)

    async def _take_idle(self, origin: Origin) -> Connection | None:
        while idle := self._idle.get(origin):
            connection = idle.pop()
            if not connection.has_expired():
                return connection
            await connection.aclose()
        return None

    async def _keep(self, origin: Origin, connection: Connection) -> None:
        if connection.is_idle():
            self._idle[origin] = [*self._idle.pop(origin, ()), connection]
            await self._close_all_but(self._most_origins)

    async def _close_all_but(self, origins: int) -> None:
        """Keeps the number of open sockets bounded, however many sites a run visits."""
        while len(self._idle) > origins:
            for connection in self._idle.pop(next(iter(self._idle))):
                await connection.aclose()

    async def _new_connection(self, url: httpx.URL, origin: httpcore.Origin, kind: type[Stream]) -> Connection:
        host = url.raw_host.decode()
        proxy = self._proxy_for(url, host)
        if proxy:
            await self._refuse_if_private(host, origin.port)
        return httpcore.AsyncConnectionPool(
            self._tls if proxy or url.scheme == "https" else None,
            proxy=proxy,
            keepalive_expiry=KEEP_ALIVE_SECONDS,
            network_backend=(ProxyBackend if proxy else GuardedBackend)(self._guard, host, self.connected, kind),
        ).create_connection(origin)

    def _proxy_for(self, url: httpx.URL, host: str) -> httpcore.Proxy | None:
        proxy = None if self._guard.diverted(host) else proxy_for(url, self._proxies)
        return httpcore.Proxy(str(proxy.url), auth=proxy.raw_auth) if proxy else None

    async def _refuse_if_private(self, host: str, port: int) -> None:
        """A proxy resolves names itself, so the most we can do is refuse those that we see to be private."""
        try:
            await self._guard.addresses(host, port)
        except Unreachable as error:
            if error.reason is Reason.PRIVATE_ADDRESS:
                raise


async def _send(connection: Connection, request: httpcore.Request) -> httpcore.Response:
    try:
        response = await connection.handle_async_request(request)
        if not response.extensions["network_stream"].was_read:
            raise httpcore.RemoteProtocolError("bytes beyond the end of one response were taken for the next")
        return response
    except BaseException:
        await connection.aclose()
        raise
