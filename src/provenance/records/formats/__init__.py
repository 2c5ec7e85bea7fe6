"""The kinds of file that hold citations. A new one is a file here and a line in `FORMATS`."""

from pathlib import PurePath

from provenance.records.formats import (
    bibtex,
    cff,
    csl,
    csv,
    html,
    json,
    jupyter,
    latex,
    markdown,
    plain,
    ris,
    rst,
    yaml,
)
from provenance.records.interface import Format, ReadOptions
from provenance.records.slips import fold_keys
from provenance.records.tree import Document

# The more particular come first.
FORMATS: tuple[Format, ...] = (
    bibtex.BIBTEX,
    cff.CFF,
    csl.CSL,
    csl.CSL_YAML,
    csv.CSV,
    latex.LATEX,
    markdown.MARKDOWN,
    jupyter.JUPYTER,
    ris.RIS,
    rst.RST,
    html.HTML,
    json.JSON,
    yaml.YAML,
)
SUFFIXES = tuple(dict.fromkeys(suffix for each in FORMATS for suffix in each.suffixes))
PLAIN_SUFFIXES = ("", ".txt", ".text")  # unless the text is that of another format


def format_of(name: str, text: str) -> Format:
    """By the file's suffix, and by its text where several formats or none have that suffix."""
    candidates = [each for each in FORMATS if name.lower().endswith(each.suffixes)]
    if candidates:  # the last is taken whatever the text, so it is not asked
        return next((each for each in candidates[:-1] if each.recognises(text)), candidates[-1])
    if recognised := next((each for each in FORMATS if each.recognises(text)), None):
        return recognised
    return plain.PLAIN if PurePath(name).suffix.lower() in PLAIN_SUFFIXES else yaml.YAML


def parse(text: str, name: str, options: ReadOptions) -> Document:
    document = format_of(name, text).parse(text, name, options)
    for event in document.events if document.kind == "event" else ():
        fold_keys(event)
    return document
