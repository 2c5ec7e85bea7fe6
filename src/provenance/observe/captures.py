"""Wayback captures, remembered so that a source that stays dead is looked up once."""

from collections.abc import Iterable
from datetime import date

from provenance.model.registries import Absent, Capture, Unavailable
from provenance.observe.store_writer import StoreWriter
from provenance.registries.wayback import Wayback
from provenance.text import counted

_LATEST = "latest"


class Captures:
    def __init__(
        self, wayback: Wayback, writer: StoreWriter, known: dict[tuple[str, str], Capture], today: date
    ) -> None:
        self._wayback, self._writer, self._known, self._today = wayback, writer, known, today

    async def nearest(self, url: str, near: date | None) -> Capture | Absent | Unavailable:
        key = str(near or "")
        answer = self._known.get((url, key)) or await self._wayback.nearest(url, near or self._today)
        if isinstance(answer, Capture) and (url, key) not in self._known:
            self._writer.pending.captures.append((url, key, answer))
        return answer

    async def secure(self, urls: Iterable[str], days: int) -> list[str]:
        """Asks for a capture of each address that has none within `days`. Returns notes for the report."""

        def recent(answer: object) -> bool:
            return isinstance(answer, Capture) and (self._today - answer.day).days <= days

        saved, failures = 0, []
        for url in urls:
            if recent(self._known.get((url, _LATEST))):
                continue
            answer = await self._wayback.nearest(url, self._today)
            if not recent(answer) and not isinstance(answer, Unavailable):
                answer = await self._wayback.save(url)
                saved += isinstance(answer, Capture)
            if isinstance(answer, Capture):
                self._writer.pending.captures.append((url, _LATEST, answer))
                await self._writer.save_if_due()
            elif isinstance(answer, Unavailable):
                failures.append(answer.why)
        notes = [f"The Wayback Machine saved {counted(saved, 'source')}."] if saved else []
        if failures:
            notes.append(
                f"{counted(len(failures), 'source')} could not be saved to the Wayback Machine: {failures[0]}."
            )
        return notes
