"""reStructuredText, with Sphinx's additions: inline links, targets and bare addresses, outside code and comments."""

import re

from provenance.model.report import Step
from provenance.records.formats.rst.blocks import RstLinks
from provenance.records.interface import Format, ReadOptions, Refused, Splice, target
from provenance.records.tree import Document, Node


def parse(text: str, name: str, options: ReadOptions) -> Document:
    return RstLinks(text).as_document(name)


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    link = target(event, step)[-1]
    style = link.style or ""
    url = re.sub(r"[\\`<>]|_$", r"\\\g<0>", step.value)
    if style.startswith("bare"):
        bare = re.sub(r"[\\`*|]|(?<!_)_(?=_*+(?!\w))", r"\\\g<0>", step.value)
        url = bare if [found.url for found in RstLinks(bare).found] == [step.value] else f"`<{url}>`__"
    if style.endswith("cell") and (len(url) != link.end - link.start or "\n" in document.text[link.start : link.end]):
        raise Refused("an address of another length would break the table's columns; edit it by hand")
    return [Splice(link.start, link.end, url)]


RST = Format((".rst", ".rest"), parse, edit)
