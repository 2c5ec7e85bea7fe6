"""Name resolution that never yields a private address."""

import asyncio
import ipaddress
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from provenance.config.keys import Network
from provenance.model.codes import Reason

_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")
# Python 3.11 calls parts of these global.
_ALSO_PRIVATE = [ipaddress.ip_network(text) for text in ("192.0.0.0/24", "64:ff9b:1::/48", "fec0::/10", "::/96")]


class Unreachable(Exception):
    """No connection was made, for a reason that is worth keeping."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason, self.detail = reason, detail


class Guard:
    """Resolves host names, and keeps only the addresses that are public or in `network.allow`."""

    def __init__(self, settings: Network) -> None:
        self._allowed = [ipaddress.ip_network(text) for text in settings.allow]
        self.private_names: dict[str, str] = {}  # names that were refused, each with one of its addresses
        self._connect_to = settings.connect_to
        self._known: dict[tuple[str, int], list[Any]] = {}
        # The loop's own pool is so small that a few slow names would use up everybody's deadline.
        self._threads = ThreadPoolExecutor(settings.concurrency, "resolve")

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def diverted(self, host: str) -> str | None:
        return self._connect_to.get(host) or self._connect_to.get("*")

    def permits(self, text: str) -> bool:
        address = ipaddress.ip_address(text.partition("%")[0])
        if isinstance(address, ipaddress.IPv6Address):
            translated = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
            address = address.ipv4_mapped or address.sixtofour or translated or address
        if any(address in network for network in self._allowed):
            return True
        return address.is_global and not address.is_multicast and not any(address in n for n in _ALSO_PRIVATE)

    async def addresses(self, host: str, port: int) -> list[Any]:
        """The permitted addresses of a host. Connecting to these, and not to the name, defeats DNS rebinding."""
        name = host
        if endpoint := self.diverted(host):
            address, _, number = endpoint.rpartition(":")
            host, port = address.strip("[]"), int(number)
        if (host, port) not in self._known:
            resolved = await self.resolve(host, port)
            permitted = [info for info in resolved if self.permits(info[4][0])]
            if not permitted:
                if name != resolved[0][4][0]:
                    self.private_names[name] = resolved[0][4][0]
                raise Unreachable(Reason.PRIVATE_ADDRESS, f"{host} is a private address")
            self._known[host, port] = permitted
        return self._known[host, port]

    async def resolve(self, host: str, port: int) -> list[Any]:
        loop = asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(self._threads, socket.getaddrinfo, host, port, 0, socket.SOCK_STREAM)
        except socket.gaierror as error:
            if error.errno == socket.EAI_NONAME and sys.platform != "darwin":  # macOS gives it for every failure
                raise Unreachable(Reason.NO_SUCH_HOST, f"{host} does not exist") from None
            raise Unreachable(Reason.UNRESOLVABLE, f"{host}: {error.strerror}") from None
        except UnicodeError:
            raise Unreachable(Reason.INVALID_URL, f"{host} is not a host name") from None
