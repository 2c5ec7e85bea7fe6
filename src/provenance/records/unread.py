"""Addresses that were not read as citations, and entries with none. They are named, so that none is lost in silence."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from provenance.model.records import UnlinkedEntry
from provenance.records.slips import MAX_URL_LENGTH
from provenance.records.tree import Document, Node, Span, field_name, items_of, text_of
from provenance.text.redaction import redacted
from provenance.text.words import counted

MOST_NAMED = 20  # unread addresses, or entries with no address, before the rest are only counted
MOST_SHOWN = 200  # characters of such an address or an entry's name
# JSON may escape the slashes.
_ADDRESS = re.compile(r"""https?:\\?/\\?/[^\s<>"'`{}|]*[^\s<>"'`{}|.,;:!?*\\)\]]""", re.I)


def unread_addresses(document: Document) -> dict[str, int]:
    """Those that are neither cited in the file nor left out on purpose, each with its first line."""
    citations = (
        citation
        for event in document.events
        for name in ("sources", "artifacts")
        for citation in items_of(event.get(name))
    )
    urls = [url for citation in citations if (url := citation.get("url"))]
    cited = set(map(text_of, urls))
    unread: dict[str, int] = {}
    for start, end in _all_but([*document.left_out, *((url.start, url.end) for url in urls)], document):
        for match in _ADDRESS.finditer(document.text, start, end):
            if (address := match[0].replace("\\/", "/")) not in cited:
                unread.setdefault(address, document.line(match.start()))
    return unread


def notes_on_unread(unread: Sequence[tuple[str, str]]) -> Iterator[str]:
    for address, place in unread[:MOST_NAMED]:
        yield f"{place}: {_shown(address)} was not read as a citation, so it was not checked."
    if rest := unread[MOST_NAMED:]:
        yield f"{counted(len(rest), 'more address was', 'more addresses were')} not read, from {rest[0][1]} on."


def note_on_unlinked(entries: Sequence[UnlinkedEntry]) -> str:
    names = [
        f"{_shown(entry.key or entry.work.title or 'no name')} ({entry.file}:{entry.line})"
        for entry in entries[:MOST_NAMED]
    ]
    if rest := entries[MOST_NAMED:]:
        names.append(f"and {len(rest):,} more")
    return f"{counted(len(entries), 'entry has', 'entries have')} no link or identifier to check: {', '.join(names)}."


def leave_out_other_fields(document: Document, roots: Iterable[Node], names: Collection[str]) -> None:
    """For YAML and JSON: comments are left out, and so are the values of all fields but those named, at any depth."""
    wanted = {field_name(name).rpartition(".")[2] for name in names}
    holding = (node for root in roots for node in _texts(root, wanted, is_wanted=True))
    spans = [(node.start, node.end) for node in holding if "://" in text_of(node)]
    document.left_out += _all_but(spans, document)


def _texts(node: Node, wanted: set[str], *, is_wanted: bool) -> Iterator[Node]:
    """The values of the wanted fields, and the keys, since a record may be keyed by its address."""
    if isinstance(node.value, dict):
        # Such as `url: {href: …}`: a field that we read, in a shape that we do not know.
        is_odd = is_wanted and bool(node.key) and wanted.isdisjoint(map(field_name, map(str, node.value)))
        for name, child in node.value.items():
            yield child.key or child
            yield from _texts(child, wanted, is_wanted=is_odd or field_name(str(name)) in wanted)
    elif isinstance(node.value, list):
        for child in node.value:
            yield from _texts(child, wanted, is_wanted=is_wanted)
    elif is_wanted:
        yield node


def _all_but(spans: Iterable[Span], document: Document) -> Iterator[Span]:
    """The stretches of the text that none of the spans covers. The spans may overlap."""
    done = 0
    for start, end in sorted(spans):
        if start > done:
            yield done, start
        done = max(done, end)
    yield done, len(document.text)


def _shown(text: str) -> str:
    """Secrets go before it is cut, since half of one would not be recognised."""
    text = " ".join(redacted(text[:MAX_URL_LENGTH]).split())
    return text if len(text) <= MOST_SHOWN else f"{text[:MOST_SHOWN]}…"
