"""Addresses that a document gives as an example, or as a pattern to fill in."""

import re

from provenance.model.records import Placeholder
from provenance.text.urls import site

_RESERVED = (".example.com", ".example.net", ".example.org")  # RFC 2606
_ELEMENTS = (
    "a|b|blockquote|br|center|d[dlt]|details|div|em|h[1-6r]|i|kbd|li|[ou]l|p|pre|small|span|strong|su[bp]|t[dhr]|u|wbr"
)
NAME = rf"(?!(?i:{_ELEMENTS})(?![\w.-]))\w[\w. -]{{0,80}}"  # between angle brackets, where it is not HTML
# {{ name }} and {% tag %}; {name}, ${NAME} and {}; <name>.
TEMPLATE = rf"\{{[{{%][^{{}}\n]{{0,200}}[}}%]\}}|\{{[^{{}}\s\\]{{0,200}}\}}|<{NAME}>"
# These cut no address short: $NAME and ${ name }; %s and %(name)s; reStructuredText's |name|.
_TEMPLATE = re.compile(rf"{TEMPLATE}|\$(?:[A-Z][A-Z_]++\b|\{{)|%(?:\(\w+\))?s\b|/v?\|\w+\|")


def placeholder_in(url: str) -> Placeholder | None:
    if f".{site(url)}".endswith(_RESERVED):
        return "example"
    return "template" if _TEMPLATE.search(url) else None
