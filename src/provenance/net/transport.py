"""An httpx transport with one small pool per site. A single shared pool costs quadratic time."""

import ssl
import urllib.request
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cached_property
from typing import Any

import httpcore
import httpx

from provenance.model.product import InputError
from provenance.model.settings import Network
from provenance.model.vocabulary import Reason
from provenance.net.guard import Guard, Unreachable
from provenance.net.sockets import Backend, ProxyBackend

Origin = tuple[bytes, bytes, int | None]


class _Body(httpx.AsyncByteStream):
    def __init__(self, stream: Any, done: Callable[[], Awaitable[None]]) -> None:
        self._stream, self._done = stream, done

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._stream.__aiter__()  # type: ignore[no-any-return]

    async def aclose(self) -> None:
        try:
            await self._stream.aclose()
        finally:
            await self._done()


class Transport(httpx.AsyncBaseTransport):
    def __init__(self, settings: Network) -> None:
        self._guard = Guard(settings)
        self._proxies = urllib.request.getproxies()
        self._pools: dict[Origin, httpcore.AsyncConnectionPool] = {}  # least recently used first
        self._busy: Counter[Origin] = Counter()
        self._most_pools = 3 * settings.concurrency

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        try:
            return httpx.create_ssl_context()
        except OSError as error:
            raise InputError(f"the certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be read: {error}") from None

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        origin = url.raw_scheme, url.raw_host, url.port
        if proxy := self._proxy_for(url):
            await self._screen(url)
        pool = self._pools[origin] = self._pools.pop(origin) if origin in self._pools else self._new_pool(proxy)
        self._busy[origin] += 1
        target = httpcore.URL(scheme=origin[0], host=origin[1], port=origin[2], target=url.raw_path)
        try:
            response = await pool.handle_async_request(
                httpcore.Request(request.method, target, headers=request.headers.raw, content=request.content)
            )
        except BaseException:
            await self._release(origin)
            raise
        body = _Body(response.stream, lambda: self._release(origin))
        return httpx.Response(response.status, headers=response.headers, stream=body, request=request)

    async def aclose(self) -> None:
        self._guard.close()
        while self._pools:
            await self._pools.popitem()[1].aclose()

    async def _release(self, origin: Origin) -> None:
        self._busy[origin] -= 1
        if not self._busy[origin]:
            del self._busy[origin]
        if len(self._pools) > self._most_pools and (idle := next((o for o in self._pools if not self._busy[o]), None)):
            await self._pools.pop(idle).aclose()

    def _new_pool(self, proxy: str | None) -> httpcore.AsyncConnectionPool:
        route = None
        if proxy:
            if not proxy.startswith(("http://", "https://")) and "://" in proxy:
                raise InputError(f"only HTTP proxies are supported, not {proxy.partition(':')[0]}")
            parsed = httpx.Proxy(proxy if "://" in proxy else f"http://{proxy}")
            route = httpcore.Proxy(str(parsed.url), auth=parsed.raw_auth)
        backend = ProxyBackend(self._guard) if proxy else Backend(self._guard)
        return httpcore.AsyncConnectionPool(
            self._tls, proxy=route, max_connections=None, keepalive_expiry=20, network_backend=backend
        )

    def _proxy_for(self, url: httpx.URL) -> str | None:
        proxy = self._proxies.get(url.scheme) or self._proxies.get("all")
        if not proxy or self._guard.diverted(host := url.raw_host.decode()):
            return None
        return None if urllib.request.proxy_bypass(f"{host}:{url.port}" if url.port else host) else proxy

    async def _screen(self, url: httpx.URL) -> None:
        """A proxy resolves names itself, so the most we can do is refuse those that we see to be private."""
        try:
            await self._guard.addresses(url.raw_host.decode(), url.port or 80)
        except Unreachable as error:
            if error.reason is Reason.PRIVATE_ADDRESS:
                raise
