"""An HTML tree as blocks of text, sorted into prose, other content and the site's furniture."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from selectolax.lexbor import LexborNode

from provenance.model.words import count_words
from provenance.pages.sentences import steady

LONG_BLOCK = 12  # words; a shorter block is prose only if it ends as a sentence does
SHORT_SENTENCE = 5
TEASER_WORDS = 110

_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "img", "ins"}
    | {"kbd", "mark", "nobr", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "time", "tt"}
    | {"u", "var", "wbr", "math", "mi", "mn", "mo", "mrow", "msub", "msup", "mfrac", "mtext", "semantics", "td", "th"}
)
_SKIPPED = frozenset(
    {"script", "style", "template", "svg", "select", "textarea", "button", "iframe", "noscript", "noframes", "head"}
    | {"annotation", "video", "audio", "canvas", "object", "-comment", "relative-time"}
)
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_FURNITURE_TAGS = frozenset({"nav", "aside", "footer", "dialog", "menu"})
_FURNITURE_ROLES = frozenset({"navigation", "complementary", "contentinfo", "banner", "dialog", "search", "menu"})
_FURNITURE_NAMES = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|side-?bar|aside|rail|footer|masthead|widget-area"
    r"|ads?|advert\w*|sponsor\w*|promo\w*|related\w*|recommend\w*|popular|trending|most-?(?:read|viewed)|teasers?"
    r"|more-(?:stories|articles|posts|news|from)|read-?(?:more|next)|recirc\w*|outbrain|taboola|ticker|carousel"
    r"|comments?|disqus|share|sharing|social|newsletter|subscri\w+|signup|cookies?|consent|gdpr|modal|popup"
    r"|metrics|altmetric|cited-?by|citedby|byline|pagination|toolbar|sr-only|visually-?hidden|testimonials?)(?![a-z])"
)
# Names that describe the page's layout or its topic, and not the element.
_NOT_ABOUT_IT = re.compile(r"(?<!\S)(?:has|with|no|tag|category|is)-\S+|related[-_]?works?")
_LIST_HEADING = re.compile(
    r"(?:related(?: (?!work)\w+)?|recommended(?: \w+){0,2}|(?:most )?popular(?: \w+)?|most (?:read|viewed)"
    r"|trending(?: \w+)?|more (?:stories|articles|news|from .{1,40}|like this)"
    r"|(?:latest|recent) (?:posts|stories|articles)"
    r"|you (?:may|might) (?:also )?(?:like|enjoy)|read (?:next|more)|similar .{1,40}|cited by|advertisement|sponsored"
    r"|相关(?:文章|新闻|阅读|推荐)|热门\w{2}|推荐阅读)\W*",
    re.I,
)
_ASIDE = re.compile(
    r"(?:advertisement|sponsored|ad|广告)(?: ?[:：|–—]| - )|(?:read|see) (?:also|more):|related:"
    r"|(?:sign up|subscribe) (?:for|to) ",
    re.I,
)
_EDITORIAL_NOTICE = re.compile(
    r"\b(?:retract(?:ed|ion)|withdrawn|correction|erratum|expression of concern)\b|撤稿", re.I
)
_ENDS_A_SENTENCE = re.compile(r"[.!?。！？][\"”’)]?$")


@dataclass(slots=True)
class Block:
    shown: str
    text: str  # without what changes by itself
    words: int
    linked: float  # the share of its characters inside links
    tag: str
    furniture: bool = False
    prose: bool = False


@dataclass(slots=True)
class _Region:
    """An element, as the range of blocks that it holds."""

    tag: str
    start: int
    end: int
    suspect: bool


def read_blocks(body: LexborNode) -> list[Block]:
    blocks, regions = _flatten(body)
    for block in blocks:
        long = block.words >= LONG_BLOCK or (block.words >= SHORT_SENTENCE and _ENDS_A_SENTENCE.search(block.text))
        block.prose = bool(long) and block.linked < 0.5 and not _ASIDE.match(block.text)
    _mark_furniture(blocks, regions)
    start, end = _story(blocks, regions)
    for block in blocks[:start] + blocks[end:]:
        block.prose = block.prose and _EDITORIAL_NOTICE.search(block.text) is not None
    return blocks


def _flatten(body: LexborNode) -> tuple[list[Block], list[_Region]]:
    """Walks without recursion. Regions come out innermost first."""
    blocks: list[Block] = []
    regions: list[_Region] = []
    parts: list[str] = []
    stack: list[tuple[LexborNode, _Region | None, bool]] = []
    tag, linked, in_link = "body", 0, False

    def flush() -> None:
        nonlocal linked
        if shown := " ".join("".join(parts).split()):
            text = steady(shown)
            blocks.append(Block(shown, text, count_words(text), linked / len(shown), tag))
        parts.clear()
        linked = 0

    node = body.first_child
    while node is not None or stack:
        if node is None:
            parent, region, in_link = stack.pop()
            if region:
                if parts:
                    flush()
                region.end, tag = len(blocks), ""
                if region.end > region.start:
                    regions.append(region)
            node = parent.next
        elif (name := node.tag or "-comment") == "-text":
            parts.append(text := node.text_content or "")
            linked += len(text.strip()) if in_link else 0
            node = node.next
        elif name in _SKIPPED:
            node = node.next
        elif name == "br":
            # One break wraps a line; two part paragraphs.
            if "".join(parts[-2:]).rstrip(" \t\r\n").endswith("\v"):
                flush()
            parts.append("\v")
            node = node.next
        elif name in _INLINE:
            stack.append((node, None, in_link))
            if name == "a":
                in_link = not (node.attrs.get("href") or "#").startswith("#")
            elif name in ("td", "th"):
                # A row of data reads as one line, while a cell that lays out the page stands alone.
                if sum(map(len, parts)) > 200 or linked:
                    flush()
                parts.append(" ; " if parts else "")
            node = node.first_child
        else:
            if parts:
                flush()
            stack.append((node, _Region(name, len(blocks), 0, is_suspect(name, node.attributes)), in_link))
            tag, node = name, node.first_child
    flush()
    return blocks, regions


def is_suspect(tag: str, attributes: dict[str, str | None]) -> bool:
    if tag in _FURNITURE_TAGS or not attributes:
        return tag in _FURNITURE_TAGS
    if attributes.get("role") in _FURNITURE_ROLES or "hidden" in attributes or attributes.get("aria-hidden") == "true":
        return True
    if "display:none" in (attributes.get("style") or "").replace(" ", ""):
        return True
    # Documentation names a section or a heading after its subject, which may well be cookies.
    name = "" if tag == "section" or tag in _HEADINGS else attributes.get("id") or ""
    return _names_furniture(f"{attributes.get('class') or ''} {name}"[:500])


@lru_cache(maxsize=8192)
def _names_furniture(names: str) -> bool:
    names = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower().replace("_", "-")
    return _FURNITURE_NAMES.search(_NOT_ABOUT_IT.sub("", names)) is not None


def _mark_furniture(blocks: list[Block], regions: list[_Region]) -> None:
    """Labels lie, so an element that holds the story is never furniture, whatever it is called."""
    prose = [0, *accumulate(block.words * block.prose for block in blocks)]
    words = [0, *accumulate(block.words for block in blocks)]
    headline = _headline(blocks, regions)
    main = [region for region in regions if region.tag in ("main", "article")][-50:]
    change = [0] * (len(blocks) + 1)
    for region in regions:
        start, end = region.start, region.end
        if start <= headline < end:
            continue
        held = prose[end] - prose[start]
        if region.tag in _FURNITURE_TAGS:
            furniture = held < max(0.9 * prose[-1], 300)
        elif region.tag == "header":
            furniture = held < 100 and not any(outer.start <= start and end <= outer.end for outer in main)
        elif region.suspect:
            # Comments and sidebars can outweigh a short story, but only when there is a story beside them.
            beside = prose[start] - prose[headline] if 0 <= headline < start else 0
            furniture = held < max(0.6 * prose[-1], 60) or beside >= 60
        else:
            furniture = (
                end - start > 1 and 0 < held < prose[-1] and _is_teaser(blocks, region, words[end] - words[start])
            )
        if furniture:
            change[start] += 1
            change[end] -= 1
    for block, depth in zip(blocks, accumulate(change), strict=False):
        if depth:
            block.furniture, block.prose = True, False


def _is_teaser(blocks: list[Block], region: _Region, words: int) -> bool:
    """A list under a heading such as "Related", or a linked headline with a few lines about another page."""
    first = blocks[region.start]
    if first.words <= 8 and _LIST_HEADING.fullmatch(first.text):
        return words < 6 * TEASER_WORDS and any(block.linked for block in blocks[region.start : region.end])
    return words < TEASER_WORDS and any(
        block.linked > 0.9 and block.words >= 3 and (block.tag in _HEADINGS or block is first)
        for block in blocks[region.start : min(region.start + 3, region.end - 1)]
    )


def _headline(blocks: list[Block], regions: list[_Region]) -> int:
    """The place of the story's h1, or -1. One that is a link is usually the site's name."""
    places = [place for place, block in enumerate(blocks) if block.tag == "h1"][:20]
    main = [region for region in regions if region.tag in ("main", "article")][-50:]

    def doubts(place: int) -> tuple[bool, bool]:
        return not any(region.start <= place < region.end for region in main), blocks[place].linked > 0.5

    return min(places, key=doubts, default=-1)


def _story(blocks: list[Block], regions: list[_Region]) -> tuple[int, int]:
    """The range of blocks that the page is about: its main element, or what surrounds its headline."""
    prose = [0, *accumulate(block.words * block.prose for block in blocks)]
    headline = _headline(blocks, regions)
    around = [region for region in regions if headline < 0 or region.start <= headline < region.end]
    for tags, share in ((("article",), 0.7), (("main",), 0.3), (("div", "table") if headline >= 0 else (), 0.8)):
        for region in around:
            if region.tag in tags and prose[region.end] - prose[region.start] >= share * prose[-1]:
                return region.start, region.end
    return 0, len(blocks)
