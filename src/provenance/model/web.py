"""What the web answered, and what we made of the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal

from provenance.model.codes import Reason
from provenance.text.words import unpack

# Raise this whenever the same bytes would give other checksums, so that an upgrade is not taken for an edit.
EXTRACTOR = 3
# Its checksums differ from today's only on rare pages, so a reading whose snapshot is lost can still be compared.
OLDEST_COMPARABLE = 2


@dataclass(frozen=True, slots=True)
class Hop:
    """An address that redirected. A status below 300 means that its page did, and not the server."""

    url: str
    status: int


@dataclass(frozen=True, slots=True)
class Response:
    """The end of a request: an answer, or a `failure`. Header names are lower case and the body is decoded."""

    url: str
    status: int = 0
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""
    hops: tuple[Hop, ...] = ()
    capped: bool = False
    failure: Reason | None = None
    detail: str = ""
    repeated: tuple[tuple[str, str], ...] = ()  # earlier values of the headers that came more than once

    @property
    def all_headers(self) -> list[tuple[str, str]]:
        return [*self.repeated, *self.headers.items()]

    @property
    def ok(self) -> bool:
        return self.failure is None and 200 <= self.status < 300

    @property
    def failure_text(self) -> str:
        return self.detail or f"HTTP {self.status}"


def split_headers(sent: Sequence[tuple[str, str]]) -> tuple[dict[str, str], tuple[tuple[str, str], ...]]:
    """A response's `headers` and its `repeated`."""
    headers = dict(sent)
    if len(headers) == len(sent):
        return headers, ()
    last = {name: n for n, (name, _) in enumerate(sent)}
    return headers, tuple(header for n, header in enumerate(sent) if n != last[header[0]])


class Sign(StrEnum):
    """What a page looks like. The judge decides what that is worth."""

    WALL = auto()
    WALL_WORDING = auto()
    SIGN_IN = auto()
    PARKED = auto()
    FOR_SALE = auto()
    SHELL = auto()
    PLACEHOLDER = auto()
    HEADED_MISSING = auto()
    SAYS_MISSING = auto()
    GATELIKE = auto()
    ARCHIVED = auto()
    SAYS_REMOVED = auto()
    HEADED_AS_NOTICE = auto()
    DELETED_DOI = auto()
    FOR_ROBOTS = auto()
    FORWARDS = auto()
    DESCRIBES_A_WORK = auto()
    RETRACTED = auto()
    WITHDRAWN = auto()


@dataclass(frozen=True, slots=True)
class Page:
    """All that judging needs of a page. It holds checksums and titles, never the text."""

    kind: Literal["html", "text", "pdf", "opaque"]
    title: str = ""
    headings: tuple[str, ...] = ()
    citation_title: str = ""
    citation_doi: str = ""
    prose_words: int = 0
    own_words: int = 0  # all that is its own text, and not its site's
    language: str = ""
    translations: tuple[int, ...] = ()  # checksums of the addresses at which it says that it has other languages
    alternates: tuple[str, ...] = ()  # for each language that it lists, the code, a space and the address
    figures: tuple[str, ...] = ()  # its numbers, as they are spelled
    signs: tuple[Sign, ...] = ()
    prose: bytes = b""  # checksums of the sentences and rows that are watched
    other_text: bytes = b""  # checksums of the sentences anywhere else
    abstract: tuple[int, ...] = ()  # checksums of the sentences of a paper's abstract
    notices: tuple[int, ...] = ()  # checksums of the sentences that withdraw or correct something
    anchors: tuple[int, ...] = ()  # checksums of its ids, if its headings have ids of their own
    links: tuple[str, ...] = ()  # for each watched link, a checksum of its words, a space, and the place it leads to
    vocabulary: bytes = b""  # checksums of the words of a short page, to compare it with a made-up sibling
    canonical: str = ""
    refresh: str | None = None  # where a refresh leads
    forwards_to: str | None = None  # where its one script or frame leads
    extractor: int = EXTRACTOR

    @property
    def is_comparable(self) -> bool:
        return self.extractor >= OLDEST_COMPARABLE

    @property
    def headline(self) -> str:
        return self.headings[0] if self.headings else self.title

    @property
    def sentences(self) -> frozenset[int]:
        """The checksums of all its sentences, watched or not."""
        return unpack(self.prose + self.other_text)


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Snapshot:
    """A response as gzipped WARC records, ready to be written to a file."""

    sha256: str
    url: str
    taken: str
    content_type: str
    redirects: bytes
    record: bytes


@dataclass(frozen=True, slots=True)
class Fetched:
    """One visit to an address, with the body reduced to a `Page`."""

    url: str
    status: int = 0
    hops: tuple[Hop, ...] = ()
    failure: Reason | None = None
    detail: str = ""
    page: Page | None = None
    wall: str = ""  # the vendor whose header says that this response is a challenge
    capped: bool = False
    etag: str = ""
    sha256: str = ""
    followed_script: bool = False  # a script or a frame led here, and not a redirect
    unchanged: bool = False  # its bytes are those of the reading that was known
    snapshot: Snapshot | None = None

    @property
    def route(self) -> list[str]:
        """Every address that was requested, in order."""
        return [*(hop.url for hop in self.hops), self.url]


@dataclass(frozen=True, slots=True)
class Traffic:
    """How each site that was asked in a run responded."""

    answered: Mapping[str, float | None]  # the seconds by which our clock is ahead of the site's, if it told the time
    failed: Mapping[str, Reason]  # those that never answered
    private: Mapping[str, str]  # names that resolve only to a private address
