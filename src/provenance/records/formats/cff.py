"""CITATION.cff: the work, its preferred citation, and each of its references."""

import re

from provenance.files.textfile import Unreadable
from provenance.records.entries import Entries
from provenance.records.formats.yaml import YAML, yaml_tree
from provenance.records.interface import Format, ReadOptions
from provenance.records.tree import Document, Node, items_of, text_of
from provenance.records.works import Work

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
    for node in filter(None, (root, root.find("preferred-citation"), *items_of(references))):
        work = _work(node)
        entries.add(None, work.citations(entries.document), title=work.title)
    return entries.document


def _work(node: Node) -> Work:
    def present(*names: str) -> list[tuple[str, Node]]:
        return [(name, value) for name in names if (value := node.find(name)) and text_of(value)]

    work = Work(
        title=node.find("title"),
        issued=" ".join(text_of(value) for _, value in present("year", "date-published")),
        accessed=node.find("date-accessed"),
        scholarly=text_of(node.find("type")).lower() in _SCHOLARLY,
        addresses=present("url"),
        related=present(*_REPOSITORIES),
        dois=present("doi"),
        texts=present("journal", "notes"),
        within=node,
    )
    for identifier in items_of(node.find("identifiers")):
        listed = {"doi": work.dois, "url": work.related}.get(text_of(identifier.find("type")).lower(), work.texts)
        listed += [("identifiers", value) for value in filter(None, [identifier.find("value")])]
    return work


CFF = Format((".cff",), parse, YAML.edit, lambda text: re.search(r"(?m)^cff-version:", text[:5000]) is not None)
