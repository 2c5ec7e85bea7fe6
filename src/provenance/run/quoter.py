"""Looks for a claim's figures in a source's text, which only snapshots hold."""

from datetime import datetime

from provenance.judge.readings import new_reading
from provenance.model.history import Additions, Origin
from provenance.model.questions import Quote
from provenance.model.web import Response
from provenance.net.client import RequestOptions
from provenance.registries.interface import Context
from provenance.run import parser_calls
from provenance.run.parser_pool import ParserPool
from provenance.run.store_writer import StoreWriter
from provenance.text.words import short_hash


class Quoter:
    """Answers `Quote`."""

    def __init__(self, context: Context, parsers: ParserPool, writer: StoreWriter, now: datetime) -> None:
        self._context = context
        self._parsers = parsers
        self._writer = writer
        self._now = now

    async def quote(self, question: Quote) -> dict[int, str] | None:
        excerpts, key = self._writer.store.excerpts, short_hash(question.claim)
        snapshot = question.snapshot or await self._stored_full_text(question.url)
        if (known := excerpts.get(snapshot, key)) is not None:
            return dict(known)
        response = await self._writer.snapshot(snapshot)
        if response is None and question.snapshot:  # the pull-request gate stores nothing, so it has to ask again
            snapshot, response = "", await self._get(question.url)
        elif response is None:
            snapshot, response = await self._fetch_full_text(question.url)
        quoted = await self._parsers.run(parser_calls.quote, response, question.claim) if response else None
        if not isinstance(quoted, dict):
            return None
        if snapshot:
            excerpts.put(snapshot, key, list(quoted.items()))
        return quoted

    async def _stored_full_text(self, url: str) -> str:
        readings = (await self._writer.other_history(url)).readings
        return readings[-1].snapshot if readings else ""

    async def _fetch_full_text(self, url: str) -> tuple[str, Response | None]:
        response = await self._get(url)
        fetched = await self._context.read(response) if response else None
        if not (fetched and fetched.snapshot and fetched.page and fetched.page.kind == "pdf"):
            return "", None
        reading = new_reading(fetched, self._now, Origin.LIVE)
        await self._writer.add(Additions(readings=((url, reading),), snapshots=(fetched.snapshot,)))
        return reading.snapshot, response

    async def _get(self, url: str) -> Response | None:
        response = await self._context.client.get(url, RequestOptions())
        return response if response.ok and not response.capped else None
