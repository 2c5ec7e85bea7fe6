"""An HTML tree as a flat list of blocks of text, and the elements that hold them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborNode

from provenance.pages.sentences import strip_volatile
from provenance.text import count_words

_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "img", "ins"}
    | {"kbd", "mark", "nobr", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "time", "tt"}
    | {"u", "var", "wbr", "math", "mi", "mn", "mo", "mrow", "msub", "msup", "mfrac", "mtext", "semantics", "td", "th"}
)
_SKIPPED = frozenset(
    {"script", "style", "template", "svg", "select", "textarea", "button", "iframe", "noscript", "noframes", "head"}
    | {"annotation", "video", "audio", "canvas", "object", "-comment", "relative-time"}
)
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BOILERPLATE_TAGS = frozenset({"nav", "aside", "footer", "dialog", "menu"})
_BOILERPLATE_ROLES = frozenset({"navigation", "complementary", "contentinfo", "banner", "dialog", "search", "menu"})
_BOILERPLATE_NAMES = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|side-?bar|aside|rail|footer|masthead|widget-area"
    r"|ads?|advert\w*|sponsor\w*|promo(?:s|tions?)?|related\w*|recommend\w*|popular|trending|most-?(?:read|viewed)|teasers?"
    r"|more-(?:stories|articles|posts|news|from)|read-?(?:more|next)|recirc\w*|outbrain|taboola|ticker|carousel"
    r"|comments?|disqus|share|sharing|social|newsletter|subscri\w+|signup|cookies?|consent|gdpr|modal|popup"
    r"|metrics|altmetric|cited-?by|citedby|byline|pagination|toolbar|sr-only|visually-?hidden|testimonials?)(?![a-z])"
)
# Names that describe the page's layout or its topic, and not the element.
_NOT_ABOUT_IT = re.compile(r"(?<!\S)(?:has|with|no|tag|category|is)-\S+|related[-_]?works?")


@dataclass(slots=True)
class Block:
    """A paragraph, heading, list item or table row."""

    shown: str
    text: str  # without what changes by itself
    words: int
    linked: float  # the share of its characters inside links
    tag: str
    boilerplate: bool = False
    prose: bool = False


@dataclass(slots=True)
class Region:
    """An element, as the range of blocks that it holds."""

    tag: str
    start: int
    end: int
    suspect: bool


def flatten(body: LexborNode) -> tuple[list[Block], list[Region]]:
    """Walks without recursion. Regions come out innermost first."""
    blocks: list[Block] = []
    regions: list[Region] = []
    parts: list[str] = []
    stack: list[tuple[LexborNode, Region | None, bool]] = []
    tag, linked, in_link = "body", 0, False

    def flush() -> None:
        nonlocal linked
        if shown := " ".join("".join(parts).split()):
            text = strip_volatile(shown)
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
                parts.append(" ; " if "".join(parts).strip() else "")
            node = node.first_child
        else:
            if parts:
                flush()
            stack.append((node, Region(name, len(blocks), 0, is_suspect(name, node.attributes)), in_link))
            tag, node = name, node.first_child
    flush()
    return blocks, regions


def is_suspect(tag: str, attributes: dict[str, str | None]) -> bool:
    if tag in BOILERPLATE_TAGS or not attributes:
        return tag in BOILERPLATE_TAGS
    if (
        attributes.get("role") in _BOILERPLATE_ROLES
        or "hidden" in attributes
        or attributes.get("aria-hidden") == "true"
    ):
        return True
    if "display:none" in (attributes.get("style") or "").replace(" ", ""):
        return True
    # Documentation names a section or a heading after its subject, which may well be cookies.
    name = "" if tag == "section" or tag in HEADINGS else attributes.get("id") or ""
    return _names_boilerplate(f"{attributes.get('class') or ''} {name}"[:500])


@lru_cache(maxsize=8192)
def _names_boilerplate(names: str) -> bool:
    names = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower().replace("_", "-")
    return _BOILERPLATE_NAMES.search(_NOT_ABOUT_IT.sub("", names)) is not None
