"""CSL-JSON, as Zotero, Pandoc and Manubot write it."""

import re

from provenance.model.report import Step
from provenance.records.entries import Entries
from provenance.records.formats.json import JSON, json_tree, looks_like_json
from provenance.records.interface import Format, ReadOptions, Splice, target
from provenance.records.references import Reference, authors_of
from provenance.records.style import style_of
from provenance.records.tree import Derived, Document, Node, items_of, one_or_many, text_of
from provenance.records.unread import leave_out_other_fields

_SCHOLARLY = ("article-journal", "book", "chapter", "paper-conference", "report", "thesis")
_NOT_PAPERS = ("dataset", "software")
_FAMILY_NAME = ("dropping-particle", "non-dropping-particle", "family", "literal")
_OWN_KEYS = re.compile(r'"(?:date-parts|container-title|issued|accessed)"\s*:\s*[\[{"]|"(?:URL|DOI)"\s*:')
_TYPE = re.compile(r'(?i)"(?:type|date-parts)"\s*:')
_CHRONICLE = re.compile(r'(?i)"sources"\s*:')


class _DateParts(Node):
    """A date that is written as three numbers."""

    __slots__ = ("parts",)

    def __init__(self, parts: list[Node]) -> None:
        super().__init__("-".join(text_of(part).zfill(2) for part in parts), parts[0].start, parts[-1].end, None)
        self.parts = parts


def recognises(text: str) -> bool:
    return looks_like_json(text) and bool(_OWN_KEYS.search(text) and _TYPE.search(text)) and not _CHRONICLE.search(text)


def parse(text: str, name: str, options: ReadOptions) -> Document:
    tree = json_tree(text, name)
    entries = Entries(tree.document)
    entries.document.faults += tree.conflicting_keys
    for root in tree.roots:
        listed = root.find("items") or root.find("references") or root
        for item in listed.value if isinstance(listed.value, list) else [listed]:
            if not isinstance(item.value, dict):
                entries.document.fault(item.start, "is not a CSL item, which is an object")
                continue
            _reference(item).add_to(entries, item.find("id"))
    leave_out_other_fields(entries.document, tree.roots, ("url", "doi"))
    return entries.document


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    node = target(event, step)[-1]
    if not isinstance(node, _DateParts):
        return JSON.splices(document, event, step)
    is_padded = any(text_of(part).startswith("0") for part in node.parts)
    numbers = [number if is_padded else number.lstrip("0") for number in step.value.split("-")]
    return [
        Splice(part.start, part.end, f'"{number}"' if part.style else number)
        for part, number in zip(node.parts, numbers, strict=True)
    ]


def add_field(document: Document, item: Node, name: str, value: str) -> Splice:
    """It goes before the last field, and is spaced as that is. CSL writes `DOI` in capitals."""
    style = style_of(document.text, is_json=True)
    spelled = style.scalar(value, None, in_flow=True)
    if empty := item.find(name):
        return Splice(empty.start, empty.end, spelled)
    *others, last = item.value.values()
    comma = style.gap(others[-1].end, last.key.start) if others else ", "
    colon = style.gap(last.key.end, last.start)
    return Splice(last.key.start, last.key.start, f'"{name.upper()}"{colon}{spelled}{comma}')


def _reference(item: Node) -> Reference:
    values = ((str(name).lower(), value) for name, listed in item.value.items() for value in one_or_many(listed))
    fields = [(name, value) for name, value in values if text_of(value)]
    kind = text_of(item.find("type")).lower()
    return Reference(
        title=item.find("title"),
        issued=text_of(_date(item.find("issued"))),
        accessed=_date(item.find("accessed")),
        scholarly=True if kind in _SCHOLARLY else False if kind in _NOT_PAPERS else None,
        written=item,
        authors=authors_of(item.find("author"), *_FAMILY_NAME, given="given"),
        venue=next((text_of(value) for name, value in fields if name == "container-title"), ""),
        addresses=[pair for pair in fields if pair[0] == "url"],
        dois=[pair for pair in fields if pair[0] == "doi"],
        texts=[pair for pair in fields if pair[0] != "title"],
    )


def _date(node: Node | None) -> Node | None:
    if node is None or not isinstance(node.value, dict):
        return node
    parts = items_of(next(iter(items_of(node.find("date-parts"))), None))
    if not parts or not text_of(parts[0]):
        return node.find("raw") or node.find("literal")
    if len(parts) == 1:  # a year, or a whole date in one string
        return parts[0]
    date = _DateParts(parts[:3])
    return date if len(parts) > 2 else Derived(date.value, date.start, "the date is not in three parts")


CSL = Format((".json",), parse, edit, recognises, add_field=add_field)
