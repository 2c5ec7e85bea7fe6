"""CITATION.cff: the work, its preferred citation, and each of its references."""

import re

from provenance.files.textfile import Unreadable
from provenance.records.entries import Entries
from provenance.records.formats.yaml import YAML, yaml_tree
from provenance.records.interface import Format, ReadOptions
from provenance.records.references import Reference, authors_of
from provenance.records.tree import Document, Node, items_of, one_or_many, text_of
from provenance.records.unread import leave_out_other_fields
from provenance.text.urls import is_web

_SCHOLARLY = ("article", "book", "conference-paper", "report", "thesis", "unpublished")
_REPOSITORIES = ("repository", "repository-code", "repository-artifact")


def parse(text: str, name: str, options: ReadOptions) -> Document:
    tree = yaml_tree(text)
    root = next(iter(tree.roots), None)
    if root is None or not isinstance(root.value, dict):
        raise Unreadable("is not a CITATION.cff, which is a mapping that begins with `cff-version`")
    entries = Entries(tree.document)
    entries.document.faults += tree.conflicting_keys
    references = root.find("references")
    if references and references.value and not items_of(references):
        entries.document.fault(references.start, "`references` must be a list")
    for node in (root, *one_or_many(root.find("preferred-citation")), *items_of(references)):
        if isinstance(node.value, dict):
            _reference(node).add_to(entries, None)
        else:
            entries.document.fault(node.start, "is not a reference, which has fields such as `title` and `url`")
    leave_out_other_fields(entries.document, tree.roots, ("url", "doi", "identifiers", "value", *_REPOSITORIES))
    return entries.document


def _reference(node: Node) -> Reference:
    def present(*names: str) -> list[tuple[str, Node]]:
        return [(name, value) for name in names for value in one_or_many(node.find(name)) if text_of(value)]

    reference = Reference(
        title=node.find("title"),
        issued=" ".join(text_of(value) for _, value in present("year", "date-published")),
        accessed=node.find("date-accessed"),
        scholarly=text_of(node.find("type")).lower() in _SCHOLARLY,
        written=node,
        authors=authors_of(node.find("authors"), "name-particle", "family-names", "name", given="given-names"),
        venue=next((text_of(value) for _, value in present("journal", "collection-title", "conference.name")), ""),
        addresses=present("url"),
        related=present(*_REPOSITORIES),
        dois=present("doi"),
        texts=present("journal", "notes"),
    )
    for identifier in one_or_many(node.find("identifiers")):
        kind, value = text_of(identifier.find("type")).lower(), identifier.find("value") or identifier
        if kind == "doi":
            reference.dois.append(("identifiers", value))
        elif text_of(value) and (kind == "url" or is_web(text_of(value))):
            reference.related.append(("identifiers", value))
        else:
            reference.texts.append(("identifiers", value))
    return reference


CFF = Format((".cff",), parse, YAML.edit, lambda text: re.search(r"(?m)^cff-version:", text[:5000]) is not None)
