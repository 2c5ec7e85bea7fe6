"""Admonitions, tabs, definitions and directives, respelled so that a CommonMark parser reads the Markdown inside them.

Every character keeps its offset.
"""

import re

from provenance.records.tree import Span

MARGIN = r"^[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)?"  # what may stand before a block on its line
# MkDocs, up to the title: `!!! note "`, `???+ tip` and `=== "`.
_ADMONITION = re.compile(
    rf"""({MARGIN})((?:!!!|\?\?\?\+?) *[\w-]+(?: +"|(?!\S))|(?:!!!|\?\?\?|===)[+!]{{0,2}} +")""", re.M
)
_DEFINITION = re.compile(r"^([ \t>]*+):(?=[ \t]++\S)", re.M)  # below its term, in MkDocs, Pandoc and kramdown
# Jekyll's and Hugo's code and comments, whose marks begin their lines.
_SHORTCODE = r"\{(?:%-?|\{[<%]) *+"
_TEMPLATE_BLOCK = re.compile(
    rf"^[ \t>]*+(?P<block>{_SHORTCODE}(?P<name>highlight|comment)\b(?:(?!{_SHORTCODE}(?P=name)\b).)*?"
    rf"{_SHORTCODE}(?:end|/ ?)(?P=name)\b[ %>-]*+\}}++)",
    re.M | re.S,
)
_FENCE = re.compile(rf"{MARGIN}(?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}|:{{3,}})(?P<info>[^\r\n]*)", re.M)
_DIRECTIVE = re.compile(r" ?\{([\w:-]+)\}")
# MyST's names. Between backticks any other is code, as Quarto's `{r}` is. Between colons any other is prose.
_PROSE = re.compile(
    r"admonition|attention|caution|danger|error|hint|important|note|seealso|tip|todo|warning|version\w+|deprecated"
    r"|aside|margin|sidebar|topic|epigraph|pull-quote|highlights|glossary|only|container|div|figure|(?:list-)?table"
    r"|dropdown|toggle|card|grid[\w-]*|tab(?:s|bed|-set|-item)?|exercise|solution|prf:\w+"
)
_CODE = re.compile(r"code(?:-\w+)?|sourcecode|literalinclude|raw|math|mermaid|image")


def admonitions_as_items(text: str) -> tuple[str, set[int]]:
    """Each becomes a list item, which also holds what is indented below it. Gives the offsets of their bullets too."""
    bullets: set[int] = set()

    def as_item(match: re.Match[str]) -> str:
        bullets.add(match.start(2))
        width = len(match[2])
        return match[1] + ("-".ljust(min(4, width - 2)) + "#").ljust(width)  # the title is a heading

    def as_bullet(match: re.Match[str]) -> str:
        bullets.add(match.end(1))
        return match[1] + "-"

    text = _DEFINITION.sub(as_bullet, text)
    if "!!!" in text or "???" in text or "===" in text:
        text = _ADMONITION.sub(as_item, text)
    return text, bullets


def without_template_blocks(text: str, left_out: list[Span]) -> str:
    def blanked(match: re.Match[str]) -> str:
        left_out.append(match.span())
        return text[match.start() : match.start("block")] + re.sub(r"[^\r\n]", " ", match["block"])

    return _TEMPLATE_BLOCK.sub(blanked, text) if "{%" in text or "{{" in text else text


def without_directives(text: str, left_out: list[Span]) -> str:
    """The fences round prose are taken away, and colons round code become tildes."""
    if ":::" not in text and "``{" not in text and "~~{" not in text:
        return text
    opened: list[tuple[str, bool]] = []  # each fence, and whether it holds code

    def respelled(match: re.Match[str]) -> str:
        fence, info = match["fence"], match["info"]
        inner, is_code = opened[-1] if opened else ("none", False)
        directive = _DIRECTIVE.match(info)
        name = directive[1] if directive else ""
        if fence.startswith(inner) and not info.strip():
            opened.pop()
        elif is_code:
            return match[0]
        else:
            is_code = bool(_CODE.fullmatch(name)) if fence[0] == ":" else not _PROSE.fullmatch(name)
            opened.append((fence, is_code))
        margin = text[match.start() : match.start("fence")]
        if is_code:
            return margin + fence.replace(":", "~") + info
        if name == "figure":  # its argument is the image
            left_out.append(match.span())
            info = " " * len(info)
        return margin + "#".ljust(len(fence)) + info

    return _FENCE.sub(respelled, text)
