"""What a source is cited for, in words."""

from provenance.model.report import Figure, Result, Statement

NO_PASSAGE = "Nothing in it resembles the claim."
_FATES = {
    "untouched": "The passage that it is cited for is untouched.",
    "reworded": "The passage that it is cited for is reworded.",
    "gone": "The passage that it is cited for is gone.",
    "no_passage": "Nothing in the source, as it was cited, resembles the claim.",
    "unknown": "We cannot tell whether the passage that it is cited for is touched.",
}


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
