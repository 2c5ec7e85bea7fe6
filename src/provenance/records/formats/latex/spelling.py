"""Addresses, DOIs and arXiv ids as they are spelled in LaTeX."""

import re
from collections.abc import Iterator

from provenance.records.formats.bibtex.tex import ESCAPE, read_address
from provenance.records.references import ARXIV_ID
from provenance.records.tree import Span

OPTIONS = r"(?:\s*+\[[^\[\]]{0,300}+\]){0,2}+\s*+"
ESCAPED = rf"\{{(?:{ESCAPE})\}}|(?:{ESCAPE})(?!https?://)(?:\{{\}})?|\\[-/{{}}]|(?<=-)\{{\}}"
_UNSEEN = re.compile(r"% ?\n\s*|(?<!\s)\s++\\verb |\\[/!,]|\\(?:detokenize|protect)\b\s*")
_NAME_IN_BRACES = re.compile(r"(?<![\\~])\{(\w+)\}")
# Styles put any markup between the word and the identifier: \showeprint[arXiv]{…}, doi:~{\tt …}.
_GAP = r"(?:\s++|[:~.,%{}\[\]]|\\[a-z]++(?:0\b)?|(?:e-?|pre)prints?){0,12}?"
_IDENTIFIER = re.compile(
    rf"doi(?:base|url|\.org/)?{OPTIONS}{_GAP}(?P<doi>10\.\d{{4,9}}/(?:{ESCAPED}|(?!---)[^\s{{}}\\%~&])++)"
    rf"|(?:(?:ar\{{?x\}}?iv|eprint){_GAP}|\babs/|\b(?=[a-z]{{2,5}}-(?:ph|th|ex|lat|qc|mat)/))(?P<arXiv>{ARXIV_ID})",
    re.I,
)
_TO_FILL_IN = re.compile(r"#\d|n{5}|x{4}", re.I)  # in a DOI


def address_in(written: str) -> str:
    """Braces only group, unless they are escaped or hold a name to fill in."""
    printed = _NAME_IN_BRACES.sub(r"\\{\1\\}", _UNSEEN.sub("", written))
    return read_address(printed.replace("\\{", "\\textbraceleft ").replace("\\}", "\\textbraceright "))


def identifiers(text: str) -> Iterator[tuple[str, Span]]:
    """Each as `doi:…` or `arXiv:…`. A number counts only after a word that says what it is."""
    for match in _IDENTIFIER.finditer(text):
        scheme = "doi" if match["doi"] else "arXiv"
        name = address_in(match[scheme]).rstrip(".,;:!?'\"")
        if name.count(")") > name.count("(") or name.count("]") > name.count("["):
            name = name[:-1].rstrip(".")
        if not _TO_FILL_IN.search(name):
            yield f"{scheme}:{name}", match.span(scheme)
