"""What arXiv, the DOI agencies and GitHub say."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from provenance.model.web import Fetched


@dataclass(frozen=True, slots=True)
class Unavailable:
    """A registry that could not be asked. It says nothing about the thing itself."""

    registry: str
    why: str


@dataclass(frozen=True, slots=True)
class Absent:
    """A registry's clear answer that it has no such thing."""


@dataclass(frozen=True, slots=True)
class PaperVersion:
    paper: str
    number: int
    title: str
    first_submitted: date
    submitted: date
    comment: str = ""
    doi: str = ""
    figures: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class AbstractPage:
    """What an /abs/ page shows. `version` is None where the page lacks the dates."""

    latest: int
    withdrawn: frozenset[int]
    version: PaperVersion | None


@dataclass(frozen=True, slots=True)
class SeenVersion:
    """What earlier runs know of one version. `withdrawn` is None until a page has shown it."""

    withdrawn: bool | None = None
    record_kept: bool = False
    page_kept: bool = False


@dataclass(frozen=True, slots=True)
class Paper:
    """All that one run has of an arXiv paper. Keys are version numbers, and None stands for the bare id."""

    records: Mapping[int | None, PaperVersion] = field(default_factory=dict)
    pages: Mapping[int | None, AbstractPage] = field(default_factory=dict)
    looks: Mapping[int | None, tuple[Fetched, ...]] = field(default_factory=dict)
    seen: Mapping[int, SeenVersion] = field(default_factory=dict)
    outage: Unavailable | None = None


@dataclass(frozen=True, slots=True)
class Period:
    """A date as precise as its registry gave it: a day, a month or a year."""

    first: date
    last: date


@dataclass(frozen=True, slots=True)
class Update:
    """A notice about a work, such as a retraction."""

    kind: str
    doi: str
    day: date | None


@dataclass(frozen=True, slots=True)
class Work:
    doi: str
    agency: str
    titles: tuple[str, ...] = ()
    subtitles: tuple[str, ...] = ()
    dates: tuple[Period, ...] = ()  # the date of issue first
    updates: tuple[Update, ...] = ()
    published_as: str = ""


@dataclass(frozen=True, slots=True)
class Repository:
    full_name: str
    archived: bool = False
    blocked: str = ""


@dataclass(frozen=True, slots=True)
class Capture:
    url: str
    day: date
