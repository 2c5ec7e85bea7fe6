"""Markdown, MDX and Quarto: links, bare addresses and `<a href>`, outside code."""

import html
import re

from provenance.model.report import Step
from provenance.records.documents.links import document_citing
from provenance.records.formats.markdown.reader import MarkdownLinks
from provenance.records.interface import Format, ReadOptions, Refused, Splice, target
from provenance.records.tree import Document, Node


def parse(text: str, name: str, options: ReadOptions) -> Document:
    links = MarkdownLinks(text, is_mdx=name.lower().endswith(".mdx"))
    return document_citing(text, name, list(links.citations()), links.left_out)


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    link, url = target(event, step)[-1], step.value
    if link.style == "href":
        url = html.escape(url)
    elif link.style == "destination":
        url = re.sub(r"[\\<>]" if re.fullmatch(r"(?:[^()]|\([^()]*\))*", url) else r"[\\<>()]", r"\\\g<0>", url)
    elif link.style == "bare" and not _can_stand_bare(url):
        url = f"<{url}>"
    elif link.style == "bare in MDX" and not _can_stand_bare(url):  # where `<` opens a tag
        raise Refused("the new address would be cut short in running text; make it a link by hand")
    return [Splice(link.start, link.end, url)]


def _can_stand_bare(url: str) -> bool:
    """GitHub ends a link before its last underscore."""
    return not url.endswith("_") and [found.url for found in MarkdownLinks(url).found] == [url]


MARKDOWN = Format((".md", ".markdown", ".mdx", ".qmd", ".rmd"), parse, edit)
