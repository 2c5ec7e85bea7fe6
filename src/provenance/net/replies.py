"""What a server sent, as a `Response`."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

import httpcore
import httpx

from provenance.model.web import Response, split_headers
from provenance.net.bodies import GLIMPSE_BYTES, Undecodable, read_body

REDIRECTS = (301, 302, 303, 307, 308)
BROKEN = (httpcore.NetworkError, httpcore.ProtocolError, OSError)
REDIRECT_PATIENCE = 1  # seconds for a redirect's body, which is read only so that the connection can be used again


async def read_reply(
    url: str,
    received: httpx.Response,
    cap: int,
    make_room: Callable[[int], Awaitable[None]],
    deadline: asyncio.Timeout,
) -> Response:
    status = received.status_code
    headers, repeated = split_headers(received.headers.multi_items())
    coding = headers.get("content-encoding", "")
    body, capped = b"", False
    if status < 300:
        body, capped = await read_body(received, coding, cap, make_room)
    elif status not in REDIRECTS or "content-length" in headers:
        with contextlib.suppress(Undecodable, *BROKEN):  # the status is the answer, whatever becomes of the body
            body, _ = await read_body(received, coding, GLIMPSE_BYTES, make_room)
    elif "transfer-encoding" in headers:
        seconds_left = (deadline.when() or 0) - asyncio.get_running_loop().time()
        with contextlib.suppress(TimeoutError, *BROKEN):
            async with asyncio.timeout(min(REDIRECT_PATIENCE, seconds_left / 2)):
                await read_body(received, "", GLIMPSE_BYTES, make_room)
    return Response(url, status, headers, body, capped=capped, repeated=repeated)
