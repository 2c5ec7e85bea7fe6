"""An HTML tree as a flat list of blocks of text, and the elements that hold them."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from provenance.pages.labels import is_suspect
from provenance.text.volatile import strip_volatile
from provenance.text.words import count_words, has_digit

_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "dfn", "em", "font", "i", "img", "ins"}
    | {"kbd", "mark", "nobr", "q", "samp", "small", "span", "strong", "sub", "sup", "time", "tt"}
    | {"u", "var", "wbr", "math", "mi", "mn", "mo", "mrow", "msub", "msup", "mfrac", "mtext", "semantics", "td", "th"}
)
_SKIPPED = frozenset(
    {"script", "style", "template", "svg", "select", "textarea", "button", "iframe", "noscript", "noframes", "head"}
    | {"annotation", "video", "audio", "canvas", "object", "-comment", "relative-time"}
)
_STRUCK = frozenset({"del", "s", "strike"})
_FIELDS = 'textarea, select, input:not([type="hidden" i])'
_SHARE_PRICE = re.compile(r"[A-Z][A-Z.:]{0,11},? \(?[-+−]?\d{1,3}\.\d\d?%\)?")  # as a whole link, it is a live quote
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CELL = " | "
LONGEST_CELL = 200  # characters; a longer one lays out the page, and holds no datum


@dataclass(slots=True)
class Block:
    """A paragraph, heading, list item or table row."""

    shown: str
    text: str  # without what changes by itself
    words: int
    linked: float  # the share of its characters inside links
    tag: str
    boilerplate: bool = False
    teaser: bool = False  # boilerplate by its shape alone: a linked headline with a few lines
    prose: bool = False  # running text, by whose amount a page is told from a notice
    watched: bool = False  # part of the content, whose changes are reported
    links: tuple[LexborNode, ...] = ()

    @property
    def is_own(self) -> bool:
        """The page's, and not its site's."""
        return self.watched or not self.boilerplate

    @property
    def is_paragraph(self) -> bool:
        return self.prose and self.tag not in HEADINGS

    @property
    def is_row(self) -> bool:
        return self.tag == "tr" and CELL in self.shown

    @property
    def is_data(self) -> bool:
        """A row of three cells or more, with a number."""
        return self.tag == "tr" and self.shown.count(CELL) > 1 and has_digit(self.shown)


@dataclass(slots=True)
class Region:
    """An element, as the range of blocks that it holds."""

    tag: str
    start: int
    end: int
    suspect: bool
    asks: bool = False  # a form with something to fill in, or a field's label

    @property
    def places(self) -> range:
        return range(self.start, self.end)

    def holds(self, place: int | None) -> bool:
        return place is not None and self.start <= place < self.end


def flatten(body: LexborNode) -> tuple[list[Block], list[Region]]:
    """Walks without recursion. Regions come out innermost first."""
    blocks: list[Block] = []
    regions: list[Region] = []
    parts: list[str] = []
    links: list[LexborNode] = []
    stack: list[tuple[LexborNode, Region | None, bool]] = []
    tag, linked, in_link, cell_start = "body", 0, False, 0

    def flush() -> None:
        nonlocal linked, cell_start
        if words := "".join(parts).split():
            shown = " ".join(words)
            text = strip_volatile(shown, is_data=tag == "pre" or (tag == "tr" and shown.count(CELL) > 1))
            if links and "%" in text and tag != "tr":
                text = _without_share_prices(text, links)
            count = len(words) if text == shown and text.isascii() else count_words(text)
            blocks.append(Block(shown, text, count, linked / len(shown), tag, links=tuple(links)))
            links.clear()
        parts.clear()
        linked = cell_start = 0

    node = body.first_child
    while node is not None or stack:
        if node is None:
            parent, region, in_link = stack.pop()
            if region:
                if parts:
                    flush()
                region.end = len(blocks)
                tag = ""
                if region.end > region.start:
                    regions.append(region)
            node = parent.next
        elif (name := node.tag or "-comment") == "-text":
            parts.append(text := node.text_content or "")
            linked += len(text.strip()) if in_link else 0
            node = node.next
        elif name in _SKIPPED or name in _STRUCK:
            node = node.next
        elif name == "br":
            # One break wraps a line; two part paragraphs.
            if "".join(parts[-2:]).rstrip(" \t\r\n").endswith("\v"):
                flush()
            parts.append("\v")
            node = node.next
        elif name in _INLINE or (tag == "tr" and _only_wraps_a_datum(node)):
            stack.append((node, None, in_link))
            if name == "a":
                in_link = not (node.attrs.get("href") or "#").startswith("#")
                if in_link:
                    links.append(node)
            elif name in ("td", "th"):
                # A row of data reads as one line, while a cell that lays out the page stands alone.
                if len("".join(parts[cell_start:]).strip()) > LONGEST_CELL:
                    flush()
                parts.append(CELL if "".join(parts).strip() else "")
                cell_start = len(parts)
            node = node.first_child
        else:
            if parts:
                flush()
            stack.append((node, Region(name, len(blocks), 0, is_suspect(name, node.attributes), _asks(node)), in_link))
            tag, node = name, node.first_child
    flush()
    return blocks, regions


def _asks(node: LexborNode) -> bool:
    """Outside a form, a label round a checkbox is an item of a checklist."""
    if node.tag == "label":
        return node.css_first('input[type="checkbox" i]') is None
    return node.tag == "form" and node.css_first(_FIELDS) is not None


def _without_share_prices(text: str, links: list[LexborNode]) -> str:
    for link in links[:20]:
        if _SHARE_PRICE.fullmatch(words := " ".join(link.text().split())):
            text = text.replace(words, words.partition(" ")[0])
    return text


def _only_wraps_a_datum(node: LexborNode) -> bool:
    """Whether an element in a table's cell leaves the row whole, as a <div> round a number does."""
    return (
        node.tag in ("div", "p", "center")
        and node.css_first("table, ul, h1, h2") is None
        and len(node.text()) <= LONGEST_CELL
    )
