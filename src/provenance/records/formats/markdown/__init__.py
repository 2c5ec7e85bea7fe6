"""Markdown, MDX and Quarto: links, bare addresses and `<a href>`, outside code."""

import html
import re

from provenance.model.report import Step
from provenance.records.documents.links import document_citing
from provenance.records.formats.markdown.reader import MarkdownLinks
from provenance.records.interface import Format, ReadOptions, Splice, target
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
    elif link.style == "bare" and [found.url for found in MarkdownLinks(url).found] != [url]:
        url = f"<{url}>"
    return [Splice(link.start, link.end, url)]


MARKDOWN = Format((".md", ".markdown", ".mdx", ".qmd", ".rmd"), parse, edit)
