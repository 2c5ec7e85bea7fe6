"""The claim's figures, where a source has changed."""

from collections.abc import Collection, Iterator

from provenance.checks.interface import warning
from provenance.model.codes import Code
from provenance.model.records import Event
from provenance.model.report import Finding
from provenance.text import numbers


def figures_gone(
    event: Event, before: Collection[str], after: Collection[str], place: str, now: str = ""
) -> Iterator[Finding]:
    """`now` is the passage that has taken their place, where we have the text."""
    if gone := numbers.lost(event.claim.values(), before, after):
        yield warning(
            Code.FIGURE_GONE,
            f"The claim cites {', '.join(gone)}, which the {place} no longer does.",
            event.claim.get("en", ""),
            now,
        )
