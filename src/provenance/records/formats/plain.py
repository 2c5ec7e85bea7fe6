"""Plain text, whose citations are its bare addresses."""

import re

from provenance.model.report import Step
from provenance.records.documents.links import Link, Links
from provenance.records.interface import Format, ReadOptions, Splice, target
from provenance.records.tree import Document, Node

# A blank line ends a paragraph, and so does the mark of a list's next item.
_BREAK = re.compile(r"(?:\r\n?+|\n)[ \t]*+(?:(?=[\r\n])|(?:[-*•]|\d{1,3}[.)]|\[\d{1,3}\])[ \t])|\Z")
# Angle brackets let an address go on over several lines (RFC 3986, appendix C).
_WRAPPED = re.compile(r"<(?:URL:)?(https?://[^\s<>]++(?:[ \t]*+[\r\n]\s*+[^\s<>]++)++)>")


def parse(text: str, name: str, options: ReadOptions) -> Document:
    links = Links(text)
    start = 0
    for end in _BREAK.finditer(text):
        links.prose.add(start, text[start : end.start()])
        links.prose.end_block(end.start())
        for wrapped in _WRAPPED.finditer(text, start, end.start()):
            links.add_bare(start, wrapped.start())
            links.add(Link("".join(wrapped[1].split()), wrapped.span(1), "bare", wrapped.start(1)))
            start = wrapped.end()
        links.add_bare(start, end.start())
        start = end.end()
    return links.as_document(name)


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    link = target(event, step)[-1]
    return [Splice(link.start, link.end, step.value)]


PLAIN = Format((), parse, edit)
