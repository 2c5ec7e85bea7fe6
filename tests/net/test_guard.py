import asyncio
import socket
import sys

import pytest

from provenance.config.keys import Network
from provenance.net.guard import Guard, Unreachable


def test_which_addresses_are_private():
    guard = Guard(Network())
    private = [
        "10.0.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "fe80::1%1",
    ]
    assert not any(map(guard.permits, private))
    assert all(map(guard.permits, ["93.184.215.14", "2606:2800::1"]))


@pytest.mark.parametrize(("platform", "reason"), [("linux", "no_such_host"), ("darwin", "unresolvable")])
def test_macos_cannot_tell_a_lost_name_from_a_failure(monkeypatch, platform, reason):
    def deny(*_):
        raise socket.gaierror(socket.EAI_NONAME, "unknown name")

    async def resolve():
        monkeypatch.setattr(sys, "platform", platform)
        await Guard(Network()).resolve("lost.test", 80)

    monkeypatch.setattr(socket, "getaddrinfo", deny)
    with pytest.raises(Unreachable) as caught:
        asyncio.run(resolve())
    assert caught.value.reason == reason
