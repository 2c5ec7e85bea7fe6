"""What earlier runs saw, and what this run has gathered so far."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from provenance.model.codes import Reason, Verdict
from provenance.model.registries import Absent, Capture, Paper, Repository, Unavailable, Work
from provenance.model.web import Fetched, Page


@dataclass(frozen=True, slots=True)
class Streak:
    """Conclusive runs in a row that gave an address the same verdict for the same reason."""

    verdict: Verdict
    reason: Reason
    first: datetime
    last: datetime
    runs: int = 1
    id: int = 0


@dataclass(frozen=True, slots=True)
class Reading:
    """A text that an address served, from `at` until its next reading."""

    at: datetime
    page: Page
    final_url: str
    snapshot: str = ""
    snapshot_kept: bool = False
    etag: str = ""
    body_digest: str = ""
    id: int = 0


@dataclass(frozen=True, slots=True)
class UrlHistory:
    """The history of one address, oldest first."""

    spells: tuple[Streak, ...] = ()
    readings: tuple[Reading, ...] = ()
    warned_since: Mapping[str, datetime] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Evidence:
    """None means not asked."""

    looks: tuple[Fetched, ...] = ()
    sibling: Fetched | None = None
    paper: Paper | None = None
    work: Work | Absent | Unavailable | None = None
    repository: Repository | Absent | Unavailable | None = None
    captures: Mapping[date | None, Capture | Absent | Unavailable] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class NeedLook:
    again: bool = False


@dataclass(frozen=True, slots=True)
class NeedSibling:
    url: str


@dataclass(frozen=True, slots=True)
class NeedPaper:
    paper: str


@dataclass(frozen=True, slots=True)
class NeedWork:
    doi: str


@dataclass(frozen=True, slots=True)
class NeedRepository:
    name: str
    urgent: bool  # the verdict depends on it


@dataclass(frozen=True, slots=True)
class NeedCapture:
    near: date | None


Need = NeedLook | NeedSibling | NeedPaper | NeedWork | NeedRepository | NeedCapture


@dataclass(frozen=True, slots=True)
class UrlVerdict:
    verdict: Verdict
    reason: Reason
    detail: str = ""


@dataclass(frozen=True, slots=True)
class HistoryUpdate:
    """What a conclusive run adds to the history of one address."""

    url: str
    streak: Streak
    warnings_begun: tuple[str, ...] = ()
    warnings_ended: tuple[str, ...] = ()
