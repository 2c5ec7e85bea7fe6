"""What a bibliography's entry cites: its addresses, its DOI and its arXiv id."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from provenance.records.entries import citation, constant
from provenance.records.tree import Derived, Document, Node, text_of
from provenance.text.urls import as_address, as_doi, is_web

_ID = r"(\d{2}[01]\d\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[a-z]{2})?/\d{7})(v\d+)?(?!\d)"
_NAMED_ID = re.compile(rf"(?:arxiv(?:\.org/(?:abs|pdf)/|[ -]e?-?(?:pre)?prints?|[\s:.,/]|id\b)+|^abs/){_ID}", re.I)
_BARE_ID = re.compile(rf"{_ID}(?: *\[.*)?", re.I)
_ID_FIELDS = ("eprint", "arxiv", "arxivid")
_ABOUT_OTHER_WORKS = re.compile(r"overlap with|\bsee\b|supersed|sequel|companion", re.I)
_RESOLVER = re.compile(r"https?://(?:\w+\.)?(?:doi|arxiv)\.org/", re.I)
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_IMPRECISE = re.compile(r"(?:\d{4}(?:-\d\d?)?)?")


@dataclass
class Work:
    """One entry, with its fields as text. Each list pairs a field's name with a value."""

    title: Node | None
    issued: str  # of which only the year counts, since the day is often the venue's or a later version's
    accessed: Node | None
    scholarly: bool | None  # None if its type does not say, so that a DOI or an arXiv id decides
    addresses: list[tuple[str, Node]] = field(default_factory=list)  # of the work itself
    related: list[tuple[str, Node]] = field(default_factory=list)  # of its code, say, which has another title
    dois: list[tuple[str, Node]] = field(default_factory=list)
    texts: list[tuple[str, Node]] = field(default_factory=list)  # which may name an arXiv id
    within: Node | None = None

    def citations(self, document: Document) -> list[Node]:
        """An identifier that one of its addresses resolves already is not cited again."""
        own, related = list(self.addresses), list(self.related)
        resolved = {_identifier(text_of(url)) for _, url in (*own, *related)}
        for name, url, is_own in (*self._doi_addresses(document), *self._arxiv_addresses()):
            if (identifier := _identifier(url.value) or url.value) not in resolved:
                resolved.add(identifier)
                (own if is_own else related).append((name, url))
        # The date belongs to one address, or refreshing it for another would accept this one's changes.
        dated = next((url for _, url in (*self.addresses, *self.related, *own)), None)
        accessed = None if _IMPRECISE.fullmatch(text_of(self.accessed)) else self.accessed
        year = _YEAR.search(self.issued)

        def cite(name: str, url: Node, *, is_own: bool) -> Node:
            is_paper = is_own and (bool(_identifier(text_of(url))) if self.scholarly is None else self.scholarly)
            return citation(
                name,
                url,
                within=self.within,
                type="paper" if is_paper else "repository" if name.startswith("repository") else "",
                title=self.title if is_own else None,
                published_date=constant(year[0]) if is_own and year else None,
                accessed_at=accessed if url is dated else None,
            )

        return [*(cite(*pair, is_own=True) for pair in own), *(cite(*pair, is_own=False) for pair in related)]

    def _doi_addresses(self, document: Document) -> Iterator[tuple[str, Node, bool]]:
        for place, (name, node) in enumerate(pair for pair in self.dois if text_of(pair[1])):
            written = text_of(node)
            if doi := _DOI.search(unquote(written) if is_web(written) else written):
                yield name, Derived(as_address(doi[0]), node.start, "the address is made from a DOI"), place == 0
            elif is_web(written):
                yield name, node, True
            else:
                document.fault(node.start, f"`{name}`: {written[:60]!r} is not a DOI, which begins with 10.")

    def _arxiv_addresses(self) -> Iterator[tuple[str, Node, bool]]:
        """The first is the work's own, unless its field speaks of other works."""
        has_own = any(_NAMED_ID.search(text_of(url)) for _, url in self.addresses)
        for name, node in sorted(self.texts, key=lambda pair: pair[0] not in _ID_FIELDS):
            written = text_of(node).replace("{", "").replace("}", "")  # Ar{X}iv
            bare = _BARE_ID.fullmatch(written) if name in _ID_FIELDS else None
            may_name_one = "arxiv" in written.lower() or written.startswith("abs/")
            for match in [bare] if bare else _NAMED_ID.finditer(written) if may_name_one else ():
                is_own = not has_own and name != "abstract" and not _ABOUT_OTHER_WORKS.search(written)
                has_own |= is_own
                url = as_address(f"arXiv:{match[1]}{match[2] or ''}")
                yield "arxiv", Derived(url, node.start, "the address is made from an arXiv id"), is_own


def _identifier(url: str) -> str | None:
    """The arXiv id, without its version, or the DOI that an address stands for."""
    url = as_address(url)
    if not _RESOLVER.match(url):
        return None
    paper = _NAMED_ID.search(url)
    return paper[1] if paper else as_doi(unquote(url)) or None
