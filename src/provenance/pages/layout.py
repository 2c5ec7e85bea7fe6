"""Which blocks of a page are its prose, which are the site's boilerplate, and where its main content lies."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from provenance.pages import phrases
from provenance.pages.blocks import HEADINGS, Block, Region
from provenance.pages.labels import BOILERPLATE_TAGS

LONG_BLOCK = 12  # words; a shorter block is prose only if it ends as a sentence does
SHORT_SENTENCE = 5
TEASER_WORDS = 110
MOSTLY_LINKS = 0.5
# The element that is taken for the main content, and the share of the prose that it must hold.
_MAIN_CONTENT = ((("article",), 0.7), (("main",), 0.3), (("div", "table"), 0.8))
_ENDS_A_SENTENCE = re.compile(r"[.!?。！？][\"”’)]?$")


@dataclass(frozen=True, slots=True)
class Layout:
    """Places in a page's list of blocks."""

    headline: int | None
    main: range


class Totals:
    """The sum of some measure of blocks over any range of them."""

    def __init__(self, amounts: Iterable[int]) -> None:
        self._running = [0, *accumulate(amounts)]
        self.all = self._running[-1]

    def between(self, start: int, end: int) -> int:
        return self._running[end] - self._running[start]

    def within(self, region: Region) -> int:
        return self.between(region.start, region.end)


def is_running_text(block: Block) -> bool:
    is_sentence = block.words >= SHORT_SENTENCE and _ENDS_A_SENTENCE.search(block.text[-2:]) is not None
    return (block.words >= LONG_BLOCK or is_sentence) and not phrases.INTERRUPTION.match(block.text)


def lay_out(blocks: list[Block], regions: list[Region]) -> Layout:
    """Sets each block's `prose` and `boilerplate`."""
    for block in blocks:
        block.prose = block.linked < MOSTLY_LINKS and is_running_text(block)
    headline = _headline(blocks, regions)
    _mark_boilerplate(blocks, regions, headline)
    main = _main_content(blocks, regions, headline)
    for block in blocks[: main.start] + blocks[main.stop :]:
        # A banner about a retraction often stands above the main content.
        block.prose = block.prose and phrases.EDITORIAL_WORDS.search(block.text) is not None
    return Layout(headline, main)


def prose_totals(blocks: list[Block]) -> Totals:
    return Totals(block.words * block.prose for block in blocks)


def abstract_label(blocks: list[Block]) -> int | None:
    """The place of the word "Abstract"."""
    return next(
        (n for n, block in enumerate(blocks) if block.words < 3 and phrases.ABSTRACT.fullmatch(block.text)), None
    )


def _main_regions(regions: list[Region]) -> list[Region]:
    return [region for region in regions if region.tag in ("main", "article")][-50:]


def _headline(blocks: list[Block], regions: list[Region]) -> int | None:
    """The place of the page's own h1. A dialog may have one too, and one that is a link is usually the site's name."""
    places = [place for place, block in enumerate(blocks) if block.tag == "h1"][:20]
    main = _main_regions(regions)
    prose = prose_totals(blocks)
    minor = [region for region in regions if region.suspect and prose.within(region) < 0.2 * prose.all]

    def doubts(place: int) -> tuple[bool, bool, bool]:
        outside_main = not any(region.holds(place) for region in main)
        return outside_main, blocks[place].linked > MOSTLY_LINKS, any(region.holds(place) for region in minor)

    return min(places, key=doubts, default=None)


def _mark_boilerplate(blocks: list[Block], regions: list[Region], headline: int | None) -> None:
    """Labels are often wrong, so an element that holds the headline or most of the prose is never boilerplate."""
    prose = prose_totals(blocks)
    words = Totals(block.words for block in blocks)
    data = Totals(block.words * block.is_data for block in blocks)
    main = _main_regions(regions)

    def is_labelled(region: Region) -> bool:
        held = prose.within(region)
        if region.tag in BOILERPLATE_TAGS:
            return held < max(0.9 * prose.all, 300)
        if region.tag == "header":
            return held < 100 and not any(outer.start <= region.start and region.end <= outer.end for outer in main)
        if not region.suspect or data.within(region) > words.within(region) / 2:  # a table in a closed tab is content
            return False
        if headline is None or region.start < headline:
            return held < max(0.6 * prose.all, 60)
        # Comments can outweigh a short article, but they come after it. What follows the headline is the article.
        before_it = prose.between(headline, region.start)
        return held < max((0.6 if before_it else 0.4) * prose.all, 60) or before_it >= 60

    candidates = [region for region in regions if not region.holds(headline)]
    labelled = _covered(len(blocks), [region for region in candidates if is_labelled(region)])
    teasers = _covered(
        len(blocks),
        [r for r in candidates if 0 < prose.within(r) < prose.all and _is_teaser(blocks, r, words.within(r))],
    )
    for block, is_labelled_so, is_teaser in zip(blocks, labelled, teasers, strict=True):
        block.teaser = is_teaser and not is_labelled_so
        block.boilerplate = is_labelled_so or is_teaser
    if sum(block.words for block in blocks if not block.boilerplate and block.linked < MOSTLY_LINKS) < 4:
        for block in blocks:  # a blog's front page is nothing but teasers
            block.boilerplate = block.boilerplate and not block.teaser
    for block in blocks:
        block.prose = block.prose and not block.boilerplate


def _covered(count: int, regions: list[Region]) -> list[bool]:
    """For each block, whether any of the regions holds it."""
    change = [0] * (count + 1)
    for region in regions:
        change[region.start] += 1
        change[region.end] -= 1
    return [depth > 0 for depth in accumulate(change[:-1])]


def _is_teaser(blocks: list[Block], region: Region, words: int) -> bool:
    """A list under a heading such as "Related", or a linked headline with a few lines about another page."""
    first = blocks[region.start]
    if region.end - region.start < 2 or first.is_row:
        return False
    if first.words <= 8 and phrases.LIST_OF_OTHER_PAGES.fullmatch(first.text):
        return words < 6 * TEASER_WORDS and any(block.linked for block in blocks[region.start : region.end])
    opening = blocks[region.start : min(region.start + 3, region.end - 1)]
    return words < TEASER_WORDS and any(
        block.linked > 0.9 and block.words >= 3 and (block.tag in HEADINGS or place == 0)
        for place, block in enumerate(opening)
    )


def _main_content(blocks: list[Block], regions: list[Region], headline: int | None) -> range:
    """The main element, or what surrounds the headline and most of the prose."""
    prose = prose_totals(blocks)
    around = [region for region in regions if headline is None or region.holds(headline)]
    for tags, share in _MAIN_CONTENT if headline is not None else _MAIN_CONTENT[:2]:
        for region in around:
            if region.tag in tags and prose.within(region) >= share * prose.all:
                return region.places
    return range(len(blocks))
