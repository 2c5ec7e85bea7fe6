"""HTML, and the templates that make it: `<a href>` and `cite`, outside scripts, styles, `<pre>` and comments.

The standard `html.parser` gives no attribute's offset, knows no templates, and takes quadratic time on unclosed tags.
"""

import html
import re
from collections import Counter
from html.entities import html5

from provenance.model.report import Step
from provenance.records.documents.links import Link, Links
from provenance.records.interface import Format, ReadOptions, Splice, target
from provenance.records.tree import Document, Node
from provenance.text.urls import is_web

# Quotes and angle brackets in a template's code end no attribute and no tag.
_CODE = r"""(?x:
    \{\{ [^{}]*+ \}\}                             # {{ name }} in Jinja, Liquid and Go
  | \{% [^{}]*+ (?<=%)\}                          # {% statement %}
  | <[?%] (?:[^<>]|(?<=[-=])>)*+ (?<=[?%])>       # <?php … ?> and <% … %>, which may hold -> and =>
)"""
# How the comments of Jinja, Go, Handlebars and JSP open and close.
_COMMENT_MARKS = ((r"\{#", r"#\}"), (r"\{\{-? ?/\*", r"\*/ ?-?\}\}"), (r"\{\{!--", r"--\}\}"), ("<%--", "--%>"))
_TEMPLATE = "|".join([*(rf"{opens}(?:(?!{opens}).)*?{closes}" for opens, closes in _COMMENT_MARKS), _CODE])
_VALUE = rf"""=\s*+(?P<quote>["']?)(?P<value>(?<=")(?:{_CODE}|[^"])*+|(?<=')(?:{_CODE}|[^'])*+|(?:{_CODE}|[^\s>])*+)"""
_ATTRIBUTE = re.compile(rf"{_TEMPLATE}|(?P<name>[^\s/>={{\"']++)(?:\s*+{_VALUE})?", re.S)
# What is never closed runs to the end of the text, as in a browser, so nothing is scanned twice.
_COMMENT = r"<!(?=--).*?(?:--!?>|\Z)"
_LIQUID_BLOCK = r"\{%-?\s*+(?P<block>comment|highlight)\b.*?(?:\{%-?\s*+end(?P=block)\s*+-?%\}|\Z)"
_TAG = rf"<(?P<closes>/?)(?P<name>[a-z][^\s/>{{]*+)(?:{_TEMPLATE}|{_VALUE}|[^>])*+>?"
_DECLARATION = r"<![^>]*+>?"  # such as <!doctype html>
_MARKUP = re.compile(
    rf"(?=[<{{])(?:(?P<comment>{_COMMENT})|{_LIQUID_BLOCK}|{_TAG}|{_TEMPLATE}|{_DECLARATION})", re.I | re.S
)
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t\r]*+\n.*?\n\1", re.S)
# The elements in which `<` opens no tag, each with its end tag.
_RAW_TEXT = {name: re.compile(rf"</{name}(?=[\s/>])", re.I) for name in ("script", "style", "textarea", "title", "xmp")}
# A sentence ends at the edge of these.
_BLOCK = re.compile(
    r"p|li|[oud]l|d[dt]|h[1-6r]|t(?:r|able)|div|pre|blockquote|(?:fig)?caption|figure|details|summary"
    r"|body|main|nav|header|footer|section|article|aside|address|form"
)
_LISTS = ("ul", "ol", "table")
_ITEMS = ("li", "tr")
_GAPS = ("br", "td", "th")  # read as a space
# A character by its number or its name. In an attribute, `&copy=1` is a parameter and not a sign.
_REFERENCE = re.compile(r"&(?:#\d{1,8};?|#[xX][\da-fA-F]{1,8};?|(?P<name>[a-zA-Z\d]++(?:;|(?!=))))")
_LONG_NUMBER = re.compile(r"&#\d{9,}")  # `html.unescape` raises on a very long one


class HtmlLinks(Links):
    """One pass over the tags. All else is left out, but for addresses in a link that is not understood."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._unread_to = 0  # the end of the last part that was not understood
        self._has_words = False  # in this block, so far
        self._lists: list[bool] = [False]  # whether each list or table that we are in has an open item
        self._in_pre: Counter[str] | None = None  # the elements that were opened in it
        front_matter = _FRONT_MATTER.match(text)
        place = front_matter.end() if front_matter else 0
        while markup := _MARKUP.search(text, place):
            self._add_text(place, markup.start())
            place = self._add_tag(markup) if markup["name"] else markup.end()
            is_closed = markup[0].endswith(("-->", "--!>") if markup["comment"] else (">", "}"))
            if not is_closed:
                self._leave_unread(markup.start(), place)
        self._add_text(place, len(text))
        self.left_out.append((self._unread_to, len(text)))

    def _leave_unread(self, start: int, end: int) -> None:
        """The addresses in this part are named in a note."""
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
        if self._stays_in_pre(name, closes):
            return tag.end()
        if _BLOCK.fullmatch(name):
            self._pass_edge_of_block(name, closes, tag.start())
        elif name in _GAPS and self._has_words:
            self.prose.add(tag.start(), " ")
        if name == "pre" and not (closes or is_empty):
            self._in_pre = Counter()
        elif not closes and (name == "a" or "cite" in tag[0].lower()):
            self._add_attribute("href" if name == "a" else "cite", tag)
        return tag.end()

    def _stays_in_pre(self, name: str, closes: bool) -> bool:
        """A `<pre>` ends with its own end tag, or with that of a block round it. A stray `</p>` ends nothing."""
        if self._in_pre is not None:
            self._in_pre[name] += -1 if closes else 1
            if self._in_pre[name] < 0 and name != "p" and (_BLOCK.fullmatch(name) or name == "td"):
                self._in_pre = None
        return self._in_pre is not None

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
        """A template may give it more than once, as in `{% if … %}href="…"{% else %}href="…"`."""
        for attribute in _ATTRIBUTE.finditer(self.text, tag.end("name"), tag.end()):
            if not attribute["value"] or attribute["name"].lower() != name:
                continue
            written = attribute["value"].strip()
            start = attribute.end("value") - len(attribute["value"].lstrip())
            url = re.sub(r"[\t\r\n]", "", _REFERENCE.sub(_character, written))
            if url.startswith("//"):  # with the page's own scheme
                url = f"https:{url}"
            is_template = re.search(_CODE, written) is not None
            # A template may make the scheme, as in `http{{ s }}://`, and curly quotes are a part of the value.
            if (is_template and not is_web(url)) or url.startswith(("“", "”", "‘", "’")):
                self._leave_unread(*attribute.span())
            else:
                self.add(Link(url, (start, start + len(written)), attribute["quote"], tag.start(), is_template))


def _character(reference: re.Match[str]) -> str:
    return html5.get(reference["name"], reference[0]) if reference["name"] else html.unescape(reference[0])


def parse(text: str, name: str, options: ReadOptions) -> Document:
    return HtmlLinks(text).as_document(name)


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    link, url = target(event, step)[-1], html.escape(step.value)
    if link.style == '"':
        url = url.replace("&#x27;", "'")
    return [Splice(link.start, link.end, url)]


HTML = Format((".html", ".htm", ".xhtml"), parse, edit)
