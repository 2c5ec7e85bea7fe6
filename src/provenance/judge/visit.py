"""One fetched address, with what the rules want to know about it."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlunsplit

from provenance.judge.drift import surviving
from provenance.judge.evidence import Evidence
from provenance.judge.readings import comparable
from provenance.model.history import Reading, UrlHistory
from provenance.model.outcomes import RunContext
from provenance.model.questions import Lookup, Probe
from provenance.model.records import CitedUrl
from provenance.model.registries import Record
from provenance.model.web import Fetched, Page, Sign
from provenance.text.titles import carries_title
from provenance.text.urls import INDEX_FILE, is_resolver, split

SAME_TEXT = 0.5  # the share of an earlier reading's sentences by which a page is known again
LITTLE_TEXT = 60  # words
_NO_PAGE = Page("opaque")


@dataclass(frozen=True)
class Visit:
    """A response beside its citations and its history. Some properties ask for evidence, so rules read them late."""

    cited: CitedUrl
    fetched: Fetched
    history: UrlHistory
    run: RunContext
    evidence: Evidence

    @property
    def page(self) -> Page:
        return self.fetched.page or _NO_PAGE

    def shows(self, *signs: Sign) -> bool:
        return not set(signs).isdisjoint(self.page.signs)

    @property
    def name(self) -> str:
        """How to speak of the page in a verdict's detail."""
        name = self.page.title or next(iter(self.page.headings), "")
        return f"the page is titled “{name[:100]}”" if name else ""

    @cached_property
    def start(self) -> str:
        return judged_address(self.cited.url, self.fetched)

    @property
    def has_little_text(self) -> bool:
        return self.page.own_words < LITTLE_TEXT

    @cached_property
    def has_cited_title(self) -> bool:
        return carries_cited_title(self.cited, self.page)

    @cached_property
    def same_as_readings(self) -> list[Reading]:
        """The earlier readings whose text it still has."""
        return [each for each in comparable(self.history.readings) if surviving(each.page, self.page) >= SAME_TEXT]

    @cached_property
    def has_registered_title(self) -> bool:
        works = (ref for ref in self.run.identify(self.cited.url) if ref.is_work)
        records = (answer for ref in works if isinstance(answer := self.evidence[Lookup(ref)], Record))
        return _carries_any((title for record in records for title in record.titles), self.page)

    @property
    def is_recognised(self) -> bool:
        """Whether it carries the cited title, an earlier reading's text, or its registry's title."""
        return self.has_cited_title or bool(self.same_as_readings) or self.has_registered_title

    @property
    def neighbour(self) -> Fetched:
        """What the site serves at a made-up address beside this one."""
        return self.evidence[Probe(neighbour_of(self.start))]


def judged_address(cited: str, fetched: Fetched) -> str:
    """A resolver's or a shortener's target, as if that had been cited."""
    if not is_resolver(cited):
        return cited
    return next((url for url in fetched.route if not is_resolver(url)), cited)


def carries_cited_title(cited: CitedUrl, page: Page) -> bool:
    return _carries_any((citation.title for citation in cited.citations), page)


def _carries_any(titles: Iterable[str], page: Page) -> bool:
    names = (page.title, page.citation_title, *page.headings)
    return any(carries_title(title, names) for title in titles)


def neighbour_of(url: str) -> str:
    """A made-up address beside this one. All in a folder share it, so that the folder is asked only once."""
    parts = split(url)
    *folders, _ = re.sub(rf"/(?:{INDEX_FILE})?$", "", parts.path, flags=re.I).split("/")
    # Sites that go by the number in /posts/812/some-title would serve the same post under any title.
    folders = ["987654321" if re.fullmatch(r"(?!(?:19|20)\d\d$)\d{3,}", folder) else folder for folder in folders]
    folder = "/".join(folders)
    name = "z" + hashlib.sha256(folder.encode()).hexdigest()[:14].translate(str.maketrans("0123456789", "ghjkmnpqrs"))
    extension = re.search(r"\.(?:s?html?|php|aspx?|jsp|pdf)$", parts.path)
    return urlunsplit((parts.scheme, parts.netloc, f"{folder}/{name}{extension[0] if extension else ''}", "", ""))
