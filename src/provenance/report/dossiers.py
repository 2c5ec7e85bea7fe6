"""All that a report knows of one event, gathered for an editor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from provenance.model.codes import Code, Verdict
from provenance.model.report import EventSummary, Figure, Report, Result
from provenance.report.wording import NO_PASSAGE, lacks_passage, why

LEVELS = {
    "E0": "unsubstantiated",
    "E1": "a primary claim only",
    "E2": "a research record",
    "E3": "an artifact is open to inspection",
    "E4": "independently verified",
}
STANDINGS = {
    "open": "Open: something awaits a person",
    "borne_out": "Borne out: a source that we read has a passage for its claim",
    "reachable": "Reachable: its sources exist, and that is all we know",
    "unchecked": "Unchecked: we could not see what it rests on",
}


@dataclass(frozen=True, slots=True)
class Dossier:
    """An event with its citations."""

    event: EventSummary
    results: Sequence[Result]

    @property
    def standing(self) -> str:
        return STANDINGS[self.event.standing]

    @property
    def recorded_as(self) -> str:
        level = self.event.evidence_level
        parts = [f"{level}: {LEVELS[level]}" if level in LEVELS else level, self.event.status]
        return " · ".join(filter(None, parts)) or "No level or status is recorded"

    def claim_pieces(self) -> Iterator[tuple[str, Figure | None]]:
        """The English claim, cut at its figures."""
        claim, done = self.event.claim.get("en", ""), 0
        for figure in self.event.figures:
            yield claim[done : figure.start], None
            yield figure.text, figure
            done = figure.start + len(figure.text)
        yield claim[done:], None

    def contribution(self, result: Result) -> str:
        """What one citation does for the event."""
        role = "Primary source" if result.primary else result.kind.title()
        role = role if self.event.kind == "event" else "Link"
        parts = [f"{role}: {why(result)}", *dict.fromkeys(finding.code.label for finding in result.findings)]
        if figures := [figure.text for figure in self.event.figures if figure.url == result.url]:
            parts.append(f"Bears out {', '.join(figures)}")
        if not result.warnings and result.verdict is Verdict.ALIVE and self._level_rests_on(result):
            is_known = result.kind == "source" or result.url in self.event.inspected
            parts.append(f"Counts toward {self.event.evidence_level}" if is_known else "We have not seen work in it")
        return ". ".join(parts) + (f". {NO_PASSAGE}" if lacks_passage(result) else ".")

    def _level_rests_on(self, result: Result) -> bool:
        if any(finding.code is Code.LEVEL_UNSUPPORTED for finding in self.event.findings):
            return False
        level = self.event.evidence_level
        return result.kind == "artifact" if level == "E3" else result.primary and level in ("E1", "E2")


def dossiers_of(report: Report) -> list[Dossier]:
    results: dict[tuple[str, str], list[Result]] = {}
    for result in report.citations:
        results.setdefault((result.file, result.event), []).append(result)
    return [Dossier(event, results.get((event.file, event.id), [])) for event in report.events]
