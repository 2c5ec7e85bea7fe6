"""The links that a reader finds in a document, and the citations that they become."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from provenance.records.documents.bare import bare_addresses
from provenance.records.documents.items import Items
from provenance.records.documents.placeholders import placeholder_in
from provenance.records.documents.prose import Prose
from provenance.records.entries import Entries, citation, constant
from provenance.records.tree import Derived, Document, Node, Span
from provenance.text.urls import as_address

# A relative link is the site generator's business. A mistyped scheme, or none before "www.", is ours to name.
# `http.html` and `http/index.md` are relative.
_OUTWARD = re.compile(r"[a-z]+:/|https?(?:[:;]|\W?//)|www\.|doi:|arxiv:", re.I)
_IDENTIFIER = "identifier"  # the style of an address that is made from a DOI or an arXiv id


@dataclass(frozen=True, slots=True)
class Link:
    """An address, and where it is written. Its style tells the format's `edit` how an address is spelled there."""

    url: str
    span: Span
    style: str
    used_at: int  # a link by reference is defined in one place and used in another
    is_template: bool = False  # for a reason that only its format knows
    is_bare: bool = False  # no markup says where it ends


class Links:
    """What a reader finds in one text: the links, the parts in which an address is no citation, and the prose."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.found: list[Link] = []
        self.left_out: list[Span] = []  # an address that is neither found nor left out is named in a note
        self.prose = Prose()
        self.items = Items()

    def add(self, link: Link) -> bool:
        """Whether it is a citation, which a relative link is not."""
        is_outward = _OUTWARD.match(link.url) is not None
        if is_outward:
            self.found.append(link)
        return is_outward

    def add_identifier(self, identifier: str, span: Span, used_at: int | None = None) -> None:
        """`doi:…` or `arXiv:…`. Its address does not stand in the text, so it is never edited."""
        self.add(Link(as_address(identifier), span, _IDENTIFIER, span[0] if used_at is None else used_at))

    def add_bare(self, start: int, end: int, unescaped: Callable[[str], str] = str, style: str = "bare") -> None:
        for first, last in bare_addresses(self.text, start, end):
            if self.found and self.found[-1].span[0] < first < self.found[-1].span[1]:
                continue  # template syntax carried the one before into this stretch
            written = unescaped(self.text[first:last])
            url = f"http://{written}" if written.startswith("www.") else written
            self.add(Link(url, (first, last), style, first, is_bare=True))

    def citations(self, in_file: Callable[[int], int] = int) -> Iterator[Node]:
        """`in_file` gives an offset's place in the file, if the text is only a part of that."""
        for link in sorted(self.found, key=lambda link: link.span):
            start, end = map(in_file, link.span)
            url = Node(link.url, start, end, link.style)
            if link.style == _IDENTIFIER:
                url = Derived(link.url, start, "the address is made from an identifier", end)
            yield citation(
                link.url,
                url,
                claim=constant(self.prose.sentence_at(link.used_at)),
                listed_as=constant(self.items.text_at(link.used_at, self.prose)),
                placeholder=constant(placeholder_in(link.url, is_template=link.is_template, is_bare=link.is_bare)),
            )

    def as_document(self, name: str) -> Document:
        return document_citing(self.text, name, list(self.citations()), self.left_out)


def document_citing(text: str, name: str, citations: Sequence[Node], left_out: list[Span]) -> Document:
    entries = Entries(Document(text, left_out=left_out), "file")
    entries.add(constant(name), citations, constant({}))
    return entries.document
