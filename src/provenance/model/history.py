"""What earlier runs saw of an address, and what this run adds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from typing import TypeVar

from provenance.model.codes import Reason, Verdict
from provenance.model.memos import SEARCH_AGAIN_DAYS, Memo, Topic
from provenance.model.web import Page, Snapshot

V = TypeVar("V")


@dataclass(frozen=True, slots=True)
class Streak:
    """Conclusive runs in a row that gave an address the same verdict for the same reason."""

    verdict: Verdict
    reason: Reason
    first: datetime
    last: datetime
    runs: int = 1
    id: int | None = None  # None until it is stored


class Origin(StrEnum):
    """Who saw a page."""

    LIVE = auto()
    ARCHIVE = auto()
    EDITOR = auto()


@dataclass(frozen=True, slots=True)
class Reading:
    """A text that an address served, from `at` until its next reading. Once stored, it is never altered."""

    at: datetime
    page: Page
    final_url: str
    snapshot: str  # the SHA-256 of the body
    text_id: str  # names the text as first extracted, so that suggestions keep their ids across upgrades
    origin: Origin = Origin.LIVE
    etag: str = ""
    snapshot_kept: bool = True
    id: int | None = None  # None until it is stored


@dataclass(frozen=True, slots=True)
class UrlHistory:
    """All that is stored about one address, oldest first."""

    streaks: tuple[Streak, ...] = ()
    readings: tuple[Reading, ...] = ()
    warned_since: Mapping[str, datetime] = field(default_factory=dict)  # open warnings, by code
    memos: Mapping[str, Memo] = field(default_factory=dict)  # by topic

    def recall(self, topic: Topic[V]) -> V | None:
        memo = self.memos.get(topic.name)
        return topic.read(memo.value) if memo else None

    def is_recent(self, topic: Topic[V], now: datetime) -> bool:
        """Whether a search's memo of this topic still holds. One from the future had a wrong clock."""
        memo = self.memos.get(topic.name)
        return memo is not None and 0 <= (now - memo.at).days < SEARCH_AGAIN_DAYS


@dataclass(frozen=True, slots=True)
class Additions:
    """What is stored as a run goes, because it holds however the run ends."""

    readings: tuple[tuple[str, Reading], ...] = ()  # each with its address
    snapshots: tuple[Snapshot, ...] = ()
    memos: tuple[Memo, ...] = ()
    reparsed: tuple[tuple[str, Page], ...] = ()  # old snapshots as today's extractor reads them


@dataclass(frozen=True, slots=True)
class HistoryUpdate:
    """What is stored about one address at the end of a run, if the run was conclusive."""

    url: str
    streak: Streak
    warnings_begun: tuple[str, ...] = ()
    warnings_ended: tuple[str, ...] = ()
