"""Whatever a server sends, our parsers end in a value."""

import asyncio
import contextlib
import gzip
import zlib

import brotli
import h11
import httpx
from hypothesis import given
from hypothesis import strategies as st

from provenance.model.web import Response, split_headers
from provenance.net.addresses import redirect_target, requestable
from provenance.net.bodies import Undecodable, read_body
from provenance.net.heads import tidied
from provenance.net.hosts import http_date, retry_after
from provenance.net.sockets import TidyingStream


def mixed(words):
    pieces = st.sampled_from([*words.split("|"), *" \t\r\0:;,"]) | st.text(st.characters(max_codepoint=255), max_size=2)
    return st.lists(pieces, max_size=12).map("".join)


def cut(data, size):
    return [data[n : n + size] for n in range(0, len(data), size)]


LINES = st.lists(mixed("Content-Length:|Transfer-Encoding:|chunked|identity|4|X").map(lambda s: s.replace("\n", "")))
TIMES = mixed("Sun, |27 Dec 2026 |Dec|27|12:00:00|1.2.3|-| GMT|+9999|99999999999999999999|²|.|r=0|;t=|200")
PACKERS = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress}


@given(LINES, st.integers(1, 40))
def test_a_head_is_refused_or_its_body_is_read_whole(lines, size):
    head = "\r\n".join(["HTTP/1.1 200 OK", "Content-Length: 6", *(each for each in lines if each.strip("\r")), "", ""])
    head = head.encode("latin-1")
    pieces = iter(cut(head + b"a\n\nb c", size))

    class Socket:
        async def read(self, _):
            return next(pieces, b"")

    async def read():
        stream = TidyingStream(Socket(), None)
        stream._head_is_next, data = True, b""
        while more := await stream.read(size):
            data += more
        return data

    data = asyncio.run(read())
    assert data == tidied(head) + b"a\n\nb c"
    parser = h11.Connection(h11.CLIENT)
    parser.send(h11.Request(method="GET", target="/", headers=[("Host", "a")]))
    parser.receive_data(data)
    with contextlib.suppress(h11.RemoteProtocolError):
        parser.next_event()
        assert parser.next_event() in (h11.Data(b"a\n\nb c"), h11.NEED_DATA)


@given(TIMES, TIMES, st.sampled_from(["retry-after", "ratelimit"]))
def test_waits_and_dates(text, date, name):
    assert (retry_after(Response("", 429, {name: text, "date": date})) or 0) >= 0
    if told := http_date(date):
        told.timestamp()


@given(mixed("http://|//|/|..|a.test|xn--|[|]|::1|@|%|#|?|\\|99999"))
def test_locations(location):
    target = requestable(redirect_target("http://lab.test/a", location))
    assert target is None or target.scheme in ("http", "https")


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("xy"))))
def test_no_header_is_lost_or_reordered_among_its_namesakes(sent):
    headers, repeated = split_headers(sent)
    kept = Response("", 200, headers, repeated=repeated).all_headers
    assert sorted(kept, key=lambda each: each[0]) == sorted(sent, key=lambda each: each[0])


@given(st.sampled_from(sorted(PACKERS)), st.binary(max_size=80), st.integers(1, 40), st.integers(0, 99), st.binary())
def test_bodies_come_back_and_damaged_ones_raise_nothing_else(coding, body, size, at, damage):
    async def read(data):
        async def chunks():
            for piece in cut(data, size):
                yield piece

        return await read_body(httpx.Response(200, content=chunks()), coding, 1000, None)

    packed = PACKERS[coding](body)
    assert asyncio.run(read(packed)) == (body, False)
    with contextlib.suppress(Undecodable):
        asyncio.run(read(packed[:at] + damage))
