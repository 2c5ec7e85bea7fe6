"""Questions about what a source says. Its text is only in a snapshot, so rules ask for the parts that they need.

Each is answered with None if the text cannot be had.
"""

from dataclasses import dataclass
from typing import TypeVar

from provenance.model.questions import Question
from provenance.text.quotes import Quote

A = TypeVar("A")


@dataclass(frozen=True, slots=True)
class SourceText:
    """A snapshot of a page, an abstract, or with neither, a paper's full text at an address that never changes."""

    url: str
    snapshot: str = ""
    abstract: str = ""
    is_current: bool = False  # the address serves it now, so it can be fetched if no snapshot is kept


@dataclass(frozen=True, slots=True)
class Passages:
    """The citing text, in the language that the source shares, and the sentences that best bear it out."""

    claim: str
    best: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Located:
    """Where a quote stands in a text."""

    places: tuple[int, ...]  # for each, a checksum of the whole of the sentences that hold it
    wording: str  # those of the first place; with no place, the nearest wording, if any is near
    echoes: tuple[int, ...] = ()  # the same for teasers and the like, which repeat what the page's own text says
    in_full_text: bool = False  # of a paper, whose abstract does not hold it

    def still_in(self, later: "Located") -> set[int]:
        """Those of the places that a later text has too. A redesign may move one, but an old echo is not it."""
        there = {*later.places, *set(later.echoes).difference(self.echoes)}
        if there.difference(self.places):  # of two equal sentences, one may have been rewritten
            there -= {each for each in later.places if later.places.count(each) < self.places.count(each)}
        return there.intersection(self.places)


@dataclass(frozen=True, slots=True)
class AboutText(Question[A | None]):
    """A question that one text answers by itself."""

    text: SourceText


@dataclass(frozen=True, slots=True)
class FindFigures(AboutText[dict[int, tuple[str, bool]]]):
    """By each figure's offset in the claim: which passage bears it out, and does that resemble the claim?"""

    claim: str


@dataclass(frozen=True, slots=True)
class FindPassages(AboutText[Passages]):
    """Which sentences best bear out the citing text, given in each of its languages?"""

    claims: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class FindQuote(AboutText[Located]):
    """Which sentences hold this quote?"""

    quote: Quote


@dataclass(frozen=True, slots=True)
class FindSections(AboutText[dict[str, int]]):
    """By the id of each heading: what is the checksum of its words?"""
