"""How a page differs from an earlier reading of it."""

from enum import Enum, auto

from provenance.model.web import Page
from provenance.text.places import HERE, place_of, same_place
from provenance.text.titles import fold
from provenance.text.words import pack, text_id, unpack

REPLACED_BELOW = 0.2  # the share of the earlier sentences that remain
FEW_SENTENCES = 4


class Drift(Enum):
    """How far a page has moved from what it said."""

    NONE = auto()
    CHANGED = auto()
    REPLACED = auto()


def surviving(before: Page, after: Page) -> float:
    """The share of the earlier prose that is still on the page."""
    if before.prose == after.prose:
        return 1.0 if before.prose else 0.0
    old = unpack(before.prose)
    return len(old & after.sentences) / len(old) if old else 0.0


def drift(before: Page, after: Page, *, living: bool = False) -> Drift:
    """A sentence counts only if the other page has it nowhere, so that a redesign which moves text is no change."""
    if before.prose == after.prose:
        return Drift.NONE
    if after.kind == "text" and before.prose and before.prose == after.other_text:
        return Drift.NONE  # extractor 2 watched JSON as it was written
    gone, new = _gone_and_new(before, after)
    if not gone and not new:
        return Drift.NONE
    if surviving(before, after) >= REPLACED_BELOW or not before.prose or _is_the_same_work(before, after):
        return Drift.CHANGED
    if before.title and after.title and not _same_name(before, after, living=living):
        return Drift.REPLACED
    # A front page changes entirely all the time, and one edit can be all of a very short page.
    return Drift.CHANGED if living or (len(gone) < FEW_SENTENCES and after.prose) else Drift.REPLACED


def has_changed(before: Page, after: Page) -> bool:
    return drift(before, after) is not Drift.NONE


def relinked(before: Page, after: Page, *addresses: str) -> list[tuple[str, str]]:
    """Where links with the same words led, and where they lead now. The addresses are those that the page has had."""
    if before.links == after.links:
        return []
    homes = [HERE, *filter(None, map(place_of, addresses))]

    def is_among(place: str, others: list[str]) -> bool:
        is_home = any(same_place(place, home) for home in homes)
        return any(same_place(each, other) for each in (homes if is_home else [place]) for other in others)

    then, now = _places(before), _places(after)
    moves: list[tuple[str, str]] = []
    for words, old in then.items():
        if (new := now.get(words, old)) != old:
            gone = (place for place in old if not is_among(place, new))
            moves += zip(gone, (place for place in new if not is_among(place, old)), strict=False)
    return list(dict.fromkeys(moves))


def _places(page: Page) -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for link in page.links:
        words, _, place = link.partition(" ")
        places.setdefault(words, []).append(place)
    return places


def gained_notice(before: Page, after: Page) -> bool:
    """Whether it has a sentence more that withdraws or corrects something. Rewording one is not that."""
    return len(after.notices) > len(before.notices) and not _gone_and_new(before, after)[1].isdisjoint(after.notices)


def is_mostly_gone(before: Page, after: Page) -> bool:
    return len(_gone_and_new(before, after)[0]) >= FEW_SENTENCES and surviving(before, after) < 0.5


def has_shrunk(before: Page, after: Page) -> bool:
    return len(after.prose) < len(before.prose) / 2


def change_id(before: Page, after: Page) -> str:
    """The same for any two pages that lost and gained the same sentences."""
    return "-".join(text_id(pack(sentences)) for sentences in _gone_and_new(before, after))


def _gone_and_new(before: Page, after: Page) -> tuple[frozenset[int], frozenset[int]]:
    gone = unpack(before.prose) - after.sentences
    new = unpack(after.prose) - before.sentences
    return gone, new


def _is_the_same_work(before: Page, after: Page) -> bool:
    """A publisher's page with the same identifiers and abstract, however much else has gone."""
    if before.citation_doi and after.citation_doi:
        same_identity = before.citation_doi == after.citation_doi
    else:
        same_identity = _same_name(before, after, living=True)
    said = after.sentences.union(after.abstract)
    return same_identity and 2 * len(said.intersection(before.abstract)) >= len(before.abstract) > 0


def _same_name(before: Page, after: Page, *, living: bool) -> bool:
    """By the headline, since titles get new suffixes. But a front page's headline is only its lead story."""
    same_title = fold(before.title) == fold(after.title)
    if not (before.headings and after.headings):
        return same_title
    return fold(before.headline) == fold(after.headline) or (living and same_title)
