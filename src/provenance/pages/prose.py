"""Which blocks of a page are its prose, and which are the site's furniture."""

import re
from itertools import accumulate, compress

from selectolax.lexbor import LexborNode

from provenance.pages.blocks import BOILERPLATE_TAGS, HEADINGS, Block, Region, flatten

LONG_BLOCK = 12  # words; a shorter block is prose only if it ends as a sentence does
SHORT_SENTENCE = 5
TEASER_WORDS = 110

_LIST_HEADING = re.compile(
    r"(?:related(?: (?!work)\w+)?|recommended(?: \w+){0,2}|(?:most )?popular(?: \w+)?|most (?:read|viewed)"
    r"|trending(?: \w+)?|more (?:stories|articles|news|from .{1,40}|like this)"
    r"|(?:latest|recent) (?:posts|stories|articles)"
    r"|you (?:may|might) (?:also )?(?:like|enjoy)|read (?:next|more)|similar .{1,40}|(?:this article is )?cited by|"
    r"advertisement|sponsored"
    r"|相关(?:文章|新闻|阅读|推荐)|热门\w{2}|推荐阅读)\W*",
    re.I,
)
_ASIDE = re.compile(
    r"(?:advertisement|sponsored|ad|广告)(?: ?[:：|–—]| - )|(?:read|see) (?:also|more):|related:"
    r"|(?:sign up|subscribe) (?:for|to) "
    r"|(?:we|wir|nous|this \w*site|our \w*site|diese \w+|ce site) "
    r"(?:uses?|verwende[nt]|nutz\w+|utilis\w+) (?:des )?cookies",
    re.I,
)
_EDITORIAL_NOTICE = re.compile(
    r"\b(?:retract(?:ed|ion)|withdrawn|correction|erratum|expression of concern)\b|撤稿", re.I
)
_ENDS_A_SENTENCE = re.compile(r"[.!?。！？][\"”’)]?$")


def read_blocks(body: LexborNode) -> list[Block]:
    blocks, regions = flatten(body)
    for block in blocks:
        long = block.words >= LONG_BLOCK or (block.words >= SHORT_SENTENCE and _ENDS_A_SENTENCE.search(block.text))
        block.prose = bool(long) and block.linked < 0.5 and not _ASIDE.match(block.text)
    headline = _headline(blocks, regions)
    _mark_boilerplate(blocks, regions, headline)
    start, end = _main_content(blocks, regions, headline)
    for block in blocks[:start] + blocks[end:]:
        block.prose = block.prose and _EDITORIAL_NOTICE.search(block.text) is not None
    return blocks


def _mark_boilerplate(blocks: list[Block], regions: list[Region], headline: int) -> None:
    """Labels lie, so an element that holds the story is never furniture, whatever it is called."""
    prose = [0, *accumulate(block.words * block.prose for block in blocks)]
    words = [0, *accumulate(block.words for block in blocks)]
    main = _main_regions(regions)
    boilerplate, teasers = [], []
    for region in regions:
        start, end = region.start, region.end
        if start <= headline < end:
            continue
        held = prose[end] - prose[start]
        if region.tag in BOILERPLATE_TAGS:
            is_boilerplate = held < max(0.9 * prose[-1], 300)
        elif region.tag == "header":
            is_boilerplate = held < 100 and not any(m.start <= start and end <= m.end for m in main)
        elif region.suspect:
            # Comments can outweigh a short story, but they come after it. What follows the headline is the story.
            after_headline = 0 <= headline < start
            before_it = prose[start] - prose[headline] if after_headline else 0
            share = 0.4 if after_headline and not before_it else 0.6
            is_boilerplate = held < max(share * prose[-1], 60) or before_it >= 60
        else:
            if end - start > 1 and 0 < held < prose[-1] and _is_teaser(blocks, region, words[end] - words[start]):
                teasers.append(region)
            continue
        if is_boilerplate:
            boilerplate.append(region)
    marked = _covered(len(blocks), boilerplate + teasers)
    if sum(block.words for block, out in zip(blocks, marked, strict=True) if not out and block.linked < 0.5) < 4:
        marked = _covered(len(blocks), boilerplate)  # a blog's front page is nothing but teasers
    for block in compress(blocks, marked):
        block.boilerplate, block.prose = True, False


def _covered(count: int, regions: list[Region]) -> list[int]:
    """For each block, how many of the regions hold it."""
    change = [0] * (count + 1)
    for region in regions:
        change[region.start] += 1
        change[region.end] -= 1
    return list(accumulate(change))[:-1]


def _main_regions(regions: list[Region]) -> list[Region]:
    return [region for region in regions if region.tag in ("main", "article")][-50:]


def _is_teaser(blocks: list[Block], region: Region, words: int) -> bool:
    """A list under a heading such as "Related", or a linked headline with a few lines about another page."""
    first = blocks[region.start]
    if first.words <= 8 and _LIST_HEADING.fullmatch(first.text):
        return words < 6 * TEASER_WORDS and any(block.linked for block in blocks[region.start : region.end])
    return words < TEASER_WORDS and any(
        block.linked > 0.9 and block.words >= 3 and (block.tag in HEADINGS or block is first)
        for block in blocks[region.start : min(region.start + 3, region.end - 1)]
    )


def _headline(blocks: list[Block], regions: list[Region]) -> int:
    """The place of the story's h1, or -1. One that is a link is usually the site's name."""
    places = [place for place, block in enumerate(blocks) if block.tag == "h1"][:20]
    main = _main_regions(regions)

    def doubts(place: int) -> tuple[bool, bool]:
        return not any(region.start <= place < region.end for region in main), blocks[place].linked > 0.5

    return min(places, key=doubts, default=-1)


def _main_content(blocks: list[Block], regions: list[Region], headline: int) -> tuple[int, int]:
    """The range of blocks that the page is about: its main element, or what surrounds its headline."""
    prose = [0, *accumulate(block.words * block.prose for block in blocks)]
    around = [region for region in regions if headline < 0 or region.start <= headline < region.end]
    for tags, share in ((("article",), 0.7), (("main",), 0.3), (("div", "table") if headline >= 0 else (), 0.8)):
        for region in around:
            if region.tag in tags and prose[region.end] - prose[region.start] >= share * prose[-1]:
                return region.start, region.end
    return 0, len(blocks)
