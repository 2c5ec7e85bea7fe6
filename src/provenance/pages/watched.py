"""Which blocks a reader would call the page's content. A change to one of them is drift."""

from provenance.pages import phrases
from provenance.pages.blocks import HEADINGS, Block, Region
from provenance.pages.furniture import furniture
from provenance.pages.layout import MOSTLY_LINKS, Layout, Totals, is_running_text

SHORT_LINE = 3  # words; a shorter one is a label or a button
LITTLE_PROSE = 100  # words; on a page with less, the short lines and the lists of links are the content
LONG_PAGE = 150  # words of running text, boilerplate included
NEXT_TO_NOTHING = 0.2  # of that text
MOST = 0.75


def mark_watched(blocks: list[Block], regions: list[Region], layout: Layout, *, is_paper: bool) -> None:
    """Sets each block's `watched`."""
    prose = [place for place in layout.main if blocks[place].is_paragraph]
    is_brief = sum(blocks[place].words for place in prose) < LITTLE_PROSE
    # Bylines, buttons and tags stand before and after the prose, so short lines count only within it.
    amid_prose = layout.main if is_brief else range(prose[0], prose[-1])
    for place, block in enumerate(blocks):
        block.watched = block.prose or place == layout.headline
        if place in layout.main and not block.watched and not phrases.INTERRUPTION.match(block.text):
            if block.teaser:
                block.watched = is_brief and is_running_text(block)
            elif not block.boilerplate:
                block.watched = _is_content(block, amid_prose=place in amid_prose)
    of_the_site = furniture(blocks, regions, layout, is_paper=is_paper)
    _unwatch(of_the_site)
    _watch_headings(blocks, layout)
    _watch_despite_labels(blocks, regions)
    _unwatch(of_the_site)  # those two may have taken some back


def _unwatch(blocks: list[Block]) -> None:
    for block in blocks:
        block.watched = False


def _watch_despite_labels(blocks: list[Block], regions: list[Region]) -> None:
    """Rules that leave next to nothing of a page are wrong about it. Then the element with its text is watched."""
    watched = sum(block.words for block in blocks if block.watched)
    if watched >= NEXT_TO_NOTHING * sum(block.words for block in blocks):
        return  # as on most pages, with no need to tell which blocks are text
    is_text = [block.linked < MOSTLY_LINKS and is_running_text(block) for block in blocks]
    text = Totals(block.words * flag for block, flag in zip(blocks, is_text, strict=True))
    if text.all < LONG_PAGE or watched >= NEXT_TO_NOTHING * text.all:
        return
    innermost = (region.places for region in regions if text.within(region) >= MOST * text.all)
    for place in next(innermost, range(len(blocks))):
        blocks[place].watched |= is_text[place] or not blocks[place].linked


def _is_content(block: Block, *, amid_prose: bool) -> bool:
    """For a block of the main content that is not prose."""
    if block.tag == "pre" or block.is_data:
        return True
    if block.tag in HEADINGS or block.tag == "figcaption":
        return False
    if block.is_row:
        return amid_prose or block.linked < MOSTLY_LINKS
    if block.linked >= MOSTLY_LINKS:
        return amid_prose and block.linked < 0.9 and is_running_text(block)
    if block.tag in ("li", "dt", "dd"):
        return amid_prose or block.words >= SHORT_LINE
    return amid_prose and block.words >= SHORT_LINE and not phrases.PICTURE_CREDIT.search(block.text)


def _watch_headings(blocks: list[Block], layout: Layout) -> None:
    """A heading is watched when it heads something that is, unlike "Share this" or "Leave a reply"."""
    heads_content = False
    for place in reversed(layout.main):
        block = blocks[place]
        if block.tag not in HEADINGS:
            is_other_matter = block.boilerplate or block.linked >= MOSTLY_LINKS
            heads_content = block.watched or (heads_content and not is_other_matter)
        elif block.linked >= MOSTLY_LINKS:
            heads_content = False  # it is another page's headline
        elif heads_content and not block.boilerplate and not phrases.LIST_OF_OTHER_PAGES.fullmatch(block.text):
            block.watched = True
