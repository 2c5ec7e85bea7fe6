"""MDX, respelled as the Markdown that it holds. Every character keeps its offset."""

import html
import re

from provenance.records.documents.links import Link, Links
from provenance.records.formats.markdown.containers import MARGIN

_BRACES = r"\{(?:[^{}]++|" * 7 + r"\{[^{}]*+\}" + r")*+\}" * 7  # nested up to eight deep
_ATTRIBUTE = rf"""[\w:.-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|{_BRACES}))?|{_BRACES}"""
_PART = re.compile(
    # Passed over: fenced code, code in a line, an escape, and a part of an address to fill in.
    rf"{MARGIN}(?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}+).*?(?:^[ \t>]*+(?P=fence)[`~]*+[ \t\r]*+$|\Z)"
    r"|(?P<ticks>`++)(?:[^`\n]*+(?P=ticks))?|\\.|[/=]<[\w.-]+>"
    # An import or an export begins a paragraph, or follows a comment.
    # It goes on after a blank line only if it is plainly unfinished.
    r"|(?:\A|(?<=\n\n)|(?<=\n\r\n)|(?<=\*/\}\n)|(?<=\*/\}\r\n))"
    r"(?P<module>(?:import|export)[ {](?:[^\n]++|\n(?![ \t\r]*\n)|\n\s*\n(?=[ \t)\]}]))*+)"
    r"|(?P<script>\{\s*+(?:/\*.*?(?:\*/\s*+\}|\Z)|`(?:[^`\\]|\\.)*+`\s*+\}))"
    r"|<!--.*?(?:-->|\Z)"
    rf"|(?P<tag></?(?P<name>[A-Za-z][\w.-]*+)(?:\s++(?:{_ATTRIBUTE}))*+\s*+/?>)",
    re.M | re.S,
)
_IMPORT = re.compile(r"""import [\w\s{},*]{1,200} from ['"]""")
# A component's address: an attribute, or a string of JavaScript, as in `to={"…"}` and `items={[{href: "…"}]}`.
_HREF = re.compile(
    r"""[\s{,](?:href|to|link)(?:=|(?P<in_script>=\{|: *))"""
    r"""(?P<quote>["'])(?P<url>[^"'<>]*+|[^"<>]*+)(?P=quote)(?P<goes_on>\s*\+)?"""
)
_ENTITY = re.compile(r"&#?\w+;")  # `&copy=1` is a parameter
_REST_IS_BLANK = re.compile(r"[ \t\r]*+(?:\n|\Z)")
_INDENTATION = re.compile(r"(?:\A|\r?\n)(?= {0,3}\t| {4})[ \t]++")
_NO_TEXT = "\x1f"  # white space to us and not to the parser, so it cannot be taken for indentation


def has_imports(text: str) -> bool:
    """Such a file is MDX whatever its suffix, as Docusaurus's `.md` files are."""
    return bool(_IMPORT.search(text)) and any(_IMPORT.match(part["module"] or "") for part in _PART.finditer(text))


def as_markdown(links: Links) -> str:
    """The text without its JavaScript and its tags, which go to `links`."""
    return _INDENTATION.sub(_too_shallow_for_code, _PART.sub(lambda part: _respelled(part, links), links.text))


def _respelled(part: re.Match[str], links: Links) -> str:
    written, name = part[0], part["name"]
    if not (name or part["module"] or part["script"]) or (name == "a" and "{" not in written):
        return written
    if not part["script"] or written.endswith("}"):
        links.left_out.append(part.span())
    if name in ("code", "pre", "script", "style") and not written.endswith("/>"):
        return links.text[part.start() : part.end("name")].ljust(len(written) - 1) + ">"
    for href in _HREF.finditer(links.text, *part.span()) if name and name != "link" else ():
        url, style = href["url"], "script" if href["in_script"] else "href"
        if style == "href":
            url = _ENTITY.sub(lambda entity: html.unescape(entity[0]), url)
        links.add(Link(url, href.span("url"), style, part.end(), is_template=bool(href["goes_on"])))
    return (" " if _REST_IS_BLANK.match(links.text, part.end()) else _NO_TEXT) * len(written)


def _too_shallow_for_code(indentation: re.Match[str]) -> str:
    """MDX has no indented code. Three spaces still nest a list, and the rest move to the end of the line before."""
    width = len(indentation[0])
    return "\n   "[:width].rjust(width)
