"""What a bibliography's entry cites: its addresses, its DOI and its arXiv id."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from provenance.model.records import Author
from provenance.records.entries import Entries, citation, constant
from provenance.records.tree import Derived, Document, Node, one_or_many, text_of
from provenance.text.urls import as_address, as_doi, is_web, site

ARXIV_ID = r"(\d{2}[01]\d\.\d{4,5}|[a-z]{1,12}(?:-[a-z]{1,12})?(?:\.[a-z]{2})?/\d{7})(v\d+)?(?!\d)"
_NAMED_ID = re.compile(rf"(?:arxiv(?:\.org/(?:abs|pdf)/|[ -]e?-?(?:pre)?prints?|[\s:.,/]|id\b)+|^abs/){ARXIV_ID}", re.I)
_BARE_ID = re.compile(rf"{ARXIV_ID}(?: *\[.*)?", re.I)
_ID_FIELDS = ("eprint", "arxiv", "arxivid")
_ABOUT_OTHER_WORKS = re.compile(r"overlap with|\bsee\b|supersed|sequel|companion", re.I)
_RESOLVER = re.compile(r"https?://(?:\w+\.)?(?:doi|arxiv)\.org/", re.I)
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_SHORT_DOI = re.compile(r"(?<![\w.])10/\d*[a-z][a-z\d]*$", re.I)
_DOI_HOST = re.compile(r"\bdoi[.-]org\b")  # also behind a library's proxy
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_IMPRECISE = re.compile(r"(?:\d{4}(?:-\d\d?)?)?")


@dataclass
class Reference:
    """One entry, with its fields as text. Each list pairs a field's name with a value."""

    title: Node | None
    issued: str  # of which only the year counts, since the day is often the venue's or a later version's
    accessed: Node | None
    scholarly: bool | None  # None if its type does not say, so that a DOI or an arXiv id decides
    written: Node  # the mapping of its fields
    authors: Sequence[Author] = ()
    venue: str = ""
    quote: Node | None = None
    addresses: list[tuple[str, Node]] = field(default_factory=list)  # of the work itself
    related: list[tuple[str, Node]] = field(default_factory=list)  # of its code, say, which has another title
    dois: list[tuple[str, Node]] = field(default_factory=list)
    texts: list[tuple[str, Node]] = field(default_factory=list)  # which may name an arXiv id

    def add_to(self, entries: Entries, key: Node | None) -> None:
        year = _YEAR.search(self.issued)
        work = {
            "title": self.title,
            "authors": constant(self.authors),
            "venue": constant(self.venue),
            "published_date": constant(year[0]) if year else None,
        }
        doi = next((node for _, node in self.dois if text_of(node)), None)
        entries.insist_on_unique(key)
        citations = self._citations(entries.document, work)
        entry = entries.add(key, citations, self.written, doi=doi, scholarly=constant(self.scholarly), **work)
        entry.takes_doi = bool(text_of(key)) and doi is None
        # Each becomes an address that does not stand in the text, or else a problem.
        entries.document.left_out += [(node.start, node.end) for _, node in self.dois]

    def _citations(self, document: Document, work: dict[str, Node | None]) -> list[Node]:
        """An identifier that one of its addresses resolves already is not cited again."""
        own, related = list(self.addresses), list(self.related)
        resolved = {_identifier(text_of(url)) or text_of(url) for _, url in (*own, *related)}
        for name, url, is_own in (*self._doi_addresses(document), *self._arxiv_addresses()):
            if (identifier := _identifier(url.value) or url.value) not in resolved:
                resolved.add(identifier)
                (own if is_own else related).append((name, url))
        # The date belongs to one address, or refreshing it for another would accept this one's changes.
        dated = next((url for _, url in (*self.addresses, *self.related, *own)), None)
        accessed = None if _IMPRECISE.fullmatch(text_of(self.accessed)) else self.accessed
        quoted = next((url for _, url in (*own, *related)), None)

        def cite(name: str, url: Node, *, is_own: bool) -> Node:
            is_paper = is_own and (bool(_identifier(text_of(url))) if self.scholarly is None else self.scholarly)
            return citation(
                name,
                url,
                within=self.written,
                type="paper" if is_paper else "repository" if name.startswith("repository") else "",
                type_is_guessed=constant(value=True) if self.scholarly is None else None,
                accessed_at=accessed if url is dated else None,
                quote=self.quote if url is quoted else None,
                **(work if is_own else {}),
            )

        return [*(cite(*pair, is_own=True) for pair in own), *(cite(*pair, is_own=False) for pair in related)]

    def _doi_addresses(self, document: Document) -> Iterator[tuple[str, Node, bool]]:
        for place, (name, node) in enumerate(pair for pair in self.dois if text_of(pair[1])):
            if url := doi_address(node):
                yield name, url, place == 0 or url is node
            else:
                document.fault(node.start, not_a_doi(name, node))

    def _arxiv_addresses(self) -> Iterator[tuple[str, Node, bool]]:
        """The first is the work's own, unless its field speaks of other works."""
        has_own = any(_NAMED_ID.search(text_of(url)) for _, url in self.addresses)
        for name, node in sorted(self.texts, key=lambda pair: pair[0] not in _ID_FIELDS):
            written = text_of(node).replace("{", "").replace("}", "")  # Ar{X}iv
            bare = _BARE_ID.fullmatch(written) if name in _ID_FIELDS else None
            may_name_one = "arxiv" in written.lower() or written.startswith("abs/")
            may_be_own = bool(bare or may_name_one) and name != "abstract" and not _ABOUT_OTHER_WORKS.search(written)
            for match in [bare] if bare else _NAMED_ID.finditer(written) if may_name_one else ():
                is_own = may_be_own and not has_own
                has_own |= is_own
                url = as_address(f"arXiv:{match[1]}{match[2] or ''}")
                yield "arxiv", Derived(url, node.start, "the address is made from an arXiv id"), is_own


def doi_address(node: Node) -> Node | None:
    """The address that a field for a DOI stands for."""
    written = text_of(node)
    # What looks like a DOI in a publisher's address may have more after it, or never have been registered.
    is_elsewhere = is_web(written) and not _DOI_HOST.search(site(written))
    plain = unquote(written) if is_web(written) else written
    if not is_elsewhere and (doi := _DOI.search(plain) or _SHORT_DOI.search(plain)):
        return Derived(as_address(f"doi:{doi[0]}"), node.start, "the address is made from a DOI")
    return node if is_web(written) else None


def not_a_doi(name: str, node: Node) -> str:
    return f"`{name}`: {text_of(node)[:60]!r} is not a DOI, which begins with 10."


def is_among(url: Node, others: Sequence[Node]) -> bool:
    """Whether one of them is that address, or resolves the same identifier."""
    names = [_identifier(text_of(each)) or text_of(each) for each in (url, *others)]
    return names[0] in names[1:]


def names_a_work(url: str) -> bool:
    return _identifier(url) is not None


def authors_of(listed: Node | None, *family: str, given: str) -> tuple[Author, ...]:
    """From YAML or JSON, where the fields in `family` together give a family name, or a group's."""
    authors = []
    for person in one_or_many(listed):
        if name := " ".join(filter(None, (text_of(person.find(part)) for part in family))):
            authors.append(Author(name, text_of(person.find(given))))
    return tuple(authors)


def _identifier(url: str) -> str | None:
    """The arXiv id, without its version, or the DOI that an address stands for."""
    url = as_address(url)
    if not _RESOLVER.match(url):
        return None
    paper = _NAMED_ID.search(url)
    return paper[1] if paper else as_doi(unquote(url)) or None
