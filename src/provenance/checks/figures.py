"""The claim's figures, where a source has changed."""

from collections.abc import Collection, Iterator

from provenance.checks.interface import warning
from provenance.model.codes import Code
from provenance.model.records import Event
from provenance.model.report import Finding


def figures_gone(event: Event, before: Collection[str], after: Collection[str], place: str) -> Iterator[Finding]:
    gone = sorted(event.figures.intersection(before).difference(after), key=float)
    if gone:
        yield warning(Code.FIGURE_GONE, f"The claim cites {', '.join(gone)}, which the {place} no longer does.")
