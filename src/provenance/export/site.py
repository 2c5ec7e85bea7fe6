"""Receipts as static pages for a chronicle's readers: one for each event, and an index."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import islice
from pathlib import Path

from provenance.export.folder import Folder
from provenance.model.codes import Verdict
from provenance.model.history import Origin
from provenance.model.receipts import Receipt
from provenance.model.records import Chronicle, Event, EventKey
from provenance.report.formats.html import jinja_environment
from provenance.text.words import short_hash

INDEX = "index.html"
LONGEST_NAME = 80
# Names that are taken, by the index and by Windows's devices.
_PLAIN_NAME = re.compile(rf"(?!(?:index|con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9-]{{0,{LONGEST_NAME}}}")
_READ_BY = {
    Origin.LIVE: "from the source itself",
    Origin.ARCHIVE: "by the Wayback Machine",
    Origin.EDITOR: "by a person, who saved the page",
}
_VERDICTS = {
    Verdict.ALIVE: "It was there.",
    Verdict.DEAD: "It was gone.",
    Verdict.UNKNOWN: "We could not tell whether it was there.",
    Verdict.SKIPPED: "It was not requested.",
    None: "It has not been checked.",
}
_CONTENTS = {
    "changed": "Its text had changed since it was last accepted.",
    "unchanged": "Its text was the same as when it was last accepted.",
}


class Site:
    """The pages in one folder."""

    def __init__(self, path: Path, chronicle: Chronicle, language: str) -> None:
        self._folder = Folder(path)
        self._chronicle = chronicle
        self._language = language
        self._names = page_names(chronicle.events)
        self._templates = jinja_environment("provenance.export")
        self._templates.filters.update(preferred_first=self._preferred_first, name=self._name)
        self._templates.globals.update(READ_BY=_READ_BY, VERDICTS=_VERDICTS, CONTENTS=_CONTENTS)

    def write(self, events: Sequence[Event], receipts: Iterator[Receipt]) -> None:
        """`receipts` are in the order of the events' citations. The index comes last, so it never leads nowhere."""
        self._folder.prepare({INDEX, *(self._names[event.key] for event in events)})
        for event in events:
            sources = list(zip(event.citations, islice(receipts, len(event.citations)), strict=True))
            page = self._templates.get_template("event.html").render(event=event, sources=sources)
            self._folder.write(self._names[event.key], page)
        newest_first = sorted(events, key=lambda event: event.happened or date.min, reverse=True)
        index = self._templates.get_template(INDEX).render(events=newest_first, names=self._names)
        self._folder.write(INDEX, index)
        if not self._chronicle.problems:  # a record that cannot be read has not been withdrawn
            self._folder.keep_only({INDEX, *self._names.values()})

    def _preferred_first(self, texts: Mapping[str, str]) -> list[tuple[str, str]]:
        """Each language with its text, beginning with the configured one."""
        given = [(language, text) for language, text in texts.items() if text]
        return sorted(given, key=lambda pair: (pair[0] != self._language, pair[0] != "en"))

    def _name(self, event: Event) -> str:
        return next((text for _, text in self._preferred_first(event.title)), event.id)


def page_names(events: Sequence[Event]) -> dict[EventKey, str]:
    """A plain id is the name. Any other gets a hash, since it may be a path, or differ from another only in case."""
    names: dict[EventKey, str] = {}
    taken = set()
    for event in events:
        name = event.id
        if event.kind != "event" or not _PLAIN_NAME.fullmatch(name):
            words = "-".join(re.findall("[a-z0-9]+", name.lower()))[:LONGEST_NAME] or "event"
            # An entry's key holds only within its file.
            name = f"{words}_{short_hash(ascii(name), '' if event.kind == 'event' else event.file)}"
        if name in taken:
            name = f"{name}_{len(names)}"
        taken.add(name)
        names[event.key] = f"{name}.html"
    return names
