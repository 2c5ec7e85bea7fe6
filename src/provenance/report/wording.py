"""Verdicts, findings and what a source is cited for, in the words that every format uses."""

from provenance.model.codes import Code
from provenance.model.report import Figure, Finding, Result, Statement

NO_PASSAGE = "Nothing in it resembles the claim."
_FATES = {
    "untouched": "The passage that it is cited for is untouched.",
    "reworded": "The passage that it is cited for is reworded.",
    "gone": "The passage that it is cited for is gone.",
    "no_passage": "Nothing in the source, as it was cited, resembles the claim.",
    "unknown": "We cannot tell whether the passage that it is cited for is touched.",
}
# What a finding's `recorded` and `actual` are called, where they are shown.
_COMPARED = {
    Code.TITLE_MISMATCH: ("Recorded", "Actual"),
    Code.AUTHORS_MISMATCH: ("Recorded", "Actual"),
    Code.RETITLED: ("Recorded", "Actual"),
    Code.FIGURE_GONE: ("", "Now says"),
    Code.QUOTE_GONE: ("Quote", "Now says"),
    Code.NEW_VERSION: ("", "Its comment"),
    Code.MOVED: ("", "Now at"),
    Code.FOUND_AGAIN: ("", "Now at"),
    Code.ANCHOR_MISSING: ("", "Now at"),
}


def why(result: Result) -> str:
    return result.reason.label + (f": {result.detail}" if result.detail else "")


def compared_values(finding: Finding) -> list[tuple[str, str]]:
    """The recorded and the actual value, where showing both helps."""
    recorded, actual = _COMPARED.get(finding.code, ("", ""))
    values = [(recorded, finding.recorded), (actual, finding.actual)]
    values += zip(("Recorded venue", "Actual venue"), finding.venues, strict=True)
    return [(name, text) for name, text in values if name and text]


def fate_of(statement: Statement) -> str:
    return _FATES[statement.fate]


def parts_of(statement: Statement) -> list[tuple[str, str]]:
    """The claim, and its passage then and now, each under its name."""
    if statement.fate == "untouched":
        parts = [("Then and now", statement.then)]
    else:
        parts = [("Then", statement.then), ("Now", statement.now)]
    return [(name, text) for name, text in (("Cited for", statement.claim), *parts) if text]


def lacks_passage(result: Result) -> bool:
    return result.passages_sought and not result.passages


def how_borne_out(figure: Figure) -> str:
    if not figure.url:
        return "was not found in what we read"
    return "is in a sentence that resembles the claim" if figure.resembles_claim else "stands elsewhere in the source"
