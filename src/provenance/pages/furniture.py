"""What stands amid a page's content and belongs to its site: forms, comments, appeals and a publisher's terms."""

import re
from collections.abc import Iterator

from provenance.pages import phrases
from provenance.pages.blocks import CELL, HEADINGS, Block, Region
from provenance.pages.layout import Layout, Totals, abstract_label, prose_totals
from provenance.text.sentences import whole_sentences
from provenance.text.words import count_words

FORM_WORDS = 120  # of prose; a form with more holds the page
ARTICLE_WORDS = 60  # of prose, before comments can begin
LANDING_PAGE = 600  # words of prose; a paper's page with more has the paper's own text
REMARK = 60  # words
STATEMENT = 8  # words of a sentence that says something of its own
BACK_MATTER = 0.8  # of a paper's prose, after which its publisher's sections come
EDGE = 4  # watched blocks at either end of the content

_COMMENTS = re.compile(
    r"(?:\d[\d,]*|no|one) (?:comments?|responses?|replies|thoughts?|kommentare?|commentaires?|comentarios?)"
    r"(?:$| (?:to|on|zu|sur|en) [“\"„«])|comments ?\(\d+\)$|leave a (?:reply|comment)\b|join the discussion$",
    re.I,
)
_APPEAL = re.compile(
    r"all rights reserved\W*$|alle rechte vorbehalten\W*$|tous droits réservés\W*$|\b(?:in|to) your inbox\b"
    r"|\b(?:subscribe|sign up)\b.{0,40}\bnewsletter|\b(?:follow|like) (?:us|me|him|her|@?\w+) on (?:twitter|facebook)"
    r"|\bfollow @\w|^share (?:this|on)\b|^(?:tags|filed under|posted in|permalink|(?:next|previous) (?:post|article)):"
    r"|\b(?:log ?in|sign in|logged in) to (?:post a |leave a )?comment",
    re.I,
)
# A heading is the platform's if it has one of these words, and no others than those below.
_SERVICE = re.compile(
    r"access|rights|permissions?|reprints?|copyright|licen[sc](?:e|ing)|re-?use|downloads?|pdf|cite|citations?|export"
    r"|share|links?|permalink|metrics|subscri(?:be|ptions?)|purchase|buy|rent"
)
_FILLER = re.compile(
    r"a|and|article|as|content|formats?|full|get|how|info(?:rmation)?|institutional|of|open|options|or|paper|permanent"
    r"|recommended|request|suggested|terms|text|the|this|to|tools|work|your"
)
_THE_PAPER = r"(?:this|the) (?:article|paper|work|chapter|journal|content|publication)"
_PLATFORM_SAYS = re.compile(
    r"\bsubscri(?:be|bers?|bing|ption)\b|\bopen[- ]access (?:article|under)|\byour (?:institution|library)\b"
    r"|\binstitutional (?:access|log|sign)|©|\ball rights reserved|\bcreative commons\b|^copyright\b"
    r"|\breprints\b|\b(?:download|view|read) (?:the |a |as )?(?:full[- ]text|pdf|citation)|^(?:cite as|doi)\b"
    rf"|\b(?:access|buy|purchase|rent|cite|citing|download|share|re-?use|rights|link)\b(?: \w+){{0,4}} {_THE_PAPER}\b"
    rf"|\b(?:{_THE_PAPER}|full[- ]text|pdf) (?:is|can be|may be) (?:\w+ )?"
    r"(?:available|licensed|distributed|downloaded|cited|shared|reused|reproduced)\b",
    re.I,
)
_TO_THE_READER = re.compile(r"\b(?:your?|please)\b|[?!]", re.I)
_AUTHORS_SAY = re.compile(
    r"\b(?:we|our)\b|^(?:background|objectives?|aims?|methods?|results?|findings|conclusions?)\b", re.I
)


def furniture(blocks: list[Block], regions: list[Region], layout: Layout, *, is_paper: bool) -> list[Block]:
    """Of the blocks that are watched so far. A notice of a retraction counts wherever it stands."""
    prose = prose_totals(blocks)
    places = {*_forms(blocks, regions, layout, prose), *_calendars(blocks, regions), *_appeals(blocks)}
    of_the_site = [blocks[place] for place in places if not phrases.EDITORIAL_WORDS.search(blocks[place].text)]
    of_the_site += [blocks[place] for place in _comments(blocks, prose)]
    if is_paper:
        terms = _platform(blocks, layout, prose)
        of_the_site += [block for block in terms if not _is_editorial(block.text) and not _is_the_authors(block.text)]
    return of_the_site


def _is_editorial(text: str) -> bool:
    return bool(phrases.EDITORIAL_WORDS.search(text) or phrases.EDITORIAL_NOTICE.search(text))


def _is_the_authors(text: str) -> bool:
    return bool(_AUTHORS_SAY.search(text)) and not _TO_THE_READER.search(text)


def _opens_with_a_statement(text: str, stock: re.Pattern[str]) -> bool:
    """A stock phrase at the end of a paragraph does not make the rest of it the site's."""
    first = next(iter(whole_sentences(text)), "")
    return count_words(first) >= STATEMENT and not stock.search(first) and not _TO_THE_READER.search(first)


def _forms(blocks: list[Block], regions: list[Region], layout: Layout, prose: Totals) -> Iterator[int]:
    """Some frameworks put the whole page in a form, and a table may stand in one with its filters."""
    reached = len(blocks)
    for region in reversed(regions):
        if region.asks and region.end <= reached:
            held = prose.within(region)
            is_minor = held < prose.all if region.tag == "label" else 2 * held < prose.all
            if is_minor and held < FORM_WORDS and not region.holds(layout.headline):
                reached = region.start
                yield from (place for place in region.places if not blocks[place].is_data)


def _calendars(blocks: list[Block], regions: list[Region]) -> Iterator[int]:
    """Tables of a month's days."""
    for region in regions:
        if region.tag == "table" and 4 <= region.end - region.start <= 10:
            rows = blocks[region.start : region.end]
            cells = (cell.strip() for row in rows for cell in row.shown.split(CELL.strip()))
            days = [cell for cell in cells if cell.isdigit()]
            if 28 <= len(days) <= 31 and days == [str(day + 1) for day in range(len(days))]:
                yield from region.places


def _appeals(blocks: list[Block]) -> Iterator[int]:
    watched = [place for place, block in enumerate(blocks) if block.watched and block.tag != "h1"]
    for place in {*watched[:EDGE], *watched[-EDGE:]}:
        text = blocks[place].text
        if blocks[place].words < REMARK / 2 and _APPEAL.search(text) and not _opens_with_a_statement(text, _APPEAL):
            yield place


def _comments(blocks: list[Block], prose: Totals) -> Iterator[int]:
    """The section under a heading such as "3 comments", unless that is the number of a section."""
    level, is_numbered = "", False
    for place, block in enumerate(blocks):
        if block.tag in HEADINGS:
            if block.tag <= level:
                level = ""
            may_begin = not level and not is_numbered and block.tag != "h1" and not block.boilerplate
            if may_begin and prose.between(0, place) >= ARTICLE_WORDS and _COMMENTS.match(block.shown):
                level = block.tag
            elif block.tag != "h1":
                is_numbered = is_numbered or block.shown[:1].isdigit()
        if level:
            yield place


def _platform(blocks: list[Block], layout: Layout, prose: Totals) -> Iterator[Block]:
    """What a publisher says of access, rights, downloads and citing. The abstract is never that."""
    label = abstract_label(blocks) or 0
    after = blocks[label or layout.headline or 0 :]
    abstract = next((block for block in after if block.is_paragraph), None)
    if label:
        yield blocks[label]
    is_service, is_landing_page = False, prose.all < LANDING_PAGE
    for place, block in enumerate(blocks):
        if block.tag in HEADINGS or place == label:
            words = [word for word in re.findall(r"[\w-]+", block.text.lower()) if not _FILLER.fullmatch(word)]
            is_service = bool(words) and all(map(_SERVICE.fullmatch, words))
        if block is abstract or place == layout.headline:
            is_service = False
        elif is_service and block.words < 3 * REMARK:
            # Amid a paper's own text, "Metrics" or "Access" may head one of its sections.
            is_amid = not is_landing_page and REMARK * 5 < prose.between(0, place) < BACK_MATTER * prose.all
            if not (is_amid and block.is_paragraph) or _is_a_remark(block):
                yield block
        elif is_landing_page and block.watched and block.words < REMARK and _is_a_remark(block):
            yield block


def _is_a_remark(block: Block) -> bool:
    return bool(_PLATFORM_SAYS.search(block.text)) and not _opens_with_a_statement(block.text, _PLATFORM_SAYS)
