"""Markdown and Quarto: links, bare addresses and `<a href>`, outside code."""

import bisect
import html
import re
from functools import cache
from typing import Any

from provenance.model.report import Step
from provenance.records.entries import Entries, citation
from provenance.records.interface import Format, ReadOptions, Splice, target
from provenance.records.tree import Document, Node
from provenance.text.words import UNSPACED

_DESTINATION = rb"[\s>]*(?:<([^>\n]*)>|(\S+))"
_INLINE = re.compile(rb"\]\(" + _DESTINATION)
_DEFINITION = re.compile(rb"(?m)^[ \t>*+\d.-]*\[((?:[^\[\]\\]|\\.){1,999})\]:" + _DESTINATION)
_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<(/?)(a|code|pre|script|style)(?=[\s>])([^<>]*)>", re.I | re.S)
_HREF = re.compile(rb"""\shref\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""", re.I)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w+;")
# A relative link is the site generator's business. A mistyped scheme, or none before "www.", is ours to name.
_OUTWARD = re.compile(r"[a-z]+:/|https?\W|www\.|doi:|arxiv:", re.I)
# What ends an address, or comes right before one, in scripts that are written without spaces.
_LIKE_A_SPACE = re.compile(f"[，。；：！？、（）【】《》「」“”]|[{UNSPACED}](?=https?://)")


def parse(text: str, name: str, options: ReadOptions) -> Document:
    entries = Entries(Document(text), "file")
    data = re.sub(rb"\r(?!\n)", b"\n", text.encode())
    links = sorted(_Links(data).found, key=lambda link: link.start)
    # The parser counts bytes, and we count characters.
    done = characters = 0
    for link in links:
        characters += len(data[done : link.start].decode())
        done, link.start, link.end = link.start, characters, characters + len(data[link.start : link.end].decode())
    entries.add(Node(name, 0, 0, None), [citation(link.value, link) for link in links])
    return entries.document


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    link, url = target(event, step)[-1], step.value
    if link.style == "href":
        url = html.escape(url)
    elif link.style == "destination":
        url = re.sub(r"[\\<>]" if re.fullmatch(r"(?:[^()]|\([^()]*\))*", url) else r"[\\<>()]", r"\\\g<0>", url)
    elif link.style == "bare" and [each.value for each in _Links(url.encode()).found] != [url]:
        url = f"<{url}>"
    return [Splice(link.start, link.end, url)]


class _Links:
    """One pass over the parser's events. A link's style says how an address is spelled there."""

    def __init__(self, data: bytes) -> None:
        import pyromark

        self.found: list[Node] = []
        self._data = data
        self._open: list[Any] = []  # the links, images, code blocks and HTML tags in which text is not an address
        self._text: list[int] = []  # the span of the text so far
        self._html: list[int] = []
        self._referred: dict[str, str] = {}
        self._last_end = 0
        wanted = "FOOTNOTES TABLES YAML_STYLE_METADATA_BLOCKS PLUSES_DELIMITED_METADATA_BLOCKS"
        options = pyromark.Options(sum(pyromark.Options[f"ENABLE_{name}"] for name in wanted.split()))
        self._code: list[range] = []
        for event, span in pyromark.events_with_range(data.decode(), options=options):
            self._take(*_named(event), span["start"], span["end"])
        self._add_definitions()

    def _take(self, kind: str, value: Any, start: int, end: int) -> None:
        tag, details = _named(value) if kind in ("Start", "End") else ("", None)
        if kind in ("Html", "InlineHtml"):
            self._html = [self._html[0] if self._html else start, end]
        elif self._html:
            self._add_html()
        if kind == "Text" and not self._open:
            self._text = [self._text[0] if self._text else start, end]
        elif tag not in ("Emphasis", "Strong") or self._data[start] != ord("_"):  # an address may hold underscores
            self._add_bare()
        if tag in ("Link", "Image", "CodeBlock", "MetadataBlock"):
            self._open_or_close(kind, tag, details, start, end)
        elif kind == "End" and tag in ("Paragraph", "Item", "TableCell", "Heading"):
            self._open = [each for each in self._open if each not in (b"a", b"code")]  # a tag that was left open
        self._last_end = start if kind == "Start" else end

    def _open_or_close(self, kind: str, tag: str, details: Any, start: int, end: int) -> None:
        if kind == "Start":
            self._open.append((details,))
            self._code += [range(start, end)] if tag == "CodeBlock" else []
            return
        (link,) = self._open.pop(max(place for place, each in enumerate(self._open) if isinstance(each, tuple)))
        if tag != "Link":
            return
        if link["link_type"] == "Autolink":
            self._add(link["dest_url"], (start + 1, end - 1), "autolink")
        elif link["id"]:
            self._referred[_label(link["id"])] = link["dest_url"]
        elif link["link_type"] == "Inline" and (match := _INLINE.search(self._data, self._last_end, end - 1)):
            self._add(link["dest_url"], match.span(match.lastindex or 0), "destination")

    def _add_definitions(self) -> None:
        """A link by reference stands where it is defined, however often it is used."""
        starts = [block.start for block in self._code]
        for match in _DEFINITION.finditer(self._data) if self._referred else ():
            block = bisect.bisect(starts, match.start(1))
            in_code = block > 0 and match.start(1) in self._code[block - 1]
            if not in_code and (url := self._referred.pop(_label(match[1].decode()), None)):
                self._add(url, match.span(match.lastindex or 0), "destination")

    def _add_html(self) -> None:
        for tag in _TAG.finditer(self._data, *self._html):
            name = (tag[2] or b"").lower()
            if tag[1] and name in self._open:
                self._open.remove(name)
            elif name and not tag[1]:
                href = _HREF.search(self._data, *tag.span(3)) if name == b"a" else None
                if href and all(each == b"a" for each in self._open):
                    written = href[href.lastindex or 0].decode()
                    self._add(_unescaped(written).strip(), href.span(href.lastindex or 0), "href")
                self._open += [name] if href or name != b"a" else []
        self._html = []

    def _add_bare(self) -> None:
        if not self._text:
            return
        (start, end), self._text = self._text, []
        text = self._data[start:end].decode()
        if "://" not in text and "www." not in text:
            return
        done = 0
        for match in _linkifier().match(_LIKE_A_SPACE.sub(" ", text)) or ():
            written = match.raw.rstrip("_\\")
            start += len(text[done : match.index].encode())
            done = match.index
            if match.schema or written.startswith("www."):
                url = _unescaped(written if match.schema else f"http://{written}")
                self._add(url, (start, start + len(written.encode())), "bare")

    def _add(self, url: str, span: tuple[int, int], style: str) -> None:
        if _OUTWARD.match(url):
            self.found.append(Node(url, *span, style))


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


MARKDOWN = Format((".md", ".markdown", ".qmd", ".rmd"), parse, edit)
