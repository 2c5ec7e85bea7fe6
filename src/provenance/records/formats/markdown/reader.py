"""The links of a Markdown text, and the parts in which an address is no citation."""

import bisect
import html
import re
from array import array
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from provenance.records.documents.links import Link, Links
from provenance.records.formats.markdown import containers, manubot, mdx

# The parser would take what lies between any two rules for front matter. It is at the top, and begins with a key,
# after any comments. A blank line after the dashes makes them a rule, as in Pandoc.
_FRONT_MATTER = re.compile(
    r"\s*(---(?![ \t\r]*\n[ \t\r]*\n)|\+\+\+)[ \t]*\r?\n"
    r"(?=\s*+(?:#[^\n]*\s*+)*+(?:[\w\"'. -]{1,80}(?::\s|=)|\{|\[[\w.]+\]\s))"
    r".*?\n(?:\1|\.\.\.)[ \t\r]*(?=\n|\Z)",
    re.S,
)
_DESTINATION = r"[\s>]*(?:<([^>\n]*)>|(\S+))"
_INLINE = re.compile(r"\]\(" + _DESTINATION)
_DEFINITION = re.compile(r"(?m)^[ \t>*+\d.)-]*\[((?:[^\[\]\\]|\\.){1,999})\]:" + _DESTINATION + r"[^\n]*")
# In HTML: a tag, or else a comment, or the code and images that people write there in Markdown's way.
_MARKUP = re.compile(
    r"<(?P<closes>/?)(?P<name>[a-z][\w.-]*)(?=[\s/>])[^<>]*>"
    r"|<!--.*?(?:-->|\Z)|`[^`<\n]+`|!\[[^\[\]]*\]\([^()]*\)",
    re.I | re.S,
)
_HREF = re.compile(r"""\shref\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.I)
_CODE_TAGS = ("code", "pre", "script", "style")
_MEDIA_TAGS = ("img", "source", "video", "audio", "svg", "link", "meta")
_BLOCK_TAGS = re.compile(r"p|li|tr|div|summary|d[dt]|h\d")
_BLOCKS = ("Paragraph", "Item", "Heading", "TableHead", "TableRow", "HtmlBlock")
_BEGINS_A_CHARACTER = bytes(byte >> 6 != 0b10 for byte in range(256))  # in UTF-8
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w+;")


class MarkdownLinks(Links):
    """One pass over the parser's events.

    A part is left out only once it is closed, so that whatever an unclosed one swallows is named as unread.
    """

    def __init__(self, text: str, *, is_mdx: bool = False, is_top: bool = True) -> None:
        import pyromark

        super().__init__(re.sub(r"\r(?!\n)", "\n", text))
        if is_top and (front_matter := _FRONT_MATTER.match(self.text)):
            self.left_out.append(front_matter.span())
            self.text = "\n" * front_matter.end() + self.text[front_matter.end() :]
        self._is_mdx = is_mdx or mdx.has_imports(self.text)
        if self._is_mdx:
            self.text = mdx.as_markdown(self)
        self.text = containers.without_template_blocks(self.text, self.left_out)
        self.text = containers.without_directives(self.text, self.left_out)
        self.text, self._false_bullets = containers.admonitions_as_items(self.text)
        self._open: list[Any] = []  # the details of the links, images and code blocks that we are in
        self._open_tags: dict[str, int] = {}  # where the HTML tags began in which text is not an address
        self._run: list[int] = []  # the span of the text so far
        self._html: list[int] = []
        self._verbatim: list[range] = []  # blocks of code or HTML, in which nothing is a link's definition
        self._referred: dict[str, tuple[str, int]] = {}  # by label: the address, and where it is first used
        self._images: set[str] = set()  # the labels that images refer to
        self._last_end = 0
        options = pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_TABLES
        characters = _characters_before(self.text)
        for event, span in pyromark.events_with_range(self.text, options=options):
            [(kind, value)] = event.items() if isinstance(event, dict) else [(event, None)]
            self._take(kind, value, characters[span["start"]], characters[span["end"]])
        self._add_definitions()

    def _take(self, kind: str, value: Any, start: int, end: int) -> None:
        if kind == "Text" and not (self._open or self._open_tags or self._html):
            self._run = [self._run[0] if self._run else start, end]
            self.prose.add(start, value)
            self._last_end = end
            return
        tag, details = value if kind in ("Start", "End") else "", None
        if isinstance(tag, dict):  # the parser gives a name alone, or a mapping from the name to its details
            [(tag, details)] = tag.items()
        # An address may hold underscores, which the parser takes for emphasis.
        if self._run and (tag not in ("Emphasis", "Strong") or self.text[start] != "_"):
            self._add_text(*self._run)
            self._run = []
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

    def _add_text(self, start: int, end: int) -> None:
        self.add_bare(start, end, _unescaped, "bare in MDX" if self._is_mdx else "bare")
        if self.text.find("@", start, end) >= 0:
            manubot.add_keys(self, start, end)

    def _pass_edge_of_block(self, kind: str, tag: str, start: int, end: int) -> None:
        self.prose.end_block(start if kind == "Start" else end)
        if tag == "TableRow" or (tag == "Item" and not self._is_admonition(start)):
            self.items.open(start) if kind == "Start" else self.items.close(end)
        if kind == "End" and tag == "HtmlBlock":
            self._verbatim.append(range(start, end))
        elif kind == "End":
            # A tag that is left open, or only mentioned, ends with its paragraph. A <pre> from before goes on.
            earlier = {name: at for name, at in self._open_tags.items() if at < start}
            self._open_tags = {name: at for name, at in earlier.items() if name not in ("a", "code")}

    def _is_admonition(self, item: int) -> bool:
        return not self._false_bullets.isdisjoint(range(item, item + 4))  # an item begins with its indentation

    def _open_or_close(self, kind: str, tag: str, details: Any, start: int, end: int) -> None:
        if kind == "Start":
            self._open.append((tag, details))
            return
        _, details = self._open.pop()
        if tag == "CodeBlock":
            self._verbatim.append(range(start, end))
            is_left_out = details == "Indented" or self.text[start:end].rstrip().endswith(("```", "~~~"))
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
            return self.add(Link(url, (start + 1, end - 1), "autolink", start))
        if link["id"]:
            self._referred.setdefault(_label(link["id"]), (url, start))
            return True
        match = _INLINE.search(self.text, self._last_end, end - 1)
        return match is not None and self.add(Link(url, match.span(match.lastindex or 0), "destination", start))

    def _add_definitions(self) -> None:
        """A link by reference stands where it is defined, however often it is used."""
        starts = [block.start for block in self._verbatim]
        for match in _DEFINITION.finditer(self.text) if "]:" in self.text else ():
            block = bisect.bisect(starts, match.start(1))
            if block > 0 and match.start(1) in self._verbatim[block - 1]:
                continue
            label = _label(match[1])
            url, used_at = self._referred.pop(label, ("", 0))
            span = match.span(match.lastindex or 0)
            is_cited = label.startswith("@") and manubot.add_alias(self, *span, used_at or span[0])
            is_cited = is_cited or self.add(Link(url, span, "destination", used_at))
            if is_cited or label in self._images or match[match.lastindex or 0] in ("#", ""):  # [//]: # (comment)
                self.left_out.append(match.span())

    def _add_html(self, start: int, end: int) -> None:
        for markup in _MARKUP.finditer(self.text, start, end):
            self._add_html_text(start, markup.start())
            start = markup.end()
            if markup["name"]:
                self._add_tag(markup)
            elif markup[0].endswith(("-->", "`", ")")):
                self.left_out.append(markup.span())
        self._add_html_text(start, end)

    def _add_html_text(self, start: int, end: int) -> None:
        if self._open_tags.keys() <= {"a"}:
            self.prose.add(start, html.unescape(self.text[start:end]))
        if not self._open_tags:
            self._add_text(start, end)

    def _add_tag(self, tag: re.Match[str]) -> None:
        name = tag["name"].lower()
        if name in ("br", "td", "th"):
            self.prose.add(tag.start(), " ")
        elif _BLOCK_TAGS.fullmatch(name):
            self.prose.end_block(tag.start())
            if name in ("li", "tr"):
                (self.items.close if tag["closes"] else self.items.open)(tag.start())
        elif name in _MEDIA_TAGS:
            self.left_out.append(tag.span())
        elif tag["closes"] and name in self._open_tags:
            self.left_out.append((self._open_tags.pop(name), tag.end()))
        elif name in _CODE_TAGS and not tag["closes"]:
            self._open_tags.setdefault(name, tag.start())
        elif name == "a" and self._open_tags.keys() <= {"a"} and (href := _HREF.search(self.text, *tag.span())):
            url = _unescaped(href[href.lastindex or 0]).strip()
            if self.add(Link(url, href.span(href.lastindex or 0), "href", tag.start())):
                self._open_tags[name] = tag.start()


def _label(written: str) -> str:
    return " ".join(written.split()).casefold()


def _unescaped(written: str) -> str:
    return _ESCAPE.sub(lambda match: match[1] or html.unescape(match[0]), written)


def _characters_before(text: str) -> Sequence[int]:
    """For each offset in the text's bytes, which is what the parser counts."""
    if text.isascii():
        return range(len(text) + 1)
    return array("I", accumulate(text.encode().translate(_BEGINS_A_CHARACTER), initial=0))
