"""Tables as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from provenance.config.keys import Fields
from provenance.files.textfile import Unreadable
from provenance.model.report import Step
from provenance.records.entries import Entries, each_address
from provenance.records.interface import Format, ReadOptions, Refused, Splice, target
from provenance.records.tables import add_record
from provenance.records.tree import Document, Node, field_name, text_of

DELIMITERS = ",;\t|"
MOST_ROWS_ABOVE = 50  # the header
MOST_FAULTS = 100
_SPACES = re.compile(" *")


def parse(text: str, name: str, options: ReadOptions) -> Document:
    fields = options.fields
    table = Entries(Document(text))
    delimiter, header = _header(text, fields)
    names = [field_name(text_of(cell)) for cell in header]
    for used in map(field_name, fields.model_dump().values()):
        if names.count(used) > 1:
            raise Unreadable(f"has two columns called `{used}`", table.document.line(header[0].start))
    for row in _rows(table.document, delimiter):
        if row[0].start <= header[-1].start:
            continue
        if any(cell.value for cell in row[len(names) :]):
            table.document.fault(row[0].start, f"has more cells than the header; quote any that holds a {delimiter!r}")
            continue
        record = dict(zip(names, row, strict=False))
        listings = record.keys() & {field_name(fields.url), field_name(fields.sources)}
        # In a row that stops short of them, the address may have slipped into another column.
        if listings or len(row) >= len(names):
            others = (cell for name, cell in zip(names, row, strict=False) if name and name not in listings)
            table.document.left_out += [(cell.start, cell.end) for cell in others]
        for listing in listings:
            record[listing] = _addresses(text, record[listing])
        entry = add_record(table, Node(record, row[0].start, row[-1].end, None), fields)
        # Rows that share an id may be of several works.
        is_alone = entry.written.value is record
        entry.takes_doi = is_alone and bool(text_of(entry.get("id"))) and "doi" in record and record["doi"].value == ""
    return table.document


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    return [_filled(target(event, step)[-1], step.value)]


def add_field(document: Document, row: Node, name: str, value: str) -> Splice:
    if name not in row.value:
        raise Refused(f"the row has no cell for `{name}`; edit it by hand")
    return _filled(row.value[name], value)


def _filled(cell: Node, value: str) -> Splice:
    spelled = value.replace('"', '""')
    needs_quotes = cell.style != '"' and (spelled != value or str(cell.style)[-1] in spelled)
    return Splice(cell.start, cell.end, f'"{spelled}"' if needs_quotes else spelled)


def _header(text: str, fields: Fields) -> tuple[str, list[Node]]:
    """The first row that names the column of addresses, or else that of DOIs, and the delimiter by which it does."""
    start = text[: 2**17]
    rows = [(mark, row) for mark in DELIMITERS for row in islice(_rows(Document(start), mark), MOST_ROWS_ABOVE)]

    def naming(*names: str) -> list[tuple[str, list[Node]]]:
        wanted = set(map(field_name, names))
        return [(mark, row) for mark, row in rows if wanted.intersection(field_name(text_of(cell)) for cell in row)]

    headers = naming(fields.url, fields.sources) or naming("doi")
    if not headers:
        raise Unreadable(f"has no column `{fields.url}`; give its name as `url` under [fields] in the configuration")
    return min(headers, key=lambda header: (Document(start).line(header[1][0].start), -len(header[1])))


def _rows(document: Document, delimiter: str) -> Iterator[list[Node]]:
    """Those that are not blank. The reader takes one line at a time, so the stream's position is where a row ends."""
    stream = io.StringIO(document.text, newline="")
    reader = csv.reader(iter(stream.readline, ""), delimiter=delimiter, skipinitialspace=True, strict=True)
    while len(document.faults) < MOST_FAULTS:
        start = stream.tell()
        try:
            values = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            document.fault(start, f"is not valid CSV: {error}; look for a quotation mark that is not doubled or closed")
            continue
        if any(map(str.strip, values)):
            yield list(_cells(document.text, start, values, delimiter))


def _cells(text: str, position: int, values: Sequence[str], delimiter: str) -> Iterator[Node]:
    """A cell's span is inside its quotes. Its style ends in the quote, or else in the delimiter."""
    for value in values:
        spaces = _SPACES.match(text, position)
        position = spaces.end() if spaces else position
        if text.startswith('"', position):
            end = position + 1 + len(value) + value.count('"')
            yield Node(value, position + 1, end, '"')
            position = end + 2
        else:
            yield Node(value.rstrip(), position, position + len(value.rstrip()), f"before {delimiter}")
            position += len(value) + 1


def _addresses(text: str, cell: Node) -> Node:
    spans = each_address(text, cell.start, cell.end)
    urls = [Node(text[start:end].replace('""', '"'), start, end, cell.style) for start, end in spans]
    return Node(urls, cell.start, cell.end, None)


CSV = Format((".csv", ".tsv"), parse, edit, add_field=add_field)
