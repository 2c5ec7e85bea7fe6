"""Which of the works that a search turned up is the cited one, or nearly. Rank and score prove nothing."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import combinations

from provenance.judge.authors import Agreement, compare_authors, in_words
from provenance.model.memos import Likeness, Match
from provenance.model.records import Work
from provenance.model.registries import IndexedWork, Record
from provenance.text.titles import fold, is_sequel_mark, plain

YEARS_APART = 1  # as between a paper's going online and its issue
YEARS_OF_A_VERSION = 2  # as between a preprint and its paper
LEAST_WORDS = 3  # that say something, in a title which two works are unlikely to share
LEAST_SHARED = 0.7  # of the words of two titles that are nearly the same
MOST_WORDS = 100  # that are compared
_EMPTY_WORDS = re.compile(
    r"an?|the|of|on|in|to|for|and|with|from|by|at|its|introduction|editorial|editors?|guest|preface|foreword"
    r"|special|issue|section|overview|survey|review|tutorial|notes?|principles|handbook|proceedings"
)


def best_match(work: Work, hits: Sequence[IndexedWork]) -> Match:
    namesakes = [hit.record.authors for hit in hits if hit.record.has_title(work.title)]
    is_common = any(compare_authors(*pair) is Agreement.DIFFER for pair in combinations(namesakes, 2))
    is_telling = not is_common and sum(not _EMPTY_WORDS.fullmatch(word) for word in _words(work.title)) >= LEAST_WORDS

    def order(pair: tuple[Likeness, IndexedWork]) -> tuple[object, ...]:
        likeness, hit = pair
        record = hit.record
        is_unproven = compare_authors(work.authors, record.authors) is not Agreement.AGREE
        venue = -_shared(work.venue, record.venue)
        return likeness.rank, is_unproven, bool(record.published_as), _years_apart(work, record), not hit.doi, venue

    alike = [(likeness, hit) for hit in hits if (likeness := _likeness(work, hit.record, is_telling=is_telling))]
    if not alike:
        return Match(Likeness.NONE)
    likeness, hit = min(alike, key=order)
    record = hit.record
    year = record.dates[0].first.year if record.dates else None
    title = plain(record.latest.full_title)
    return Match(likeness, record.agency, hit.doi or "", title, in_words(record.authors), year, record.venue)


def _likeness(work: Work, record: Record, *, is_telling: bool) -> Likeness | None:
    authors, apart = compare_authors(work.authors, record.authors), _years_apart(work, record)
    if record.has_title(work.title):
        if authors is Agreement.DIFFER:
            return Likeness.OTHER_AUTHORS if is_telling else None
        if authors is not Agreement.AGREE and not is_telling:
            return None
        if apart <= YEARS_APART:
            return Likeness.SAME
        return Likeness.VERSION if apart <= YEARS_OF_A_VERSION else Likeness.OTHER_YEAR
    if authors is not Agreement.AGREE or apart > YEARS_OF_A_VERSION:
        return None
    if record.may_be_cited_as(work.title):
        return Likeness.VERSION
    is_near = is_telling and _is_nearly(work.title, plain(record.latest.full_title))
    return Likeness.OTHER_TITLE if is_near else None


def _is_nearly(cited: str, actual: str) -> bool:
    """Another part of a series is another work, and no slip."""
    differing = set(_words(cited)) ^ set(_words(actual))
    is_sequel = differing and all(is_sequel_mark(word) or word.isdecimal() or word == "part" for word in differing)
    return not is_sequel and _shared(cited, actual) >= LEAST_SHARED


def _shared(one: str, other: str) -> float:
    return SequenceMatcher(None, _words(one), _words(other)).ratio()


def _words(title: str) -> list[str]:
    """In Chinese and Japanese, two characters count as a word."""
    words = re.findall(r"[\u3040-\u9fff]{1,2}|[^\s\-–—/:\u3040-\u9fff]+", title[:2000])
    return list(filter(None, map(fold, words[:MOST_WORDS])))


def _years_apart(work: Work, record: Record) -> int:
    """A year that either side lacks tells against nothing."""
    return min((abs(each.first.year - work.year) for each in record.dates if work.year), default=0)
