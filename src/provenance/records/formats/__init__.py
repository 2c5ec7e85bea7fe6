"""The kinds of file that hold citations. A new one is a file here and a line in `FORMATS`."""

from provenance.records.formats import bibtex, cff, csl, csv, json, markdown, yaml
from provenance.records.interface import Format, ReadOptions
from provenance.records.slips import fold_keys
from provenance.records.tree import Document

# The more particular come first. YAML claims whatever is left.
FORMATS: tuple[Format, ...] = (
    bibtex.BIBTEX,
    cff.CFF,
    csl.CSL,
    csv.CSV,
    markdown.MARKDOWN,
    json.JSON,
    yaml.YAML,
)


def format_of(name: str, text: str) -> Format:
    """By the file's suffix, and by its text where several formats or none have that suffix."""
    candidates = [each for each in FORMATS if name.lower().endswith(each.suffixes)] or FORMATS
    return next((each for each in candidates[:-1] if each.recognises(text)), candidates[-1])


def parse(text: str, name: str, options: ReadOptions) -> Document:
    document = format_of(name, text).parse(text, name, options)
    for event in document.events if document.kind == "event" else ():
        fold_keys(event)
    return document
