"""The kinds of file that hold citations. A new one is a file here and a line in `FORMATS`."""

from provenance.records.formats import json, yaml
from provenance.records.interface import Format
from provenance.records.slips import fold_keys
from provenance.records.tree import Document

# The first that claims a file reads it. YAML claims whatever is left.
FORMATS: tuple[Format, ...] = (
    json.JSON,
    yaml.YAML,
)


def format_of(name: str, text: str) -> Format:
    """By the file's suffix, or else by how its text begins."""
    by_suffix = (each for each in FORMATS if name.lower().endswith(each.suffixes))
    return next(by_suffix, None) or next(each for each in FORMATS if each.recognises(text))


def parse(text: str, name: str) -> Document:
    document = format_of(name, text).parse(text, name)
    for event in document.events:
        fold_keys(event)
    return document
