"""A parsed file as events."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any, TypeVar

from provenance.model.records import MAX_QUOTE_LENGTH, Citation, Event, Kind, Problem, UnlinkedEntry, Work
from provenance.records import slips
from provenance.records.interface import ReadOptions
from provenance.records.tree import Derived, Document, Entry, Node, one_or_many, text_of
from provenance.text.dates import read_date, read_flag
from provenance.text.urls import as_address

MOST_DAYS_AHEAD = 366
_EDITABLE = ("url", "title", "published_date", "accessed_at")
_NOTHING = Node(None, 0, 0, None)
_loose_date = partial(read_date, may_be_imprecise=True)
T = TypeVar("T")


def read_events(document: Document, file: str, options: ReadOptions) -> tuple[list[Event], list[Problem]]:
    """An event with a problem is left out whole, since half of its citations would mislead the level rules.

    An entry has no level, so it loses only the citation or the field that is at fault.
    """
    events, problems = [], [Problem(file, bad.line, bad.message) for bad in document.faults]
    for position, node in enumerate(document.events):
        reader = _EventReader(document, file, options)
        event = reader.event(node, position)
        if event and not (reader.problems and document.kind == "event"):
            events.append(event)
        problems += reader.problems
        if len(problems) > 50 and not events:
            break
    if not events and not problems and not document.unlinked:
        problems.append(Problem(file, 1, "holds no event records" if document.kind == "event" else "holds no entries"))
    return events, problems


def read_unlinked(document: Document, file: str) -> list[UnlinkedEntry]:
    """Rows with one id are one entry, which has a link if any of them does."""
    linked = {text_of(node.get("id")) for node in document.events} if document.unlinked else set()
    cited = (each for node in document.events for each in one_or_many(node.get("sources")))
    has_papers = bool(document.unlinked) and any(text_of(each.get("type")) == "paper" for each in cited)
    entries = [
        UnlinkedEntry(
            text_of(node.get("id")),
            file,
            document.line(node.start),
            _work(node),
            _room_for_doi(node),
            _is_work(node, among_papers=has_papers),
        )
        for node in document.unlinked
        if text_of(node.get("id")) not in linked
    ]
    return list(_told_apart(entries))


def _told_apart(entries: list[UnlinkedEntry]) -> Iterator[UnlinkedEntry]:
    """A report knows an entry by its name. So does a patch, so none that shares its name is offered a DOI."""
    counts, above = Counter(entry.name for entry in entries), Counter[str]()
    for entry in entries:
        yield replace(entry, written={}, namesakes_above=above[entry.name]) if counts[entry.name] > 1 else entry
        above[entry.name] += 1


def _is_work(node: Node, *, among_papers: bool) -> bool:
    """Where no type says whether it is scholarly, having authors does, unless it is in a table of other things."""
    work, scholarly = _work(node), node.get("scholarly")
    if scholarly is None and not among_papers:
        return False
    return bool(work.title and (scholarly.value if scholarly and scholarly.value is not None else work.authors))


def _room_for_doi(node: Node) -> dict[str, Any]:
    """`/doi`, if one can be added or replaced, and the value by which its patch knows the work."""
    if isinstance(node, Entry) and node.takes_doi:
        for pointer in ("/sources/0/url", "/title"):
            if trail := node.trail(pointer):
                return {"/doi": None, pointer: trail[-1].data()}
    doi = node.get("doi") if isinstance(node, Entry) else None
    return {"/doi": doi.data()} if doi and text_of(doi) and not isinstance(doi, Derived) else {}


def _work(node: Node) -> Work:
    """What an entry, or one of its citations, says of the work."""
    published = text_of(node.get("published_date"))
    authors = node.get("authors")
    return Work(
        title=text_of(node.get("title")),
        authors=authors.value if authors else (),
        year=int(published) if re.fullmatch(r"[12][0-9]{3}", published) else None,
        venue=text_of(node.get("venue")),
    )


def _in_one_language(node: Node | None) -> str:
    """English, or else the first that is given."""
    texts = _translations(node)
    return texts.get("en") or next(filter(None, texts.values()), "")


def _translations(node: Node | None) -> dict[str, str]:
    if node and isinstance(node.value, dict):
        return {str(language): text_of(child) for language, child in node.value.items()}
    return {"en": text_of(node)}


class _EventReader:
    def __init__(self, document: Document, file: str, options: ReadOptions) -> None:
        self.document = document
        self.file = file
        self.options = options
        self.is_chronicle = document.kind == "event"
        self.problems: list[Problem] = []

    def complain(self, node: Node, message: str) -> None:
        self.problems.append(Problem(self.file, self.document.line(node.start), message))

    def field(self, parent: Node, prefix: str, name: str, read: Callable[[Any], T]) -> T:
        node = parent.get(name) or _NOTHING
        try:
            return read(node.data())
        except ValueError as error:
            self.complain(node, f"{prefix}.{name}: {error}" if self.is_chronicle else f"{prefix}: {error}")
            return read(None)

    def access_date(self, value: Any) -> date | None:
        day = read_date(value)
        if day and (day - self.options.today).days > MOST_DAYS_AHEAD:
            raise ValueError(f"{day} is more than a year ahead, which would accept every change until then")
        return day

    def event(self, node: Node, position: int) -> Event | None:
        for key, message in slips.misplaced_keys(node) if self.is_chronicle else ():
            self.complain(key, message)
        if self.problems:
            return None
        name = text_of(node.get("id"))
        missing = [key for key, present in (("id", name), ("sources", node.get("sources"))) if not present]
        if missing:
            lacks = " and no ".join(f"`{key}`" for key in missing)
            self.complain(node, f"is not an event record: it has no {lacks}; name other fields under [fields]")
            return None
        verification = node.get("verification") or _NOTHING
        level = text_of(verification.get("evidence_level"))
        return Event(
            id=name,
            file=self.file,
            citations=(*self.citations(node, "source"), *self.citations(node, "artifact")),
            position=position,
            kind=self.document.kind,
            title=_translations(node.get("title")),
            claim=_translations(node.get("claim")),
            line=self.document.line((node.get("id") or node).start),
            happened=self.field(node.get("dates") or _NOTHING, "dates", "event", _loose_date),
            level=level,
            status=text_of(verification.get("status")),
            last_reviewed=_last_reviewed(node),
            written=_written(node, verification, level) | _room_for_doi(node),
        )

    def citations(self, event: Node, kind: Kind) -> Iterator[Citation]:
        listed = event.get(f"{kind}s") or _NOTHING
        if not isinstance(listed.value, list):
            if listed.value is not None or kind == "source":
                self.complain(listed, f"`{kind}s` must be a list")
            return
        for position, node in enumerate(listed.value):
            url = node.get("url")
            where = f"{kind}s[{position}]" if self.is_chronicle else text_of(event.get("id"))[:80]
            if url is None or not isinstance(url.value, str) or not url.value.strip():
                self.complain(url or node, f"{where} has no `url`")
            elif slip := slips.address_slip(url.value):
                self.complain(url, f"{where}.url {slip}" if self.is_chronicle else f"{text_of(url)[:80]!r} {slip}")
            else:
                yield self.citation(event, node, url, kind, position, where)

    def quotes(self, node: Node | None, where: str) -> Iterator[str]:
        for item in one_or_many(node):
            quote = " ".join(text_of(item).split())
            if isinstance(item.value, dict | list):
                self.complain(item, f"{where}: a quote must be text; put it in quotation marks if it holds a colon")
            elif len(quote) > MAX_QUOTE_LENGTH:
                limit = f"the limit of {MAX_QUOTE_LENGTH:,} characters"
                self.complain(item, f"{where}: the quote is longer than {limit}; keep the sentences that matter")
            elif quote:
                yield quote

    def citation(self, event: Node, node: Node, url: Node, kind: Kind, position: int, where: str) -> Citation:
        dated = node if kind == "source" else _NOTHING
        entry = _NOTHING if self.is_chronicle else node  # a chronicle's sources have no claims or quotes of their own
        quotes = tuple(self.quotes(entry.get("quote"), where))
        known_problems = len(self.problems)
        by_default = not self.is_chronicle and self.options.primary_by_default and node.get("primary") is None
        return Citation(
            kind=kind,
            position=position,
            id=text_of(node.get("id")) or f"{kind}-{position + 1}",
            url=as_address(text_of(url)),
            line=self.document.line(url.start) + (url.style in ("|", ">")),
            work=Work(text_of(node.get("title"))) if self.is_chronicle else _work(node),
            citing_text=_in_one_language(entry.get("claim")) or _in_one_language(event.get("claim")),
            listed_as=text_of(entry.get("listed_as")),
            placeholder=(entry.get("placeholder") or _NOTHING).value,
            quotes=quotes,
            type=text_of(node.get("type")).lower(),
            type_is_guessed=node.get("type_is_guessed") is not None,
            primary=by_default or self.field(dated, where, "primary", read_flag),
            published_date=self.field(dated, where, "published_date", _loose_date),
            accessed_at=self.field(dated, where, "accessed_at", self.access_date),
            # A value that could not be read is not to be overwritten.
            written={
                name: node.value[name].data()
                for name in (_EDITABLE if len(self.problems) == known_problems else ["url"])
                if name in node.value
            },
            derived=tuple(name for name in _EDITABLE if isinstance(node.value.get(name), Derived)),
        )


def _last_reviewed(event: Node) -> date | None:
    """No link check depends on it, so one that is not a date does not make the record unreadable."""
    try:
        return _loose_date(text_of((event.get("editorial") or _NOTHING).get("last_reviewed")) or None)
    except ValueError:
        return None


def _written(event: Node, verification: Node, level: str) -> dict[str, Any]:
    nodes = {
        "/verification/status": verification.get("status"),
        "/verification/evidence_level": verification.get("evidence_level"),
        "/dates/last_updated": (event.get("dates") or _NOTHING).get("last_updated"),
        "/dates/paper_release": (event.get("dates") or _NOTHING).get("paper_release"),
        "/verification/formal_assurance": verification.get("formal_assurance"),
        "/editorial/last_reviewed": (event.get("editorial") or _NOTHING).get("last_reviewed"),
        "/artifacts": event.get("artifacts") if level in ("E2", "E3") else None,
    }
    written = {pointer: node.data() for pointer, node in nodes.items() if node}
    if isinstance((verification.get("history") or _NOTHING).value, list):
        written["/verification/history/-"] = None
    return written
