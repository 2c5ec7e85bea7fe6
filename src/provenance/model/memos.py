"""Memos: small facts about an address that a later run needs. Each topic is declared here, with its value's type.

Earlier releases stored these same spellings, so a topic's spelling must never change.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from enum import StrEnum, auto
from typing import Any, Generic, NamedTuple, Self, TypeVar

from provenance.model.registries import Capture

SEARCH_AGAIN_DAYS = 30  # for which the memo of a search saves making it again
V = TypeVar("V")


@dataclass(frozen=True, slots=True)
class Memo:
    """One fact as it is stored. Its `Topic` makes and reads it."""

    url: str
    topic: str
    value: str
    at: datetime


@dataclass(frozen=True)
class Topic(Generic[V]):
    """A kind of memo. A value of None records that we looked and found nothing."""

    name: str
    parse: Callable[[str], V]  # raises ValueError or TypeError on a damaged value
    spell: Callable[[V], str]
    follows_a_move: bool = True  # it still holds when the citation gets the page's new address

    def of(self, key: object) -> Self:
        """One of many, such as the memo for one date."""
        return type(self)(f"{self.name}:{key or ''}", self.parse, self.spell, self.follows_a_move)

    def memo(self, url: str, value: V | None, at: datetime) -> Memo:
        return Memo(url, self.name, "" if value is None else self.spell(value), at)

    def read(self, stored: str) -> V | None:
        return self.parse(stored) if stored else None


class LastFetch(NamedTuple):
    """How a reading's text was last served, where only the page's noise has changed since."""

    reading: str  # its snapshot
    final_url: str
    etag: str
    sha256: str
    pointers: str = ""  # the quotes and anchors for which that change was judged to be noise


class FoundAt(NamedTuple):
    """Where a lost page was found, and what shows that it is the same page."""

    url: str
    evidence: str


class Likeness(StrEnum):
    """How a work that a search found stands to an entry. The closest comes first."""

    SAME = auto()
    VERSION = auto()  # a little further off in its year or its label, so its DOI may be another version's
    OTHER_YEAR = auto()
    OTHER_TITLE = auto()
    OTHER_AUTHORS = auto()
    NONE = auto()

    @property
    def rank(self) -> int:
        return list(Likeness).index(self)


class Match(NamedTuple):
    """The work in the indexes that is most like an entry."""

    likeness: Likeness
    agency: str = ""
    doi: str = ""
    title: str = ""
    authors: str = ""
    year: int | None = None
    venue: str = ""


def _parse_match(stored: str) -> Match:
    likeness, *rest = json.loads(stored)
    return Match(Likeness(likeness), *rest)


def _parse_capture(stored: str) -> Capture:
    day, url = stored.split(" ", 1)
    return Capture(url, datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC))


def _spell_capture(capture: Capture) -> str:
    return f"{capture.at.date()} {capture.url}"


def _parse_dates(stored: str) -> Mapping[str, date]:
    return {name: date.fromisoformat(day) for name, day in dict(json.loads(stored)).items()}


LAST_FETCH = Topic[LastFetch]("last_fetch", lambda text: LastFetch(*json.loads(text)), json.dumps, follows_a_move=False)
# Of an access date: the snapshot that is its baseline, where the readings' own dates would mislead.
BASELINE = Topic[str]("baseline", str, str)
# Of a snapshot: it has been a baseline, and is never pruned.
KEPT = Topic[bool]("kept", bool, lambda _: "baseline")
# By event, since a routine date may overwrite the first one before the archive is asked.
FIRST_ACCESSED = Topic[Mapping[str, date]]("first_accessed", _parse_dates, lambda days: json.dumps(days, default=str))
# Of an event and a fragment: the first `accessed_at` that a check saw, for the citation's receipt.
CITED_ON = Topic[date]("cited_on", date.fromisoformat, date.isoformat)
# Of an access date: the snapshot of the archive's capture from then.
ARCHIVE_BASELINE = Topic[str]("archive_baseline", str, str)
# Of a snapshot: it is a capture that was lost, and the archive no longer gave its text.
NOT_REPLAYED = Topic[None]("not_replayed", lambda _: None, str)
# When the archive last got past the wall.
ARCHIVE_SAW = Topic[datetime]("archive_saw", datetime.fromisoformat, datetime.isoformat)
# The latest capture of a walled page, if the archive now finds it missing.
ARCHIVE_LOST = Topic[datetime]("archive_lost", datetime.fromisoformat, datetime.isoformat, follows_a_move=False)
# Its turn did not come, so it goes first in the next run.
POSTPONED = Topic[bool]("postponed", bool, lambda _: "yes", follows_a_move=False)
FOUND_AT = Topic[FoundAt]("found_at", lambda text: FoundAt(*text.split(" ", 1)), " ".join, follows_a_move=False)
# Of a place: a search there for the lost page found nothing.
SEARCHED = Topic[None]("searched", lambda _: None, str)
# Of an access date: an archived copy to cite in place of the lost page.
COPY = Topic[Capture]("copy", _parse_capture, _spell_capture)
# Of a text's id: a capture that says the same.
SAME_CAPTURE = Topic[Capture]("same_capture", _parse_capture, _spell_capture)
LATEST_CAPTURE = Topic[Capture]("capture:latest", _parse_capture, _spell_capture)
# For each of the last runs that read the page, whether its text was new.
RECENT_CHANGES = Topic[tuple[bool, ...]](
    "recent_changes",
    lambda text: tuple(bool(int(digit)) for digit in text),
    lambda changes: "".join(str(int(changed)) for changed in changes),
)
# What a search found for an entry with no address. `ENTRY` and the entry's fingerprint stand for the address.
# For a preprint's published version, `ENTRY` and the preprint's id do.
MATCH = Topic[Match]("match", _parse_match, json.dumps)
ENTRY = "entry:"

_TOPICS = {topic.name: topic for topic in list(globals().values()) if isinstance(topic, Topic)}


def topic_of(memo: Memo) -> Topic[Any] | None:
    """None for a topic that is no longer read."""
    return _TOPICS.get(memo.topic) or _TOPICS.get(memo.topic.partition(":")[0])
