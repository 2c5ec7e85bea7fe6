"""Connections to the addresses that the guard permits, directly or through a proxy, kept open between requests."""

import contextlib
import os
import ssl
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import certifi

from provenance.config.keys import Network
from provenance.errors import InputError
from provenance.model.codes import Reason
from provenance.net.addresses import Origin, Target
from provenance.net.connection import BROKEN, Connection, Head, connect
from provenance.net.guard import Guard, Unreachable
from provenance.net.proxies import Proxy, proxy_for

# Browsers still offer these for TLS 1.2, and Python does not. They come last, and the certificate is verified as ever.
_OLDER_CIPHERS = (
    "ECDHE-ECDSA-AES128-SHA:ECDHE-ECDSA-AES256-SHA:ECDHE-RSA-AES128-SHA:ECDHE-RSA-AES256-SHA"
    ":AES128-GCM-SHA256:AES256-GCM-SHA384:AES128-SHA:AES256-SHA"
)


@dataclass(frozen=True, slots=True)
class Request:
    """What is sent. A body makes it a POST."""

    target: Target
    headers: dict[str, bytes]
    body: bytes = b""


class Transport:
    """It sets no limit on connections, since the client paces requests."""

    def __init__(self, settings: Network) -> None:
        self.connected: set[str] = set()  # hosts that have taken a connection
        self._guard = Guard(settings)
        self.private_names = self._guard.private_names
        self._variables = urllib.request.getproxies()
        self._proxies: dict[Origin, Proxy | None] = {}
        self._idle: dict[Origin, list[Connection]] = {}  # least recently used first
        self._most_origins = 3 * settings.concurrency + 16

    async def send(self, request: Request) -> tuple[Connection, Head]:
        """Read the body from the connection, and then `release` it."""
        origin = request.target.origin
        if not request.body and (connection := self._take_idle(origin)):
            # A server may close an idle connection just as we reuse it. That is no answer, so a new one is opened.
            with contextlib.suppress(*BROKEN):
                return connection, await self._send_on(connection, request)
        connection = await self._connect(origin)
        return connection, await self._send_on(connection, request)

    def release(self, origin: Origin, connection: Connection) -> None:
        if connection.is_reusable:
            self._idle[origin] = [*self._idle.pop(origin, ()), connection]
            self._close_all_but(self._most_origins)
        else:
            connection.close()

    def close(self) -> None:
        self._guard.close()
        self._close_all_but(0)

    async def _send_on(self, connection: Connection, request: Request) -> Head:
        origin, path, headers = request.target.origin, request.target.path, request.headers
        if origin.scheme == "http" and (proxy := self._proxy_for(origin)):
            path, headers = f"http://{origin.netloc}{path}", headers | proxy.headers
        with _closed_on_failure(connection):
            return await connection.send("POST" if request.body else "GET", path, headers, request.body)

    def _take_idle(self, origin: Origin) -> Connection | None:
        while idle := self._idle.get(origin):
            connection = idle.pop()
            if connection.is_reusable:
                return connection
            connection.close()
        return None

    def _close_all_but(self, origins: int) -> None:
        """Keeps the number of open sockets bounded, however many sites a run visits."""
        while len(self._idle) > origins:
            for connection in self._idle.pop(next(iter(self._idle))):
                connection.close()

    def _proxy_for(self, origin: Origin) -> Proxy | None:
        if origin not in self._proxies:
            is_diverted = self._guard.diverted(origin.host)
            self._proxies[origin] = None if is_diverted else proxy_for(origin.scheme, origin.netloc, self._variables)
        return self._proxies[origin]

    async def _connect(self, origin: Origin) -> Connection:
        tls = self._tls if origin.scheme == "https" else None
        if proxy := self._proxy_for(origin):
            await self._refuse_if_private(origin)
            connection = await self._connect_to_proxy(proxy.origin)
        else:
            connection = await connect(await self._guard.addresses(origin.host, origin.port))
        self.connected.add(origin.host)
        with _closed_on_failure(connection):
            if proxy and proxy.origin.scheme == "https":
                await connection.start_tls(self._proxy_tls, proxy.origin.host)
            if proxy and tls:
                await _open_tunnel(connection, proxy, origin)
            if tls:
                await connection.start_tls(tls, origin.host)
        return connection

    async def _refuse_if_private(self, origin: Origin) -> None:
        """A proxy resolves names itself, so the most we can do is refuse those that we see to be private."""
        try:
            await self._guard.addresses(origin.host, origin.port)
        except Unreachable as error:
            if error.reason is Reason.PRIVATE_ADDRESS:
                raise

    async def _connect_to_proxy(self, proxy: Origin) -> Connection:
        """It is the user's own, so it may well be private, and its failures are not the site's."""
        try:
            return await connect(await self._guard.resolve(proxy.host, proxy.port))
        except Unreachable as error:
            raise Unreachable(Reason.NO_ROUTE, f"the proxy: {error.detail}") from None

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
        try:
            if folder and not file:
                context = ssl.create_default_context(capath=folder)
            else:
                context = ssl.create_default_context(cafile=file or certifi.where())
        except OSError as error:
            raise InputError(f"the certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be read: {error}") from None
        context.set_ciphers(":".join([*(cipher["name"] for cipher in context.get_ciphers()), _OLDER_CIPHERS]))
        context.set_alpn_protocols(["http/1.1"])
        return context

    @cached_property
    def _proxy_tls(self) -> ssl.SSLContext:
        """The system's authorities count too, since a proxy's certificate is often its organisation's own."""
        context = ssl.create_default_context()
        context.load_verify_locations(certifi.where())
        return context


async def _open_tunnel(connection: Connection, proxy: Proxy, origin: Origin) -> None:
    endpoint = f"[{origin.host}]:{origin.port}" if ":" in origin.host else f"{origin.host}:{origin.port}"
    head = await connection.send("CONNECT", endpoint, {"Host": endpoint.encode(), **proxy.headers})
    if head.status >= 300:
        # A proxy answers 502, 503 or 504 for a site that it cannot reach, and otherwise speaks for itself.
        reason = Reason.REFUSED if head.status in (502, 503, 504) else Reason.NO_ROUTE
        raise Unreachable(reason, f"the proxy: {head.status} {head.phrase}")


@contextlib.contextmanager
def _closed_on_failure(connection: Connection) -> Iterator[None]:
    try:
        yield
    except BaseException:
        connection.close()
        raise
