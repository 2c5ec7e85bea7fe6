"""HTML, and the templates that make it: `<a href>` and `cite`, outside scripts, styles, `<pre>` and comments."""

import html
import re
from collections import Counter
from html.entities import html5

from provenance.model.report import Step
from provenance.records.documents.links import Link, Links
from provenance.records.interface import Format, ReadOptions, Splice, target
from provenance.records.tree import Document, Node
from provenance.text.urls import is_web

# Jinja, Liquid and Go; PHP and ERB. Quotes and angle brackets in them end no attribute and no tag.
_TEMPLATE = r"\{\{[^{}]*+\}\}|\{%[^{}]*+(?<=%)\}|<[?%](?:[^<>]|(?<=[-=])>)*+(?<=[?%])>"
_TEMPLATE_COMMENT = "|".join(
    rf"{opens}(?:(?!{opens}).)*?{closes}"
    for opens, closes in ((r"\{#", r"#\}"), (r"\{\{-? ?/\*", r"\*/ ?-?\}\}"), (r"\{\{!--", r"--\}\}"), ("<%--", "--%>"))
)
_VALUE = rf"""=\s*+(?:"((?:{_TEMPLATE}|[^"])*+)"?|'((?:{_TEMPLATE}|[^'])*+)'?|((?:{_TEMPLATE}|[^\s>])*+))"""
_ATTRIBUTE = re.compile(rf"{_TEMPLATE_COMMENT}|{_TEMPLATE}|([^\s/>={{]++)(?:\s*+{_VALUE})?", re.S)
# What is never closed runs to the end of the text, as in a browser, so nothing is scanned twice.
_MARKUP = re.compile(
    r"(?=[<{])(?:(?P<comment><!(?=--).*?(?:--!?>|\Z)"
    r"|\{%-?\s*+(?P<block>comment|highlight)\b.*?(?:\{%-?\s*+end(?P=block)\s*+-?%\}|\Z))"
    rf"|<(?P<closes>/?)(?P<name>[a-z][^\s/>{{]*+)(?:{_TEMPLATE_COMMENT}|{_TEMPLATE}|{_VALUE}|[^>])*+>?"
    rf"|{_TEMPLATE_COMMENT}|{_TEMPLATE}|<![^<>]*+>)",
    re.I | re.S,
)
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\s*?\n.*?\n\1", re.S)
_RAW_TEXT = {name: re.compile(rf"</{name}(?=[\s/>])", re.I) for name in ("script", "style", "textarea", "title", "xmp")}
_BLOCK = re.compile(
    r"p|li|[oud]l|d[dt]|h[1-6r]|t(?:r|able)|div|pre|blockquote|(?:fig)?caption|figure|details|summary"
    r"|body|main|nav|header|footer|section|article|aside|address|form"
)
_LISTS, _ITEMS, _GAPS = ("ul", "ol", "table"), ("li", "tr"), ("br", "td", "th")
# In an attribute, `&copy=1` is a parameter and not a sign.
_REFERENCE = re.compile(r"&(?:#\d{1,8};?|#[xX][\da-fA-F]{1,8};?|([a-zA-Z\d]++(?:;|(?!=))))")
_LONG_NUMBER = re.compile(r"&#\d{9,}")  # `html.unescape` raises on a very long one


class HtmlLinks(Links):
    """One pass over the tags. All else is left out, but for addresses in a link that is not understood."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._unread_to = 0
        self._has_words = False  # in this block, so far
        self._lists: list[bool] = [False]  # whether each list or table that we are in has an open item
        self._in_pre: Counter[str] | None = None  # the elements that were opened in it
        front_matter = _FRONT_MATTER.match(text)
        place = front_matter.end() if front_matter else 0
        while markup := _MARKUP.search(text, place):
            self._add_text(place, markup.start())
            place = self._add_tag(markup) if markup["name"] else markup.end()
            if place == len(text) and not markup[0].endswith(("}", "-->" if markup["comment"] else ">")):
                self._leave_unread(markup.start(), place)
        self._add_text(place, len(text))
        self.left_out.append((self._unread_to, len(text)))

    def _leave_unread(self, start: int, end: int) -> None:
        self.left_out.append((self._unread_to, max(start, self._unread_to)))
        self._unread_to = end

    def _add_text(self, start: int, end: int) -> None:
        written = self.text[start:end]
        if written and self._in_pre is None and (self._has_words or not written.isspace()):
            self._has_words = True
            self.prose.add(start, re.sub(r"\s+", " ", html.unescape(_LONG_NUMBER.sub("", written))))

    def _add_tag(self, tag: re.Match[str]) -> int:
        """Returns where to read on."""
        name, closes, is_empty = tag["name"].lower(), bool(tag["closes"]), tag[0].endswith("/>")
        if name in _RAW_TEXT and not (closes or is_empty):
            if end := _RAW_TEXT[name].search(self.text, tag.end()):
                return end.start()
            self._leave_unread(tag.end(), len(self.text))
            return len(self.text)
        is_block = _BLOCK.fullmatch(name) is not None
        if self._in_pre is not None:
            self._in_pre[name] += -1 if closes else 1
            if self._in_pre[name] >= 0 or not (is_block or name == "td") or name == "p":
                return tag.end()
            self._in_pre = None  # by its own end tag, or by that of an element round it
        if is_block:
            self._pass_edge_of_block(name, closes, tag.start())
        elif name in _GAPS and self._has_words:
            self.prose.add(tag.start(), " ")
        if name == "pre" and not (closes or is_empty):
            self._in_pre = Counter()
        elif not closes and (name == "a" or "cite" in tag[0].lower()):
            self._add_attribute("href" if name == "a" else "cite", tag)
        return tag.end()

    def _pass_edge_of_block(self, name: str, closes: bool, offset: int) -> None:
        if self._has_words:
            self.prose.end_block(offset)
            self._has_words = False
        if name in _LISTS and not closes:
            self._lists.append(False)
        elif name in _LISTS or name in _ITEMS:
            if self._lists[-1]:  # an item's end tag is optional
                self.items.close(offset)
            self._lists[-1] = not closes
            if not closes:
                self.items.open(offset)
            elif name in _LISTS and len(self._lists) > 1:
                self._lists.pop()

    def _add_attribute(self, name: str, tag: re.Match[str]) -> None:
        for attribute in _ATTRIBUTE.finditer(self.text, tag.end("name"), tag.end()):
            if (value := attribute.lastindex or 0) > 1 and attribute[1].lower() == name:
                written = attribute[value].strip()
                start = attribute.end(value) - len(attribute[value].lstrip())
                url = re.sub(r"[\t\r\n]", "", _REFERENCE.sub(_character, written))
                is_template = re.search(_TEMPLATE, written) is not None
                quote = {2: '"', 3: "'"}.get(value, "")
                if is_template and not is_web(url):  # a template may make the scheme, as in `http{{ s }}://`
                    self._leave_unread(*attribute.span())
                else:
                    self.add(Link(url, (start, start + len(written)), quote, tag.start(), is_template))


def _character(reference: re.Match[str]) -> str:
    return html5.get(reference[1], reference[0]) if reference[1] else html.unescape(reference[0])


def parse(text: str, name: str, options: ReadOptions) -> Document:
    return HtmlLinks(text).as_document(name)


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    link, url = target(event, step)[-1], html.escape(step.value)
    return [Splice(link.start, link.end, url.replace("&#x27;", "'") if link.style == '"' else url)]


HTML = Format((".html", ".htm", ".xhtml"), parse, edit)
