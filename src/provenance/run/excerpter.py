"""Answers questions about a source's text, once for each snapshot."""

import asyncio
from collections import defaultdict
from datetime import datetime
from typing import Any

from provenance.judge.additions import new_reading
from provenance.model.excerpts import AboutText
from provenance.model.history import Additions, Origin
from provenance.model.web import Response
from provenance.registries.interface import Context
from provenance.run import parser_calls
from provenance.run.parser_pool import ParserPool
from provenance.run.parser_process import TooMuch
from provenance.run.store_writer import StoreWriter

TEXTS_AT_ONCE = 4  # each is a whole source in memory


class Excerpter:
    """Answers every `AboutText`."""

    def __init__(self, context: Context, parsers: ParserPool, writer: StoreWriter, now: datetime) -> None:
        self._context = context
        self._parsers = parsers
        self._writer = writer
        self._now = now
        self._turns = asyncio.Semaphore(TEXTS_AT_ONCE)
        self._downloads: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def answer(self, question: AboutText[Any]) -> object:
        text = question.text
        if text.abstract:
            return parser_calls.excerpt(question, None)
        if text.snapshot:
            excerpt = await self._in_snapshot(question, text.snapshot)
            if excerpt is None and text.is_current:  # the pull-request gate stores nothing, so it has to ask again
                return await self._in_response(question, await self._get(text.url))
            return excerpt
        async with self._downloads[text.url]:
            readings = (await self._writer.other_history(text.url)).readings
            excerpt = await self._in_snapshot(question, readings[-1].snapshot) if readings else None
            return await self._in_new_full_text(question) if excerpt is None else excerpt

    async def _in_snapshot(self, question: AboutText[Any], snapshot: str) -> object:
        excerpts = self._writer.store.excerpts
        if (excerpt := excerpts.get(snapshot, question)) is not None:
            return excerpt
        async with self._turns:
            excerpt = await self._in_response(question, await self._writer.snapshot(snapshot))
        if excerpt is not None:
            excerpts.put(snapshot, question, excerpt)
        return excerpt

    async def _in_new_full_text(self, question: AboutText[Any]) -> object:
        url = question.text.url
        response = await self._get(url)
        fetched = await self._context.read(response) if response else None
        if not (fetched and fetched.snapshot and fetched.page and fetched.page.kind == "pdf"):
            return None
        reading = new_reading(fetched, self._now, Origin.LIVE)
        await self._writer.add(Additions(readings=((url, reading),), snapshots=(fetched.snapshot,)))
        await self._writer.save()  # so that the next question finds it
        if (excerpt := await self._in_response(question, response)) is not None:
            self._writer.store.excerpts.put(reading.snapshot, question, excerpt)
        return excerpt

    async def _in_response(self, question: AboutText[Any], response: Response | None) -> object:
        excerpt = await self._parsers.run(parser_calls.excerpt, question, response) if response else None
        return None if isinstance(excerpt, TooMuch) else excerpt

    async def _get(self, url: str) -> Response | None:
        response = await self._context.client.get(url)
        return response if response.ok and not response.capped else None
