"""Manubot's citations by identifier: `[@doi:…; @arxiv:…]`. `@url:…` is read as the bare address that it holds."""

import re

from provenance.records.documents.links import Link, Links

# As in Pandoc, a key ends before its last punctuation, unless it is in braces.
_KEY = re.compile(
    r"(?<!\w)@(?P<brace>\{)?(?P<identifier>(?:doi:10[./]|arxiv:(?=[a-z.-]{0,20}/?\d{4}))"
    r"(?(brace)[^\s{}]+(?=\})|(?:[.:/#%+<>~-]{0,3}(?:\\?\w|\(\w+\)))+))",
    re.I | re.A,
)
_WHOLE = re.compile(r"arxiv:.+|doi:10(?:\.\d{4,9})?/.+", re.I)


def add_keys(links: Links, start: int, end: int) -> None:
    for key in _KEY.finditer(links.text, start, end):
        if _WHOLE.fullmatch(identifier := key["identifier"].replace("\\", "")):
            links.add_identifier(identifier, key.span("identifier"))


def add_alias(links: Links, start: int, end: int, used_at: int) -> bool:
    """What `[@name]: …` stands for, and whether that is a citation."""
    written = links.text[start:end]
    if _WHOLE.fullmatch(written):
        links.add_identifier(written, (start, end), used_at)
        return True
    url = written.removeprefix("url:")
    return "://" in url and links.add(Link(url, (end - len(url), end), "destination", used_at))
