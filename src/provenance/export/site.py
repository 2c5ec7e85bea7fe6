"""Receipts as static pages for a chronicle's readers: one for each event, and an index.

Their folder may also hold the user's own files, so only a sealed page is replaced or removed.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from itertools import islice
from pathlib import Path

import jinja2

from provenance.errors import InputError
from provenance.files.atomic import discard_unfinished, whole_file
from provenance.files.seal import is_our_page, sealed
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


def write_site(
    folder: Path, events: Sequence[Event], receipts: Iterator[Receipt], chronicle: Chronicle, language: str
) -> None:
    """`receipts` are in the order of the events' citations. The index comes last, so it never leads nowhere."""
    names, templates = page_names(chronicle.events), _templates(language)
    _prepare(folder, {INDEX, *(names[event.key] for event in events)})
    for event in events:
        sources = list(zip(event.citations, islice(receipts, len(event.citations)), strict=True))
        _write(folder / names[event.key], templates.get_template("event.html").render(event=event, sources=sources))
    newest_first = sorted(events, key=lambda event: event.happened or date.min, reverse=True)
    _write(folder / INDEX, templates.get_template(INDEX).render(events=newest_first, names=names))
    if not chronicle.problems:  # a record that cannot be read has not been withdrawn
        current = {INDEX, *names.values()}
        for path in folder.glob("*.html"):
            if path.name not in current and is_our_page(path):
                path.unlink()


def _templates(preferred: str) -> jinja2.Environment:
    def preferred_first(texts: Mapping[str, str]) -> list[tuple[str, str]]:
        """Each language with its text."""
        given = [(language, text) for language, text in texts.items() if text]
        return sorted(given, key=lambda pair: (pair[0] != preferred, pair[0] != "en"))

    def name(event: Event) -> str:
        return next((text for _, text in preferred_first(event.title)), event.id)

    environment = jinja_environment("provenance.export")
    environment.filters.update(preferred_first=preferred_first, name=name)
    environment.globals.update(READ_BY=_READ_BY, VERDICTS=_VERDICTS, CONTENTS=_CONTENTS)
    return environment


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


def _prepare(folder: Path, names: Collection[str]) -> None:
    """Refuses before anything is written."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is not a folder; --format html writes several pages")
    for path in (folder / name for name in sorted(names)):
        if (path.is_symlink() or path.exists()) and not is_our_page(path):
            advice = "move it away, or choose another --output"
            raise InputError(f"{path} was not written by `provenance export`, or was edited since; {advice}")
    discard_unfinished(folder, names)


def _write(path: Path, page: str) -> None:
    content = sealed(path.name, page.encode())
    if not path.exists() or path.read_bytes() != content:
        with whole_file(path) as stream:
            stream.write(content)
