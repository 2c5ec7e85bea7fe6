"""What registries are asked about, and what they answer."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from provenance.model.codes import Code, Reason
from provenance.model.records import Author
from provenance.model.web import Fetched
from provenance.text.titles import same_but_for_label, same_title


@dataclass(frozen=True, slots=True)
class Ref:
    """A thing's name in a registry, and what the registry's answer proves about the address that named it."""

    registry: str
    id: str
    version: int | None = None
    vouches: bool = field(default=False, compare=False)  # a record shows that the cited thing exists
    authoritative: bool = field(default=False, compare=False)  # no record shows that it does not
    replaces_page: bool = field(default=False, compare=False)  # the address itself need not be requested
    is_work: bool = field(default=False, compare=False)  # a publication, whose title, dates and notices matter
    is_repository: bool = field(default=False, compare=False)  # meant to change, on a site whose statuses are honest


@dataclass(frozen=True, slots=True)
class Period:
    """A date as precise as its registry gave it: a day, a month or a year."""

    first: date
    last: date


@dataclass(frozen=True, slots=True)
class Version:
    """One version of a work. Most registries know only one."""

    number: int = 1
    titles: tuple[str, ...] = ()
    subtitles: tuple[str, ...] = ()
    released: date | None = None
    abstract: str = ""
    comment: str = ""
    address: str = ""  # at which this version alone is cited
    full_text: str = ""  # the address of its whole text
    authors: tuple[Author, ...] = ()  # where they may differ from version to version

    @property
    def full_title(self) -> str:
        return ": ".join((*self.titles[:1], *self.subtitles[:1]))

    def has_title(self, cited: str) -> bool:
        return same_title(cited, self.titles, self.subtitles)

    def has_title_but_for_label(self, cited: str) -> bool:
        return same_but_for_label(cited, self.titles, self.subtitles)


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that has happened to the thing, such as a retraction."""

    code: Code
    message: str
    day: date | None = None


@dataclass(frozen=True, slots=True)
class Record:
    """A registry's answer that it has the thing, with what it knows."""

    agency: str
    basis: Reason = Reason.VOUCHED  # the verdict's reason, where the record replaces the page
    versions: tuple[Version, ...] = ()  # oldest first
    version_count: int = 1  # more than `versions` holds, if some were not read
    dates: tuple[Period, ...] = ()  # the date of issue first
    date_slack: int = 366  # days by which a recorded date may differ from all of them
    notices: tuple[Notice, ...] = ()
    reinstated: bool = False  # a retraction was undone, whatever its title still says
    published_as: str | None = None  # a DOI
    renamed_to: str | None = None  # a new id
    blocked: str | None = None  # why nobody can open it
    gated: bool = False  # access has to be asked for
    gaps: tuple[str, ...] = ()  # what could not be found out
    files: tuple[str, ...] | None = None  # a repository's, if they were asked for
    readme: str = ""
    authors: tuple[Author, ...] = ()
    venue: str = ""
    is_software: bool = False
    is_preprint: bool = False

    @property
    def latest(self) -> Version:
        """An empty one, if the registry describes none."""
        return self.versions[-1] if self.versions else Version()

    @property
    def titles(self) -> list[str]:
        return [title for version in self.versions for title in version.titles]

    def has_title(self, cited: str) -> bool:
        return any(version.has_title(cited) for version in self.versions)

    def may_be_cited_as(self, cited: str) -> bool:
        """Whether it has that title, give or take a label such as "(Short Paper)"."""
        return self.has_title(cited) or any(version.has_title_but_for_label(cited) for version in self.versions)


class RegisteredWork(NamedTuple):
    """A publication that a registry has."""

    ref: Ref
    record: Record


@dataclass(frozen=True, slots=True)
class IndexedWork:
    """A work that a search turned up. It may be a stranger, since an index returns its nearest whatever is asked."""

    doi: str | None  # in lower case
    record: Record


@dataclass(frozen=True, slots=True)
class ListedCode:
    """The repository that a catalogue gives for a paper."""

    url: str
    is_guess: bool


@dataclass(frozen=True, slots=True)
class Absent:
    """A registry's clear answer that it has no such thing."""

    reason: Reason = Reason.NOT_FOUND
    detail: str = ""
    conclusive: bool = True  # if not, it counts only where the page too says that there is no such thing


@dataclass(frozen=True, slots=True)
class Unavailable:
    """A registry that could not be asked. It says nothing about the thing itself."""

    registry: str
    why: str
    fetched: Fetched | None = None  # the failed request for the thing's own page, if there was one


Answer = Record | Absent | Unavailable


@dataclass(frozen=True, slots=True)
class Capture:
    """An archive's copy of a page: the address at which people can read it, and when it was made."""

    url: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Replayed:
    """A capture as it was read. `at` is the time of the page that any captured redirects led to."""

    capture: Capture
    at: datetime
    fetched: Fetched


@dataclass(frozen=True, slots=True)
class SeenVersion:
    """What earlier runs know of one version of a paper. `withdrawn` is None until its page has been read."""

    withdrawn: bool | None = None
    record_kept: bool = False
    page_kept: bool = False
