"""Addresses that a document may not mean as they stand: examples, patterns to fill in, and those that run on."""

import re

from provenance.model.records import Placeholder
from provenance.text.urls import site
from provenance.text.words import UNSPACED

_RESERVED = (".example.com", ".example.net", ".example.org")  # RFC 2606
_ELEMENTS = (
    "a|b|blockquote|br|center|d[dlt]|details|div|em|h[1-6r]|i|kbd|li|[ou]l|p|pre|small|span|strong|su[bp]|t[dhr]|u|wbr"
)
NAME = rf"(?!(?i:{_ELEMENTS})(?![\w.-]))\w[\w. -]{{0,80}}"  # between angle brackets, where it is not HTML
# {{ name }} and {% tag %}; {name}, ${NAME} and {}; <name>.
TEMPLATE = rf"\{{[{{%][^{{}}\n]{{0,200}}[}}%]\}}|\{{[^{{}}\s\\]{{0,200}}\}}|<{NAME}>"
# These cut no address short: $NAME and ${ name }; %s and %(name)s; reStructuredText's |name|.
_TEMPLATE = re.compile(rf"{TEMPLATE}|\$(?:[A-Z][A-Z_]++\b|\{{)|%(?:\(\w+\))?s\b|/v?\|\w+\|")
# A possessive, a footnote's mark, or words that need no space, as Korean particles do. Real addresses end so too.
_RUNS_ON = re.compile(rf"'s$|\[\^?\d+\]$|[a-zA-Z0-9][{UNSPACED}\uac00-\ud7af]")


def placeholder_in(url: str, *, is_template: bool, is_bare: bool) -> Placeholder | None:
    if f".{site(url)}".endswith(_RESERVED):
        return "example"
    if is_template or _TEMPLATE.search(url):
        return "template"
    return "run_on" if is_bare and _RUNS_ON.search(url) else None
