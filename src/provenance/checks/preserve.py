"""Asking the archive to capture live sources, where the configuration wants that."""

from collections.abc import Iterator

from provenance.checks.archived_copy import remembered_capture
from provenance.checks.interface import Case, Found
from provenance.model.outcomes import Note
from provenance.model.questions import NearestCapture, SaveCapture
from provenance.model.registries import Capture, Unavailable
from provenance.urls import site

_TOPIC = "capture:latest"


def save_to_archive(case: Case) -> Iterator[Found]:
    days = case.run.save_after_days
    if days is None or case.citation.kind != "source" or not case.seen.reading or case.has_warning:
        return

    def is_recent(answer: object) -> bool:
        return isinstance(answer, Capture) and (case.run.today - answer.day).days <= days

    if site(case.url) == "web.archive.org" or is_recent(remembered_capture(case, _TOPIC)):
        return
    answer = case.evidence[NearestCapture(case.url, case.run.today)]
    if not is_recent(answer) and not isinstance(answer, Unavailable):
        answer = case.evidence[SaveCapture(case.url)]
        if isinstance(answer, Capture):
            yield Note("The Wayback Machine saved {}.", "source")
    if isinstance(answer, Capture):
        yield case.memo(_TOPIC, f"{answer.day} {answer.url}")
    elif isinstance(answer, Unavailable):
        yield Note(f"{{}} could not be saved to the Wayback Machine: {answer.why}.", "source")
