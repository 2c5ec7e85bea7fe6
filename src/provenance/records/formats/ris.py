"""RIS, as reference managers and publishers export it."""

import re
from collections import Counter
from collections.abc import Iterator

from provenance.model.records import Author
from provenance.model.report import Step
from provenance.records.entries import Entries
from provenance.records.interface import Format, ReadOptions, Splice, target
from provenance.records.references import Reference
from provenance.records.tree import LINE_END, Document, Node, text_of
from provenance.text.dates import read_date
from provenance.text.urls import is_web

_SCHOLARLY = ("BOOK", "CHAP", "CONF", "CPAPER", "EBOOK", "ECHAP", "EJOUR", "INPR", "JOUR", "RPRT", "THES")
_NOT_PAPERS = ("COMP", "DATA", "DBASE")
_TITLES = ("TI", "T1", "CT")
_DOIS = ("DO", "DI", "DOI")
_ABSTRACTS = ("AB", "N2")
# Files that were joined have a BOM between them. Not every exporter puts two spaces before the dash.
# A word processor makes it an en dash.
_TAG = r"[ \t\ufeff]*+([A-Z][A-Z0-9]|DOI)[ \t\xa0]++[-–][ \t\xa0]?"
# A value goes on until the next tag or an empty line.
_FIELD = re.compile(rf"(?<![^\r\n]){_TAG}([^\r\n]*+(?:(?:\r\n?|\n)(?!{_TAG})[^\S\r\n]*+\S[^\r\n]*+)*+)")
_START = re.compile(r"(?m)^TY {1,2}- ")
# Not EndNote's `<Go to ISI>://…`, nor the name of an attached file.
_ADDRESS = re.compile(
    r"(?<![^\s;<])(?:[a-z]{2,}:/|https?//|(?:doi:)?10\.\d{4,9}/|(?P<host>www\.|[a-z][\w.-]{0,80}\.[a-z]{2,6}/))"
    r"(?:(?![;,](?:\s|https?://|$)|>(?!\S))\S)*+",
    re.I,
)
_ONLY_A_DOI = re.compile(r"(?:doi:\s*)?10\.\d{4,9}/\S+", re.I)
_BEFORE_THE_TIME = re.compile(r"\d{4}[/-]\d\d?[/-]\d\d?(?!\d|//)|.*")  # 2024/01/02/10:30:00

Field = tuple[str, Node]


def parse(text: str, name: str, options: ReadOptions) -> Document:
    entries = Entries(Document(text))
    records = list(_records(entries.document))
    references = [_reference(text, fields) for fields in records]
    names = list(map(_names, records, references))
    uses = Counter(name for own in names for name in set(own))
    for reference, own in zip(references, names, strict=True):
        start = reference.written.start
        reference.add_to(entries, next((Node(name, start, start, None) for name in own if uses[name] == 1), None))
    return entries.document


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    node = target(event, step)[-1]
    has_slashes = step.path.endswith("/accessed_at") and "/" in document.text[node.start : node.end]
    return [Splice(node.start, node.end, step.value.replace("-", "/") if has_slashes else step.value)]


def add_field(document: Document, entry: Node, name: str, value: str) -> Splice:
    """A DOI, which goes on a line after the last field."""
    text = document.text
    if empty := entry.get(name):
        return Splice(empty.start, empty.end, f" {value}" if text[empty.start - 1] in "-–" else value)
    line_end = LINE_END.search(text)
    return Splice(entry.end, entry.end, f"{line_end[0] if line_end else chr(10)}DO  - {value}")


def _records(document: Document) -> Iterator[list[Field]]:
    """Each field's span is the rest of its lines. All is left out but the `UR` fields."""
    fields: list[Field] = []
    has_type, done = False, 0
    for match in _FIELD.finditer(document.text):
        tag = match[1]
        if fields and (tag == "ER" or (tag == "TY" and has_type)):
            yield fields
            fields, has_type = [], False
        has_type |= tag == "TY"
        if tag != "ER":
            fields.append((tag, Node(match[2], *match.span(2), None)))
        if tag == "UR":
            document.left_out.append((done, match.start()))
            done = match.end()
    document.left_out.append((done, len(document.text)))
    if fields:
        yield fields


def _reference(text: str, record: list[Field]) -> Reference:
    fields = [(tag, _trimmed(value)) for tag, value in record]

    def values(*tags: str) -> list[Node]:
        return [value for wanted in tags for tag, value in fields if tag == wanted and value.value]

    def first(*tags: str) -> Node | None:
        return next(iter(values(*tags)), None)

    dois = [value for value in values(*_DOIS) if any(map(str.isdigit, value.value))]  # as against "N/A"
    dois = dois or [value for value in values("M3", "N1") if _ONLY_A_DOI.fullmatch(value.value)]
    room = [Node("", value.start, value.end, None) for tag, value in fields if tag in _DOIS]
    addresses = [url for value in values("UR") for url in _addresses(text, value)]
    # These lead to the full text, which may be a file. `LK` is often a library's own page for the work.
    copies = values("L1", "L2") if addresses or dois else values("L1", "L2", "LK")
    addresses += [url for value in copies for url in _addresses(text, value) if is_web(url.value) and url.style is None]
    once = {url.value: url for url in reversed(addresses)}
    kind = text_of(first("TY")).upper()
    return Reference(
        title=first(*_TITLES) or (first("BT") if kind == "BOOK" else None),
        issued=" ".join(map(text_of, values("PY", "Y1", "DA"))),
        accessed=_day(first("Y2")),
        scholarly=True if kind in _SCHOLARLY else False if kind in _NOT_PAPERS else None,
        written=Node({"doi": (dois or room)[0]} if dois or room else {}, record[0][1].start, record[-1][1].end, None),
        authors=tuple(Author.named(value.value) for value in values("AU", "A1")),
        venue=text_of(first("JF", "T2", "JO", "JA", "J2", "BT")),
        addresses=[("url", url) for url in addresses if once[url.value] is url],
        dois=[("DO", doi) for doi in dois],
        texts=[pair for pair in fields if pair[0] not in (*_TITLES, *_ABSTRACTS)],
    )


def _names(fields: list[Field], reference: Reference) -> list[str]:
    """What an entry may go by, best first. Most have no `ID`, and exports that were joined repeat theirs."""
    key = next((text_of(value) for tag, value in fields if tag == "ID"), "")
    address = next((text_of(url) for _, url in reference.addresses), "")
    year = re.search(r"\d{4}", reference.issued)
    author_and_year = f"{reference.authors[0].family} {year[0]}" if reference.authors and year else ""
    return list(filter(None, (key, address, author_and_year, text_of(reference.title))))


def _trimmed(value: Node) -> Node:
    start = value.end - len(value.value.lstrip())
    return Node(" ".join(value.value.split()), start, start + len(value.value.strip()), None)


def _addresses(text: str, value: Node) -> Iterator[Node]:
    for match in _ADDRESS.finditer(text[value.start : value.end]):
        url = f"http://{match[0]}" if match["host"] else match[0]
        yield Node(url, value.start + match.start(), value.start + match.end(), "host" if match["host"] else None)


def _day(value: Node | None) -> Node | None:
    """Some databases put a year or a note of their own in `Y2`, so anything but a day is passed over."""
    if value is None or not (written := _BEFORE_THE_TIME.match(value.value)):
        return None
    try:
        return Node(str(read_date(written[0])), value.start, value.start + written.end(), None)
    except ValueError:
        return None


RIS = Format((".ris",), parse, edit, lambda text: _START.search(text, 0, 2000) is not None, add_field=add_field)
