"""An httpx transport that keeps idle connections by origin. httpcore's pool rescans itself at every request."""

import ssl
import urllib.request
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cached_property, partial
from typing import Any

import httpcore
import httpx

from provenance.errors import InputError
from provenance.model.codes import Reason
from provenance.net.guard import Guard, Unreachable
from provenance.net.sockets import ProxyBackend, connect
from provenance.settings import Network

KEEP_ALIVE_SECONDS = 20
Origin = tuple[bytes, bytes, int | None]
# Through a proxy, a pool of one does the tunnelling.
Connection = httpcore.AsyncHTTP11Connection | httpcore.AsyncConnectionPool


class _Body(httpx.AsyncByteStream):
    def __init__(self, stream: Any, done: Callable[[], Awaitable[None]]) -> None:
        self._stream, self._done = stream, done

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._stream.__aiter__()  # type: ignore[no-any-return]

    async def aclose(self) -> None:
        await self._stream.aclose()
        await self._done()


class Transport(httpx.AsyncBaseTransport):
    """It does not limit how many connections are in use: the client's turns do."""

    def __init__(self, settings: Network) -> None:
        self.connected: set[bytes] = set()  # hosts that have taken a connection
        self._guard = Guard(settings)
        self._proxies = urllib.request.getproxies()
        self._idle: dict[Origin, list[Connection]] = {}  # least recently used first
        self._most_idle_origins = 2 * settings.concurrency + 16

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        try:
            return httpx.create_ssl_context()
        except OSError as error:
            raise InputError(f"the certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be read: {error}") from None

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        origin = url.raw_scheme, url.raw_host, url.port
        target = httpcore.URL(scheme=origin[0], host=origin[1], port=origin[2], target=url.raw_path)
        connection = await self._reused(origin) or await self._opened(url, target.origin)
        self.connected.add(origin[1])
        response = await connection.handle_async_request(
            httpcore.Request(request.method, target, headers=request.headers.raw, content=request.content)
        )
        body = _Body(response.stream, partial(self._keep, origin, connection))
        return httpx.Response(response.status, headers=response.headers, stream=body, request=request)

    async def aclose(self) -> None:
        self._guard.close()
        await self._close_beyond(0)

    async def _reused(self, origin: Origin) -> Connection | None:
        while idle := self._idle.get(origin):
            connection = idle.pop()
            if isinstance(connection, httpcore.AsyncConnectionPool) or not connection.has_expired():
                return connection
            await connection.aclose()
        return None

    async def _keep(self, origin: Origin, connection: Connection) -> None:
        if isinstance(connection, httpcore.AsyncConnectionPool) or connection.is_idle():
            self._idle[origin] = [*self._idle.pop(origin, []), connection]
            await self._close_beyond(self._most_idle_origins)

    async def _close_beyond(self, count: int) -> None:
        while len(self._idle) > count:
            for connection in self._idle.pop(next(iter(self._idle))):
                await connection.aclose()

    async def _opened(self, url: httpx.URL, origin: httpcore.Origin) -> Connection:
        host = origin.host.decode()
        if proxy := self._proxy_for(url, host):
            await self._screen(host, origin.port)
            return httpcore.AsyncConnectionPool(self._tls, proxy=proxy, network_backend=ProxyBackend(self._guard))
        tls = self._tls if url.scheme == "https" else None
        stream = await connect(await self._guard.addresses(host, origin.port))
        if tls:
            await stream.start_tls(tls, host)
        return httpcore.AsyncHTTP11Connection(origin, stream, KEEP_ALIVE_SECONDS)

    def _proxy_for(self, url: httpx.URL, host: str) -> httpcore.Proxy | None:
        address = self._proxies.get(url.scheme) or self._proxies.get("all")
        if not address or self._guard.diverted(host) or urllib.request.proxy_bypass(url.netloc.decode()):
            return None
        try:
            proxy = httpx.Proxy(address if "://" in address else f"http://{address}")
        except (ValueError, httpx.InvalidURL):
            proxy = None
        if proxy is None or proxy.url.scheme not in ("http", "https"):
            raise InputError(f"the proxy for {url.scheme} must be an http:// or https:// address")
        return httpcore.Proxy(str(proxy.url), auth=proxy.raw_auth)

    async def _screen(self, host: str, port: int) -> None:
        """A proxy resolves names itself, so the most we can do is refuse those that we see to be private."""
        try:
            await self._guard.addresses(host, port)
        except Unreachable as error:
            if error.reason is Reason.PRIVATE_ADDRESS:
                raise
