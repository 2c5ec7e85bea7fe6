"""The links of a Markdown text, and the parts in which an address is no citation. Offsets count bytes."""

import bisect
import html
import re
import threading
from dataclasses import dataclass
from functools import cache
from typing import Any

from provenance.records.formats.markdown.items import Items
from provenance.records.formats.markdown.prose import Prose
from provenance.records.tree import Span
from provenance.text.words import UNSPACED

# The parser would take what lies between any two rules for front matter. It is at the top, and begins with a key,
# after any comments. A blank line after the dashes makes them a rule, as in Pandoc.
_FRONT_MATTER = re.compile(
    rb"\s*(---(?![ \t\r]*\n[ \t\r]*\n)|\+\+\+)[ \t]*\r?\n"
    rb"(?=\s*+(?:#[^\n]*\s*+)*+(?:[\w\x80-\xff\"'. -]{1,80}(?::\s|=)|\{|\[[\w.]+\]\s))"
    rb".*?\n(?:\1|\.\.\.)[ \t\r]*(?=\n|\Z)",
    re.S,
)
_DESTINATION = rb"[\s>]*(?:<([^>\n]*)>|(\S+))"
_INLINE = re.compile(rb"\]\(" + _DESTINATION)
_DEFINITION = re.compile(rb"(?m)^[ \t>*+\d.)-]*\[((?:[^\[\]\\]|\\.){1,999})\]:" + _DESTINATION + rb"[^\n]*")
# In HTML: a tag, or else a comment, or the code and images that people write there in Markdown's way.
_MARKUP = re.compile(
    rb"<(?P<closes>/?)(?P<name>[a-z][\w.-]*)(?=[\s/>])[^<>]*>"
    rb"|<!--.*?(?:-->|\Z)|`[^`<\n]+`|!\[[^\[\]]*\]\([^()]*\)",
    re.I | re.S,
)
_HREF = re.compile(rb"""\shref\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.I)
_CODE_TAGS = (b"code", b"pre", b"script", b"style")
_MEDIA_TAGS = (b"img", b"source", b"video", b"audio", b"svg", b"link", b"meta")
_BLOCK_TAGS = re.compile(rb"p|li|tr|div|summary|d[dt]|h\d")
_BLOCKS = ("Paragraph", "Item", "Heading", "TableHead", "TableRow", "HtmlBlock")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w+;")
# A relative link is the site generator's business. A mistyped scheme, or none before "www.", is ours to name.
_OUTWARD = re.compile(r"[a-z]+:/|https?\W|www\.|doi:|arxiv:", re.I)
# What ends an address, or comes right before one, in scripts that are written without spaces.
_LIKE_A_SPACE = re.compile(f"[，。；：！？、（）【】《》「」“”]|[{UNSPACED}](?=https?://)")
_LINKIFYING = threading.Lock()  # the linkifier keeps its place in a text, so threads take turns


@dataclass(frozen=True, slots=True)
class Link:
    """An address, and where it is written. Its style says how an address is spelled there."""

    url: str
    span: Span
    style: str
    used_at: int  # a link by reference is defined in one place and used in another


class Links:
    """One pass over the parser's events.

    A part is left out only once it is closed, so that whatever an unclosed one swallows is named as unread.
    """

    def __init__(self, data: bytes) -> None:
        import pyromark

        self.found: list[Link] = []
        self.left_out: list[Span] = []
        self.prose = Prose()
        self.items = Items()
        if front_matter := _FRONT_MATTER.match(data):
            self.left_out.append(front_matter.span())
            data = b"\n" * front_matter.end() + data[front_matter.end() :]
        self._data = data
        self._open: list[Any] = []  # the details of the links, images and code blocks that we are in
        self._open_tags: dict[bytes, int] = {}  # where the HTML tags began in which text is not an address
        self._text: list[int] = []  # the span of the text so far
        self._html: list[int] = []
        self._verbatim: list[range] = []  # blocks of code or HTML, in which nothing is a link's definition
        self._referred: dict[str, tuple[str, int]] = {}  # by label: the address, and where it is first used
        self._images: set[str] = set()  # the labels that images refer to
        self._last_end = 0
        options = pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_TABLES
        for event, span in pyromark.events_with_range(data.decode(), options=options):
            self._take(*_named(event), span["start"], span["end"])
        self._add_definitions()

    def _take(self, kind: str, value: Any, start: int, end: int) -> None:
        tag, details = _named(value) if kind in ("Start", "End") else ("", None)
        if kind == "Text" and not self._open and not self._open_tags and not self._html:
            self._text = [self._text[0] if self._text else start, end]
        elif self._text and (tag not in ("Emphasis", "Strong") or self._data[start] != ord("_")):
            self._add_bare(*self._text)  # an address may hold underscores, which the parser takes for emphasis
            self._text = []
        if kind in ("Html", "InlineHtml"):
            self._html = [self._html[0] if self._html else start, end]
        elif self._html:
            self._add_html(*self._html)
            self._html = []
            self._take(kind, value, start, end)  # again, now that we know which tags are open
            return
        if tag in ("Link", "Image", "CodeBlock"):
            self._open_or_close(kind, tag, details, start, end)
        elif tag in _BLOCKS:
            self._pass_edge_of_block(kind, tag, start, end)
        elif kind in ("SoftBreak", "HardBreak") or tag == "TableCell":
            self.prose.add(end if kind == "End" else start, " ")
        elif kind in ("Text", "Code") and all(outer == "Link" for outer, _ in self._open):
            self.prose.add(start, value)
        if kind == "Code":
            self.left_out.append((start, end))
        self._last_end = start if kind == "Start" else end

    def _pass_edge_of_block(self, kind: str, tag: str, start: int, end: int) -> None:
        self.prose.end_block(start if kind == "Start" else end)
        if tag in ("Item", "TableRow"):
            self.items.open(start) if kind == "Start" else self.items.close(end)
        if kind == "End" and tag == "HtmlBlock":
            self._verbatim.append(range(start, end))
        elif kind == "End":
            # A tag that is left open, or only mentioned, ends with its paragraph. A <pre> from before goes on.
            earlier = {name: at for name, at in self._open_tags.items() if at < start}
            self._open_tags = {name: at for name, at in earlier.items() if name not in (b"a", b"code")}

    def _open_or_close(self, kind: str, tag: str, details: Any, start: int, end: int) -> None:
        if kind == "Start":
            self._open.append((tag, details))
            return
        _, details = self._open.pop()
        if tag == "CodeBlock":
            self._verbatim.append(range(start, end))
            is_left_out = details == "Indented" or self._data[start:end].rstrip().endswith((b"```", b"~~~"))
        elif tag == "Image":
            self._images.add(_label(details["id"]))
            is_left_out = True
        else:
            is_left_out = self._add_link(details, start, end)
        if is_left_out:
            self.left_out.append((start, end))

    def _add_link(self, link: Any, start: int, end: int) -> bool:
        """Whether it is a citation, whose label and title then need no more attention."""
        url = link["dest_url"]
        if link["link_type"] == "Autolink":
            return self._add(url, (start + 1, end - 1), "autolink", start)
        if link["id"]:
            self._referred.setdefault(_label(link["id"]), (url, start))
            return True
        match = _INLINE.search(self._data, self._last_end, end - 1)
        return match is not None and self._add(url, match.span(match.lastindex or 0), "destination", start)

    def _add_definitions(self) -> None:
        """A link by reference stands where it is defined, however often it is used."""
        starts = [block.start for block in self._verbatim]
        for match in _DEFINITION.finditer(self._data):
            block = bisect.bisect(starts, match.start(1))
            if block > 0 and match.start(1) in self._verbatim[block - 1]:
                continue
            label = _label(match[1].decode())
            url, used_at = self._referred.pop(label, ("", 0))
            is_cited = self._add(url, match.span(match.lastindex or 0), "destination", used_at)
            if is_cited or label in self._images or match[match.lastindex or 0] in (b"#", b""):  # [//]: # (comment)
                self.left_out.append(match.span())

    def _add_html(self, start: int, end: int) -> None:
        for markup in _MARKUP.finditer(self._data, start, end):
            self._add_html_text(start, markup.start())
            start = markup.end()
            if markup["name"]:
                self._add_tag(markup)
            elif markup[0].endswith((b"-->", b"`", b")")):
                self.left_out.append(markup.span())
        self._add_html_text(start, end)

    def _add_html_text(self, start: int, end: int) -> None:
        if self._open_tags.keys() <= {b"a"}:
            self.prose.add(start, html.unescape(self._data[start:end].decode()))
        if not self._open_tags:
            self._add_bare(start, end)

    def _add_tag(self, tag: re.Match[bytes]) -> None:
        name = tag["name"].lower()
        if name in (b"br", b"td", b"th"):
            self.prose.add(tag.start(), " ")
        elif _BLOCK_TAGS.fullmatch(name):
            self.prose.end_block(tag.start())
            if name in (b"li", b"tr"):
                (self.items.close if tag["closes"] else self.items.open)(tag.start())
        elif name in _MEDIA_TAGS:
            self.left_out.append(tag.span())
        elif tag["closes"] and name in self._open_tags:
            self.left_out.append((self._open_tags.pop(name), tag.end()))
        elif name in _CODE_TAGS and not tag["closes"]:
            self._open_tags.setdefault(name, tag.start())
        elif name == b"a" and self._open_tags.keys() <= {b"a"} and (href := _HREF.search(self._data, *tag.span())):
            url = _unescaped(href[href.lastindex or 0].decode()).strip()
            if self._add(url, href.span(href.lastindex or 0), "href", tag.start()):
                self._open_tags[name] = tag.start()

    def _add_bare(self, start: int, end: int) -> None:
        text = self._data[start:end].decode()
        if "://" not in text and "www." not in text:
            return
        done = 0
        with _LINKIFYING:
            matches = _linkifier().match(_LIKE_A_SPACE.sub(" ", text))
        for match in matches or ():
            written = match.raw.rstrip("_\\")
            start += len(text[done : match.index].encode())
            done = match.index
            if match.schema or written.startswith("www."):
                url = _unescaped(written if match.schema else f"http://{written}")
                self._add(url, (start, start + len(written.encode())), "bare", start)

    def _add(self, url: str, span: Span, style: str, used_at: int) -> bool:
        is_outward = _OUTWARD.match(url) is not None
        if is_outward:
            self.found.append(Link(url, span, style, used_at))
        return is_outward


def _named(value: Any) -> tuple[str, Any]:
    """The parser gives an event or a tag as a name alone, or as a mapping from its name to its details."""
    return next(iter(value.items())) if isinstance(value, dict) else (value, None)


def _label(written: str) -> str:
    return " ".join(written.split()).casefold()


def _unescaped(written: str) -> str:
    return _ESCAPE.sub(lambda match: match[1] or html.unescape(match[0]), written)


@cache
def _linkifier() -> Any:
    from linkify_it import LinkifyIt

    return LinkifyIt({"//": None, "mailto:": None}, {"fuzzy_email": False, "fuzzy_link": True, "fuzzy_ip": False})
