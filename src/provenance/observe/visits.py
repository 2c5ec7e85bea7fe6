"""One look at an address: the request, any refresh, and the reading of the page."""

import hashlib
from dataclasses import replace

from provenance.model.history import Reading
from provenance.model.vocabulary import Reason
from provenance.model.web import EXTRACTOR, Hop, Look, Reply, Snapshot
from provenance.net.client import Client, Visit
from provenance.observe.readers import Readers
from provenance.pages.vendors import wall_vendor


def bare_look(reply: Reply) -> Look:
    wall = wall_vendor(reply.headers)
    return Look(reply.url, reply.status, reply.hops, reply.failure, reply.detail, wall=wall, capped=reply.capped)


async def look_at(
    client: Client, readers: Readers, url: str, last: Reading | None = None, *, probe: bool = False
) -> tuple[Look, Snapshot | None]:
    """A page whose bytes are those of the `last` reading is not parsed again. A probe is not retried or kept."""
    if last and not (last.snapshot_kept and last.page.extractor == EXTRACTOR):
        last = None
    # Only the ETag is offered: a page replaced by an older file would pass If-Modified-Since.
    visit = Visit(etags={last.final_url: last.etag} if last else {}, patient=not probe)
    while True:
        reply = await client.get(url, visit)
        look = bare_look(reply)
        if last and reply.status == 304 and last.etag and reply.url == last.final_url:
            return replace(look, page=last.page, etag=last.etag, body_digest=last.body_digest), None
        if reply.failure or reply.capped or not (reply.ok or reply.body):
            return look, None
        digest = hashlib.sha256(reply.body).hexdigest() if reply.ok and not probe else ""
        look = replace(look, etag=reply.headers.get("etag", "")[:200], body_digest=digest)
        if last and digest == last.body_digest and reply.url == last.final_url:
            return replace(look, page=last.page), None
        answer = await readers.read(reply, digest)
        if isinstance(answer, str):
            return replace(look, detail=answer), None
        page, snapshot = answer
        if not (page and page.refresh and reply.ok):
            return replace(look, page=page), snapshot
        if sum(hop.url == reply.url for hop in visit.hops) > 1:
            return replace(look, failure=Reason.REDIRECT_LOOP, detail="endless refreshes"), None
        visit.hops.append(Hop(reply.url, reply.status))
        url = page.refresh
