"""YAML and JSON as a chronicle's events, or as a table whose fields `[fields]` names."""

from collections.abc import Iterator

from provenance.config.keys import Fields
from provenance.records.author_column import authors_in
from provenance.records.entries import Entries, citation, constant, copy_of
from provenance.records.references import doi_address, is_among, names_a_work, not_a_doi
from provenance.records.tree import Document, Entry, Node, TreeBuilder, items_of, one_or_many, text_of
from provenance.records.unread import leave_out_other_fields

_OF_PAPERS = ("doi", "journal", "booktitle", "conference", "venue", "arxiv", "pmid", "isbn")  # columns


def as_events_or_table(tree: TreeBuilder, fields: Fields) -> Document:
    """A chronicle's slips have to be named, so whatever looks like one is read as one."""
    document, events = tree.document, _listed_events(tree.roots)
    is_chronicle = any(event.find("sources") or event.find("verification") for event in events)
    if not is_chronicle or fields != Fields():
        table = Entries(Document(document.text, faults=[*document.faults, *tree.conflicting_keys]))
        for root in tree.roots:
            _add_records(table, root, None, fields)
        has_levels = any((event.find("verification") or event).find("evidence_level") for event in events)
        if table.document.events and not (is_chronicle and has_levels):
            holders = [*tree.roots, *_top_lists(tree.roots)]
            leave_out_other_fields(table.document, holders, (fields.url, fields.sources))
            return table.document
    for fault in tree.repeated_keys:
        raise fault
    document.events = events
    # A whole chronicle's other fields are its own business. Anything less may be a table that we took for one.
    is_whole = all(event.find("verification") for event in events)
    leave_out_other_fields(document, [] if is_whole else tree.roots, ("url", "sources", "artifacts"))
    return document


def add_record(table: Entries, record: Node, fields: Fields, key: Node | None = None) -> Entry:
    """It cites its own address, and those that it lists."""
    listed = record.find(fields.sources)
    citations = list(_citations(record, fields))
    for source in one_or_many(listed):
        if isinstance(source.value, dict) and not (source.find(fields.url) or _doi_of(source)):
            table.document.fault(source.start, f"an item of `{fields.sources}` has no `{fields.url}`")
        elif isinstance(source.value, dict):
            citations += _citations(source, fields)
        elif text_of(source):
            citations.append(citation(text_of(source), source, within=listed if items_of(listed) else record))
    claim, quote = record.find(fields.claim), record.find(fields.quote)
    for cited in citations if claim else ():  # rows with one id may each have their own
        cited.value.setdefault("claim", claim)
    if citations and quote:
        citations[0].value.setdefault("quote", quote)
    doi = record.find("doi")
    if doi and not citations and any(map(str.isdigit, text_of(doi))):  # as against "n/a"
        table.document.fault(doi.start, not_a_doi("doi", doi))
    name = record.find(fields.id) or key
    work = {
        "title": record.find(fields.title),
        "authors": _authors_of(record, fields),
        "published_date": record.find("year") or record.find(fields.published_date),
        "scholarly": constant(None) if any(map(record.find, _OF_PAPERS)) else None,  # so its authors decide
    }
    return table.add(name and copy_of(name), citations, record, doi=doi, claim=claim, **work)


def _citations(record: Node, fields: Fields) -> Iterator[Node]:
    found = record.find(fields.url)
    urls = [url for url in items_of(found) or filter(None, [found]) if url.value not in (None, "", [])]
    if (doi := _doi_of(record)) and not is_among(doi, urls):
        urls.append(doi)
    authors = _authors_of(record, fields)
    for url in urls:
        # Without authors, a row's title may be any label.
        is_paper = bool(authors) and names_a_work(text_of(url))
        yield citation(
            text_of(url),
            url,
            within=found if items_of(found) and found and found.style else record,
            type="paper" if is_paper else "",
            type_is_guessed=constant(value=True) if is_paper else None,
            title=record.find(fields.title),
            authors=authors,
            primary=record.find(fields.primary),
            published_date=record.find(fields.published_date),
            # One date cannot stand for several addresses: refreshing it for one would accept the others' changes.
            accessed_at=record.find(fields.accessed_at) if url is urls[0] else None,
            quote=record.find(fields.quote) if url is urls[0] else None,
        )


def _authors_of(record: Node, fields: Fields) -> Node | None:
    authors = authors_in(record.find(fields.authors) or record.find("author"))
    return constant(authors) if authors else None


def _doi_of(record: Node) -> Node | None:
    written = record.find("doi")
    return written and doi_address(written)


def _add_records(table: Entries, node: Node, parent: Node | None, fields: Fields) -> None:
    """Records may be listed, or be keyed by their ids, at any depth."""
    if node.find(fields.sources) or node.find(fields.url):
        add_record(table, node, fields, node.key)
        for row in _rows_within(node, fields):
            _add_records(table, row, None, fields)
    elif isinstance(node.value, dict | list):
        found = len(table.document.events)
        for child in node.value.values() if isinstance(node.value, dict) else node.value:
            _add_records(table, child, node, fields)
        if (node.find(fields.id) or _doi_of(node)) and found == len(table.document.events):
            add_record(table, node, fields)
    elif items_of(parent) and "://" in text_of(node) and " " not in text_of(node):
        table.add(None, [citation(text_of(node), node, within=parent)], node)


def _rows_within(node: Node, fields: Fields) -> Iterator[Node]:
    """The records below one that has an address itself. It takes an id to tell one from, say, an author."""
    read = (node.find(fields.sources), node.find(fields.url))
    for child in node.value.values() if isinstance(node.value, dict) else items_of(node):
        if child in read:
            continue
        if child.find(fields.id) and (child.find(fields.url) or child.find(fields.sources)):
            yield child
        else:
            yield from _rows_within(child, fields)


def _top_lists(roots: list[Node]) -> list[Node]:
    """A list at the top of a file may be the table, whatever it is called."""
    return [child for root in roots if isinstance(root.value, dict) for child in root.value.values() if items_of(child)]


def _listed_events(roots: list[Node]) -> list[Node]:
    """Each root is an event, a list of them, or a mapping that lists them under `events`."""
    events = []
    for root in roots:
        listed = (root.get("sources") is None and root.get("events")) or root
        if isinstance(listed.value, list):
            events += listed.value
        elif listed.value is not None:
            events.append(listed)
    return events
