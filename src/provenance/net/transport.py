"""An httpx transport with a connection pool for each origin. One shared pool would rescan itself at every request."""

import ssl
from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any

import httpcore
import httpx

from provenance.errors import InputError
from provenance.model.codes import Reason
from provenance.net.guard import Guard, Unreachable
from provenance.net.proxies import proxy_for
from provenance.net.sockets import GuardedBackend, ProxyBackend
from provenance.settings import Network

KEEP_ALIVE_SECONDS = 20
Origin = tuple[bytes, bytes, int | None]
_DROPPED = (httpcore.RemoteProtocolError, httpcore.ReadError, httpcore.WriteError)


class _Pool:
    """One origin's connections, and how many requests are using them."""

    def __init__(self, connections: httpcore.AsyncConnectionPool) -> None:
        self.connections = connections
        self.in_use = 0


class _Body(httpx.AsyncByteStream):
    def __init__(self, stream: Any, pool: _Pool) -> None:
        self._stream = stream
        self._pool = pool

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._stream.__aiter__()  # type: ignore[no-any-return]

    async def aclose(self) -> None:
        self._pool.in_use -= 1
        await self._stream.aclose()


class Transport(httpx.AsyncBaseTransport):
    """Connects only where the guard permits. It sets no limit on connections, since the client paces requests."""

    def __init__(self, settings: Network) -> None:
        self.connected: set[str] = set()  # hosts that have taken a connection
        self._guard = Guard(settings)
        self.private_names = self._guard.private_names
        self._pools: dict[Origin, _Pool] = {}  # least recently used first
        self._most_pools = 3 * settings.concurrency + 16

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        try:
            return httpx.create_ssl_context()
        except OSError as error:
            raise InputError(f"the certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be read: {error}") from None

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        pool = await self._pool_for(url, target.origin.port)
        pool.in_use += 1
        try:
            await self._close_oldest()
            sent = httpcore.Request(request.method, target, headers=request.headers.raw, content=request.content)
            received = await _send(pool.connections, sent)
        except BaseException:
            pool.in_use -= 1
            raise
        response = httpx.Response(received.status, headers=received.headers, stream=_Body(received.stream, pool))
        response.headers.encoding = "latin-1"  # so that any bytes, in a cookie say, go back as they came
        return response

    async def aclose(self) -> None:
        self._guard.close()
        for pool in self._pools.values():
            await pool.connections.aclose()

    async def _pool_for(self, url: httpx.URL, port: int) -> _Pool:
        origin = url.raw_scheme, url.raw_host, url.port
        host = url.raw_host.decode()
        proxy = None if origin in self._pools else self._proxy_for(url, host)
        if proxy:
            await self._refuse_if_private(host, port)
        pool = self._pools.pop(origin, None) or _Pool(
            httpcore.AsyncConnectionPool(
                self._tls if proxy or url.scheme == "https" else None,
                proxy=proxy,
                max_connections=None,
                keepalive_expiry=KEEP_ALIVE_SECONDS,
                network_backend=(ProxyBackend if proxy else GuardedBackend)(self._guard, host, self.connected),
            )
        )
        self._pools[origin] = pool
        return pool

    async def _close_oldest(self) -> None:
        """Keeps the number of open sockets bounded, however many sites a run visits."""
        if len(self._pools) > self._most_pools:
            idle = next((origin for origin, pool in self._pools.items() if not pool.in_use), None)
            if idle:
                await self._pools.pop(idle).connections.aclose()

    def _proxy_for(self, url: httpx.URL, host: str) -> httpcore.Proxy | None:
        proxy = None if self._guard.diverted(host) else proxy_for(url)
        return httpcore.Proxy(str(proxy.url), auth=proxy.raw_auth) if proxy else None

    async def _refuse_if_private(self, host: str, port: int) -> None:
        """A proxy resolves names itself, so the most we can do is refuse those that we see to be private."""
        try:
            await self._guard.addresses(host, port)
        except Unreachable as error:
            if error.reason is Reason.PRIVATE_ADDRESS:
                raise


async def _send(pool: httpcore.AsyncConnectionPool, request: httpcore.Request) -> httpcore.Response:
    """A server may close an idle connection just as we reuse it. That is no answer, so a GET is sent again."""
    reusing = any(connection.is_idle() for connection in pool.connections)
    try:
        return await pool.handle_async_request(request)
    except _DROPPED:
        if not reusing or request.method != b"GET":
            raise
    return await pool.handle_async_request(request)
