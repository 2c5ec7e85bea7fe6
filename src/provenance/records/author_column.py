"""The authors in a table's column, however people part their names."""

import re

from provenance.model.records import Author
from provenance.records.references import authors_of
from provenance.records.tree import Node, items_of, text_of

MOST_CHARACTERS = 5000  # of a cell; only the first names are compared
_ASIDE = re.compile(r"\([^()]*\)|\d")  # a year, an affiliation or its number
_AND = re.compile(r",? (?:and|&) ")
_ONLY_INITIALS = re.compile(r"(?:[^\W\d_]\.[ -]?)+[^\W\d_]?|[A-Z]{1,2}|[JS]r\.?")


def authors_in(cell: Node | None) -> tuple[Author, ...]:
    """A cell of text, or in YAML and JSON a list of names or of mappings."""
    if cell is None:
        return ()
    if items := items_of(cell) or ([cell] if isinstance(cell.value, dict) else []):
        return tuple(author for item in items for author in _listed(item))
    text = " ".join(_ASIDE.sub("", text_of(cell)[:MOST_CHARACTERS]).replace("\n", ";").split())
    parts = [part for piece in re.split(r"[;|]", text) for part in _AND.split(piece)]
    return tuple(Author.named(name) for part in parts for name in _names(part))


def _listed(item: Node) -> tuple[Author, ...]:
    name = text_of(item.find("name") or item)
    return (Author.named(name),) if name else authors_of(item, "family", given="given")


def _names(text: str) -> list[str]:
    """A comma parts two people, or one person's family and given names."""
    pieces = [piece.strip() for piece in text.split(",") if piece.strip()]
    if len(pieces) == 2 and not all(" " in piece for piece in pieces):
        return [", ".join(pieces)]
    names: list[str] = []
    for piece in pieces:
        if names and _ONLY_INITIALS.fullmatch(piece):
            names[-1] += f", {piece}"
        else:
            names.append(piece)
    return names
