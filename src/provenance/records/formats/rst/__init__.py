"""reStructuredText, with Sphinx's additions: inline links, targets and bare addresses, outside code and comments."""

import re

from provenance.model.report import Step
from provenance.records.formats.rst.blocks import RstLinks
from provenance.records.interface import Format, ReadOptions, Refused, Splice, target
from provenance.records.tree import Document, Node

# What needs a backslash in an address. A closing underscore would make it a reference to a name.
_SPECIAL_IN_LINK = re.compile(r"[\\`<>]|_$")
_SPECIAL_IN_TEXT = re.compile(r"[\\`*|]|(?<!_)_(?=_*+(?!\w))")


def parse(text: str, name: str, options: ReadOptions) -> Document:
    return RstLinks(text).as_document(name)


def edit(document: Document, event: Node, step: Step) -> list[Splice]:
    """A bare address becomes an inline link, if the new one would not be read whole in running text."""
    link = target(event, step)[-1]
    style = link.style or ""
    url = _SPECIAL_IN_LINK.sub(r"\\\g<0>", step.value)
    if style.startswith("bare"):
        bare = _SPECIAL_IN_TEXT.sub(r"\\\g<0>", step.value)
        url = bare if [found.url for found in RstLinks(bare).found] == [step.value] else f"`<{url}>`__"
    old = document.text[link.start : link.end]
    if style.endswith("boxed") and (len(url) != len(old) or "\n" in old):
        raise Refused("the new address would not fit the table's column or the title's underline; edit it by hand")
    return [Splice(link.start, link.end, url)]


RST = Format((".rst", ".rest"), parse, edit)
