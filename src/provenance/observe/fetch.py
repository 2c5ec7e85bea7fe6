"""One look at an address: the request, any refresh, and the reading of the page."""

import hashlib
from dataclasses import replace

from provenance.model.codes import Reason
from provenance.model.history import Reading
from provenance.model.web import EXTRACTOR, Fetched, Hop, Response, Snapshot
from provenance.net.client import Client, RequestOptions
from provenance.observe.parser_pool import ParserPool
from provenance.pages.vendors import wall_vendor


def bare_look(response: Response) -> Fetched:
    wall = wall_vendor(response.headers)
    return Fetched(
        response.url,
        response.status,
        response.hops,
        response.failure,
        response.detail,
        wall=wall,
        capped=response.capped,
    )


async def look_at(
    client: Client, readers: ParserPool, url: str, last: Reading | None = None, *, probe: bool = False
) -> tuple[Fetched, Snapshot | None]:
    """A page whose bytes are those of the `last` reading is not parsed again. A probe is not retried or kept."""
    if last and not (last.snapshot_kept and last.page.extractor == EXTRACTOR):
        last = None
    # Only the ETag is offered: a page replaced by an older file would pass If-Modified-Since.
    options = RequestOptions(etags={last.final_url: last.etag} if last else {}, retry=not probe)
    while True:
        response = await client.get(url, options)
        fetched = bare_look(response)
        if last and response.status == 304 and last.etag and response.url == last.final_url:
            return replace(fetched, page=last.page, etag=last.etag, body_digest=last.body_digest), None
        if response.failure or response.capped or not (response.ok or response.body):
            return fetched, None
        digest = hashlib.sha256(response.body).hexdigest() if response.ok and not probe else ""
        fetched = replace(fetched, etag=response.headers.get("etag", "")[:200], body_digest=digest)
        if last and digest == last.body_digest and response.url == last.final_url:
            return replace(fetched, page=last.page), None
        answer = await readers.read(response, digest)
        if isinstance(answer, str):
            return replace(fetched, detail=answer), None
        page, snapshot = answer
        if not (page and page.refresh and response.ok):
            return replace(fetched, page=page), snapshot
        if sum(hop.url == response.url for hop in options.hops) > 1:
            return replace(fetched, failure=Reason.REDIRECT_LOOP, detail="endless refreshes"), None
        options.hops.append(Hop(response.url, response.status))
        url = page.refresh
