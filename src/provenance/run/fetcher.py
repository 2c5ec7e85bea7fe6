"""One visit to an address: the request, any page that forwards to another, and the parsing."""

import asyncio
import contextlib
import hashlib
from dataclasses import replace
from datetime import datetime

from provenance.model.codes import Reason
from provenance.model.history import Reading
from provenance.model.questions import Fetch, Probe
from provenance.model.web import Fetched, Hop, Response
from provenance.net.client import Client, RequestOptions
from provenance.pages.vendors import wall_vendor
from provenance.run import parser_calls
from provenance.run.parser_pool import ParserPool
from provenance.run.parser_process import TooMuch
from provenance.text.redaction import redacted

LONGEST_ETAG = 1000  # a longer one is not kept, since part of one would be an invalid header


class Fetcher:
    """Answers `Fetch` and `Probe`."""

    def __init__(self, client: Client, parsers: ParserPool, now: datetime) -> None:
        self._client = client
        self._parsers = parsers
        self._now = now
        self.moves: dict[str, str] = {}  # the cited addresses that were redirected in this run, and where to

    async def fetch(self, question: Fetch) -> Fetched:
        if question.again:
            await asyncio.sleep(self._client.settings.retry_wait)
        known = question.known
        if known is None:
            await self._parsers.start()
        # Only the ETag is offered: a page replaced by an older file would pass If-Modified-Since.
        options = RequestOptions(etags={known.final_url: known.etag} if known else {}, follow_up=question.again)
        fetched = await self._visit(question.url, options, known, keep=True)
        if fetched.hops and fetched.page and fetched.status < 400:
            self.moves[question.url] = fetched.url
        return fetched

    async def probe(self, question: Probe) -> Fetched:
        return await self._visit(question.url, RequestOptions(retry=False, follow_up=True), None, keep=False)

    async def read(self, response: Response) -> Fetched:
        return await self._read(response, None, keep=True)

    async def _visit(self, url: str, options: RequestOptions, known: Reading | None, *, keep: bool) -> Fetched:
        followed_script = False
        with contextlib.closing(self._client.session()) as session:
            while True:
                response = await self._client.get(url, options, session)
                fetched = await self._read(response, known, keep=keep)
                if followed_script:
                    fetched = replace(fetched, followed_script=True)
                page = fetched.page if response.ok and not fetched.unchanged else None
                if not page or not (target := page.refresh or page.forwards_to):
                    return fetched
                if sum(hop.url == response.url for hop in session.hops) > 1:
                    return replace(fetched, page=None, failure=Reason.REDIRECT_LOOP, detail="it forwards in a circle")
                session.hops.append(Hop(response.url, response.status))
                followed_script |= not page.refresh
                url = target

    async def _read(self, response: Response, known: Reading | None, *, keep: bool) -> Fetched:
        received, response = response, _without_secrets(response)
        etag = response.headers.get("etag", "")
        is_whole = response.ok and not response.capped
        fetched = Fetched(
            response.url,
            response.status,
            response.hops,
            response.failure,
            response.detail,
            wall=wall_vendor(response.headers),
            capped=response.capped,
            etag=etag if len(etag) <= LONGEST_ETAG and etag.isprintable() else "",
            sha256=hashlib.sha256(response.body).hexdigest() if is_whole and keep else "",
        )
        if known and response.url == known.final_url:
            if response.status == 304 and known.etag:
                return replace(fetched, page=known.page, etag=known.etag, sha256=known.snapshot, unchanged=True)
            if fetched.sha256 == known.snapshot:
                return replace(fetched, page=known.page, unchanged=True)
        if response.failure or response.capped or not (response.ok or response.body):
            return fetched
        parsed = await self._parsers.run(parser_calls.parse_and_pack, response, received.url, fetched.sha256, self._now)
        if isinstance(parsed, TooMuch):
            return replace(fetched, detail=parsed.why)
        return replace(fetched, page=parsed[0], snapshot=parsed[1])


def _without_secrets(response: Response) -> Response:
    """Redirects often lead to signed addresses. The cited one stays as it is, since the records show it anyway."""
    if not response.hops:
        return response
    first, *later = response.hops
    hops = (first, *(Hop(redacted(hop.url), hop.status) for hop in later))
    return replace(response, url=redacted(response.url), hops=hops, detail=redacted(response.detail))
