"""CSL-JSON and CSL-YAML, as Zotero, Pandoc and Manubot write them."""

import re
from functools import partial

from provenance.files.textfile import Unreadable
from provenance.model.report import Step
from provenance.records.entries import Entries
from provenance.records.formats.json import json_tree, looks_like_json
from provenance.records.formats.yaml import yaml_tree
from provenance.records.interface import Format, ReadOptions, Refused, Splice, target
from provenance.records.references import Reference, authors_of
from provenance.records.splice import end_of_line, splices
from provenance.records.style import own_children, style_of
from provenance.records.tables import as_events_or_table
from provenance.records.tree import Derived, Document, Node, TreeBuilder, field_name, items_of, one_or_many, text_of
from provenance.records.unread import leave_out_other_fields

_SCHOLARLY = ("article-journal", "book", "chapter", "paper-conference", "report", "thesis")
_NOT_PAPERS = ("dataset", "software")
_FAMILY_NAME = ("dropping-particle", "non-dropping-particle", "family", "literal")
_OWN_KEYS = re.compile(r'"(?:date-parts|container-title|issued|accessed)"\s*:\s*[\[{"]|"(?:URL|DOI)"\s*:')
_TYPE = re.compile(r'(?i)"(?:type|date-parts)"\s*:')
_CHRONICLE = re.compile(r'(?i)"sources"\s*:')
_TYPES = re.compile(
    r"(?:article|entry|post|review)(?:-[a-z]+)?|paper-conference|book|chapter|report|thesis|dataset|software|webpage"
    r"|bill|broadcast|document|graphic|interview|legal_case|legislation|manuscript|map|motion_picture|pamphlet|patent"
    r"|periodical|personal_communication|song|speech|standard|treaty"
)
_YAML_KEYS = ("URL", "DOI", "issued", "container-title", "family", "literal", "references")
_YAML_KEY = re.compile(rf"""\b(?:{"|".join(_YAML_KEYS)})["']?[ \t]*:""")
_SURELY_YAML = re.compile(
    r"(?m)^[ \t-]*+(?:date-parts:|container-title:|type: (?:article-journal|paper-conference|webpage))"
)
_OF_OTHER_RECORDS = frozenset({"sources", "verification", "claim", "quote", "primary", "accessed_at", "published_date"})
_SPAN = re.compile(r"\[([^\[\]]*)\]\{\.[\w-]+\}")  # Pandoc's [DNA]{.nocase}


class _DateParts(Node):
    """A date that is written as three numbers."""

    __slots__ = ("parts",)

    def __init__(self, parts: list[Node]) -> None:
        super().__init__("-".join(text_of(part).zfill(2) for part in parts), parts[0].start, parts[-1].end, None)
        self.parts = parts


def recognises(text: str) -> bool:
    return looks_like_json(text) and bool(_OWN_KEYS.search(text) and _TYPE.search(text)) and not _CHRONICLE.search(text)


def recognises_yaml(text: str) -> bool:
    """A list, alone or under `references`, of which at least half are items and none is an event or a table's row."""
    if not any(key in text for key in _YAML_KEYS) or not _YAML_KEY.search(text):  # the first is far quicker
        return False
    try:
        roots = yaml_tree(text).roots
    except Unreadable:  # a broken bibliography is to be named, and not passed over as another program's
        return bool(_SURELY_YAML.search(text)) and not re.search(r"\bsources:", text)
    items = [(item, root) for root in roots for item in items_of(_listed(root))]
    if any(map(_is_other_record, (*roots, *(item for item, _ in items)))):
        return False
    return 2 * sum(_is_item(item, root) for item, root in items) >= len(items) > 0


def _is_item(item: Node, root: Node) -> bool:
    """Any table may have one of these signs, so it takes two."""
    keys = _keys(item)
    signs = (
        _TYPES.fullmatch(text_of(item.get("type"))),
        keys & {"URL", "DOI"},
        keys & {"issued", "container-title"},
        any(_keys(author) & {"family", "literal"} for author in items_of(item.get("author"))),
        "id" in keys and (root.get("references") or re.match("doi:|url:|arxiv:|pmid:", text_of(item.get("id")))),
    )
    return sum(map(bool, signs)) >= 2 and "authors" not in keys


def _is_other_record(node: Node) -> bool:
    return any(field_name(str(key)) in _OF_OTHER_RECORDS for key in _keys(node))


def _keys(node: Node) -> set[str]:
    return set(node.value) if isinstance(node.value, dict) else set()


def _listed(root: Node) -> Node:
    return root.find("items") or root.find("references") or root


def parse(text: str, name: str, options: ReadOptions) -> Document:
    return _read(json_tree(text, name))


def parse_yaml(text: str, name: str, options: ReadOptions) -> Document:
    """Items with a field that `[fields]` names are the rows of that table, however much they look like CSL."""
    tree = yaml_tree(text)
    tree.roots = [root for root in tree.roots if root.value is not None]
    named = options.fields.model_dump(exclude_defaults=True).values()
    if any(item.find(name) for root in tree.roots for item in items_of(_listed(root)) for name in named):
        return as_events_or_table(tree, options.fields)
    for title in (item.get("title") for root in tree.roots for item in items_of(_listed(root))):
        if title and isinstance(title.value, str):
            title.value = _SPAN.sub(r"\1", title.value)
    return _read(tree)


def _read(tree: TreeBuilder) -> Document:
    entries = Entries(tree.document)
    entries.document.faults += tree.conflicting_keys
    for listed in map(_listed, tree.roots):
        for item in listed.value if isinstance(listed.value, list) else [listed]:
            if not isinstance(item.value, dict):
                entries.document.fault(item.start, "is not a CSL item, which is an object")
                continue
            _reference(item).add_to(entries, item.find("id"))
    leave_out_other_fields(entries.document, tree.roots, ("url", "doi"))
    return entries.document


def edit(document: Document, event: Node, step: Step, *, is_json: bool) -> list[Splice]:
    node = target(event, step)[-1]
    if not isinstance(node, _DateParts):
        return splices(document, event, step, is_json=is_json)
    is_padded = any(text_of(part).startswith("0") for part in node.parts)
    numbers = [number if is_padded else number.lstrip("0") for number in step.value.split("-")]
    return [
        Splice(part.start, part.end, f"{part.style or ''}{number}{part.style or ''}")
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


def add_yaml_field(document: Document, item: Node, name: str, value: str) -> Splice:
    """It goes after the last field."""
    if (empty := item.find(name)) and empty.key:
        return splices(document, item, Step("replace", f"/{empty.key.value}", value), is_json=False)[0]
    style, fields = style_of(document.text, is_json=False), own_children(item)
    if item.shared or not fields or not (key := fields[-1].key):
        raise Refused("the item is shared through a YAML alias; edit it by hand")
    field = f"{name.upper()}: {style.scalar(value, item.find('url'), in_flow=bool(item.style))}"
    if item.style:
        return Splice(fields[-1].end, fields[-1].end, f", {field}")
    end = end_of_line(document.text, item.end)
    return Splice(end, end, f"{style.newline}{' ' * style.column(key.start)}{field}")


def _reference(item: Node) -> Reference:
    values = ((str(name).lower(), value) for name, listed in item.value.items() for value in one_or_many(listed))
    fields = [(name, value) for name, value in values if text_of(value)]
    kind = text_of(item.find("type")).lower()
    accessed = _date(item.find("accessed"))
    if accessed and _has_alias(item.find("accessed")):
        accessed.shared = True
    return Reference(
        title=item.find("title"),
        issued=text_of(_date(item.find("issued"))),
        accessed=accessed,
        scholarly=True if kind in _SCHOLARLY else False if kind in _NOT_PAPERS else None,
        written=item,
        authors=authors_of(item.find("author"), *_FAMILY_NAME, given="given"),
        venue=next((text_of(value) for name, value in fields if name == "container-title"), ""),
        addresses=[pair for pair in fields if pair[0] == "url"],
        dois=[pair for pair in fields if pair[0] == "doi"],
        texts=[pair for pair in fields if pair[0] != "title"],
    )


def _date(node: Node | None) -> Node | None:
    """Pandoc also writes `year`, `month` and `day`, in a list."""
    node = next((each for each in items_of(node) if each.get("year")), node)
    if node is None or not isinstance(node.value, dict):
        return node
    parts = items_of(next(iter(items_of(node.find("date-parts"))), None))
    parts = parts or list(filter(None, map(node.get, ("year", "month", "day"))))
    if not parts or not text_of(parts[0]):
        return node.find("raw") or node.find("literal")
    if len(parts) == 1:  # a year, or a whole date in one string
        return parts[0]
    date = _DateParts(parts[:3])
    return date if len(parts) > 2 else Derived(date.value, date.start, "the date is not in three parts")


def _has_alias(node: Node | None) -> bool:
    children = node.value.values() if node and isinstance(node.value, dict) else items_of(node)
    return bool(node and node.shared) or any(map(_has_alias, children))


CSL = Format((".json",), parse, partial(edit, is_json=True), recognises, add_field=add_field)
CSL_YAML = Format(
    (".yaml", ".yml"), parse_yaml, partial(edit, is_json=False), recognises_yaml, add_field=add_yaml_field
)
