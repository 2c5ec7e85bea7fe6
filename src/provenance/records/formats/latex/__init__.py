"""LaTeX, and the bibliographies that BibTeX and Biber write: links, bare addresses, DOIs and arXiv ids."""

import re

from provenance.model.report import Step
from provenance.records.documents.links import Links, document_citing
from provenance.records.formats.bibtex.tex import ESCAPE, IN_TEXT, refuse_markup
from provenance.records.formats.latex.reader import LatexLinks
from provenance.records.interface import Format, ReadOptions, Refused, Splice, target
from provenance.records.tree import Document, Node

_MAY_CITE = re.compile(r":/|http|www\.|url|href|10\.\d{4}|\d{4}\.\d{4}|/\d{7}")


def parse(text: str, name: str, options: ReadOptions) -> Document:
    links = LatexLinks(text) if _MAY_CITE.search(text) else Links(text)
    return document_citing(text, name, list(links.citations()), links.left_out)


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    """A character is written as the old address has it, or else as its place requires."""
    link = target(event, step)[-1]
    if link.style == "template":
        raise Refused("a macro makes a part of the address; edit it by hand")
    refuse_markup(step.value, is_title=False)
    old = document.text[link.start : link.end]
    # In another macro's argument, TeX has read % and # before \url can make them ordinary.
    needed = set({"text": "".join(IN_TEXT), "argument": "%#"}.get(link.style or "", ""))
    escaped = (needed - set(re.sub(ESCAPE, "", old))) | set(re.findall(r"\\([_%&#])", old))
    return [Splice(link.start, link.end, "".join(IN_TEXT[c] if c in escaped else c for c in step.value))]


LATEX = Format((".tex", ".ltx", ".bbl"), parse, edit)
