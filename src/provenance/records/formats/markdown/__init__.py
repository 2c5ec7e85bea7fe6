"""Markdown and Quarto: links, bare addresses and `<a href>`, outside code."""

import html
import re
from collections.abc import Iterable

from provenance.model.report import Step
from provenance.records.entries import Entries, citation, constant
from provenance.records.formats.markdown.links import Links
from provenance.records.interface import Format, ReadOptions, Splice, target
from provenance.records.tree import Document, Node


def parse(text: str, name: str, options: ReadOptions) -> Document:
    entries = Entries(Document(text), "file")
    data = re.sub(rb"\r(?!\n)", b"\n", text.encode())
    links = Links(data)
    spans = [*links.left_out, *(link.span for link in links.found)]
    characters = _characters_before(data, (offset for span in spans for offset in span))
    entries.document.left_out = [(characters[start], characters[end]) for start, end in links.left_out]
    citations = []
    for link in sorted(links.found, key=lambda link: link.span):
        url = Node(link.url, characters[link.span[0]], characters[link.span[1]], link.style)
        claim, item = links.prose.sentence_at(link.used_at), links.items.text_at(link.used_at, links.prose)
        citations.append(citation(link.url, url, claim=constant(claim), listed_as=constant(item)))
    entries.add(constant(name), citations, constant({}))
    return entries.document


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    link, url = target(event, step)[-1], step.value
    if link.style == "href":
        url = html.escape(url)
    elif link.style == "destination":
        url = re.sub(r"[\\<>]" if re.fullmatch(r"(?:[^()]|\([^()]*\))*", url) else r"[\\<>()]", r"\\\g<0>", url)
    elif link.style == "bare" and [found.url for found in Links(url.encode()).found] != [url]:
        url = f"<{url}>"
    return [Splice(link.start, link.end, url)]


def _characters_before(data: bytes, offsets: Iterable[int]) -> dict[int, int]:
    """The parser counts bytes, and we count characters."""
    counts, done = {0: 0}, 0
    for offset in sorted(set(offsets)):
        counts[offset] = counts[done] + len(data[done:offset].decode())
        done = offset
    return counts


MARKDOWN = Format((".md", ".markdown", ".qmd", ".rmd"), parse, edit)
