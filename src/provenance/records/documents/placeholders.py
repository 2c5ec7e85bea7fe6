"""Addresses that a document gives as an example, or as a pattern to fill in."""

import re

from provenance.model.records import Placeholder
from provenance.text.urls import site

_RESERVED = (".example.com", ".example.net", ".example.org")  # RFC 2606
_ELEMENTS = "a|b|br|dd|div|dt|em|hr|i|li|ol|p|small|span|strong|sub|sup|td|th|tr|u|ul|wbr"
# {{ name }} and {% tag %}; {name}, ${NAME} and {}; <name>, unless it is HTML.
TEMPLATE = rf"\{{[{{%][^{{}}\n]{{0,200}}[}}%]\}}|\{{[^{{}}\s\\]{{0,200}}\}}|<(?!(?i:{_ELEMENTS})>)\w[\w.-]{{0,80}}>"
_TEMPLATE = re.compile(TEMPLATE)


def placeholder_in(url: str) -> Placeholder | None:
    if f".{site(url)}".endswith(_RESERVED):
        return "example"
    return "template" if _TEMPLATE.search(url) else None
