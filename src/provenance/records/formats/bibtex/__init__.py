"""BibTeX and BibLaTeX."""

import re

from provenance.model.records import MAX_QUOTE_LENGTH
from provenance.model.report import Step
from provenance.records.entries import Entries, constant, each_address
from provenance.records.formats.bibtex.names import Authors, from_tex
from provenance.records.formats.bibtex.syntax import BibEntry, read_entries
from provenance.records.formats.bibtex.tex import find_links, read_address, read_text, refuse_markup, write_title
from provenance.records.interface import Format, ReadOptions, Refused, Splice, target
from provenance.records.references import Reference
from provenance.records.tree import Derived, Document, Node, text_of
from provenance.text.urls import is_web

_SCHOLARLY = frozenset(
    {"article", "book", "conference", "incollection", "inproceedings", "mastersthesis", "phdthesis", "report"}
    | {"techreport", "thesis"}
)
_NOT_PAPERS = ("dataset", "inbook", "software")  # an @inbook's title may be the book's, and its DOI the chapter's
_NEEDED = ("url", "doi", "title", "urldate")
_VENUES = ("journal", "journaltitle", "booktitle")
_WITH_LINKS = ("howpublished", "note", "addendum")
_COPIES = ("ee", "pdf")  # the address of the work itself, or else the name of a file
_ESCAPED = re.compile(r"\\[_%&#$~]|\\text")
_START = re.compile(r"(?:\s*+%.*\n)*+\s*@\w+\s*[{(]")


def parse(text: str, name: str, options: ReadOptions) -> Document:
    entries = Entries(Document(text))
    for entry in read_entries(entries.document, _NEEDED, ("url", *_WITH_LINKS)):
        _reference(entry).add_to(entries, entry.key)
    return entries.document


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    node, value = target(event, step)[-1], step.value
    is_title = step.path.endswith("/title")
    refuse_markup(value, is_title=is_title)
    if is_title:
        value = write_title(value)
        value = value.replace('"', '{"}') if node.style == '"' else value
    elif node.style == "tex" or _ESCAPED.search(document.text, node.start, node.end):
        value = re.sub(r"[_%&#]", r"\\\g<0>", value)
    return [Splice(node.start, node.end, value)]


def add_field(document: Document, entry: Node, name: str, value: str) -> Splice:
    """It goes before the last field, so that no comma has to be added, and is written as its neighbours are."""
    text, fields = document.text, list(entry.value.values())
    if (empty := entry.get(name)) and not isinstance(empty, Derived):
        return Splice(empty.start, empty.end, value)
    if not fields:
        raise Refused("the entry has no fields to put it among; edit it by hand")
    last = fields[-1].key
    before = text[entry.start : last.start]
    between = before[len(before.rstrip(", \t\r\n")) :]  # which has no comma if a comment comes after that
    heads = [text[field.key.start : text.index("=", field.key.end)] for field in fields]
    name = name.upper() if last.value.isupper() else name.capitalize() if last.value.istitle() else name
    padded = next((head for head in heads if head.endswith("  ")), None)
    head = name.ljust(len(padded)) if padded else name + heads[-1].removeprefix(last.value)
    space = " " if text[last.start + len(heads[-1]) + 1].isspace() else ""
    spelled = f'"{value}"' if any(field.style == '"' for field in fields) else f"{{{value}}}"
    return Splice(last.start, last.start, f"{head}={space}{spelled}{'' if ',' in between else ','}{between}")


def _reference(entry: BibEntry) -> Reference:
    fields = entry.written.value
    scholarly = True if entry.type in _SCHOLARLY else False if entry.type in _NOT_PAPERS else None
    addresses = [("url", url) for url in _addresses(fields.get("url"))]
    links = [(name, url) for name in _WITH_LINKS for value in entry.values_of(name) for url in _links(value)]
    # A paper's note may lead to its code or its slides.
    own = links[:1] if not addresses and links and (not scholarly or links[0][0] == "howpublished") else []
    copies = _copies(entry, [url for _, url in (*addresses, *links)])
    archive = text_of(fields.get("eprinttype") or fields.get("archiveprefix")).lower() or "arxiv"
    passed_over = ("title", "quote") if "arxiv" in archive else ("title", "quote", "eprint")
    quotes = list(map(_quote, entry.values_of("quote")))
    return Reference(
        title=_title(fields.get("title"), fields.get("subtitle")),
        issued=text_of(fields.get("year") or fields.get("date")),
        accessed=fields.get("urldate"),
        scholarly=scholarly,
        written=entry.written,
        authors=Authors(text_of(fields.get("author"))),
        venue=read_text(next((text_of(fields[name]) for name in _VENUES if name in fields), "")),
        quote=constant(quotes) if quotes else None,
        addresses=addresses[:1] + own + copies,
        related=addresses[1:] + links[len(own) :],
        dois=[("doi", doi) for doi in _addresses(fields.get("doi"))],
        texts=[pair for pair in entry.fields if pair[0] not in passed_over],
    )


def _copies(entry: BibEntry, cited: list[Node]) -> list[tuple[str, Node]]:
    found = ((name, url) for name in _COPIES for value in entry.values_of(name) for url in _addresses(value))
    known = set(map(text_of, cited))
    return list(
        {url.value: (name, url) for name, url in found if is_web(url.value) and url.value not in known}.values()
    )


def _addresses(value: Node | None) -> list[Node]:
    if value is None:
        return []
    if "\\url" in value.value:
        return _links(value)
    return [_part(value, *span) for span in each_address(value.value, 0, len(value.value))]


def _links(value: Node) -> list[Node]:
    """An address outside `\\url` is TeX, in which some of its characters have to be escaped."""
    return [_part(value, start, end, "tex" if is_bare else None) for start, end, is_bare in find_links(value.value)]


def _part(value: Node, start: int, end: int, style: str | None = None) -> Node:
    address = read_address(value.value[start:end])
    if isinstance(value, Derived):
        return Derived(address, value.start, value.why)
    return Node(address, value.start + start, value.start + end, style)


def _title(title: Node | None, subtitle: Node | None) -> Node | None:
    if title is None:
        return None
    if subtitle and text_of(subtitle):
        return Derived(read_text(f"{title.value}: {subtitle.value}"), title.start, "the title is in two fields")
    if isinstance(title, Derived):
        return Derived(read_text(title.value), title.start, title.why)
    protected = bool(re.fullmatch(r"\{[^{}]*\}", title.value))  # a second pair of braces keeps its capitals
    return Node(read_text(title.value), title.start + protected, title.end - protected, title.style)


def _quote(value: Node) -> Node:
    """One that is far too long is left as it is, to be named as that: only so much TeX is ever converted."""
    tex = " ".join(value.value.split())
    return Node(tex if len(tex) > 2 * MAX_QUOTE_LENGTH else from_tex(tex), value.start, value.end, value.style)


BIBTEX = Format((".bib", ".bibtex"), parse, edit, lambda text: _START.match(text) is not None, add_field=add_field)
