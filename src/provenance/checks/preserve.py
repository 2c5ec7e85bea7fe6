"""Asking the archive to capture live sources, where the configuration wants that."""

from collections.abc import Iterator
from datetime import timedelta

from provenance.checks.interface import Case, Found
from provenance.judge.captures import may_tell_the_archive
from provenance.model.memos import LATEST_CAPTURE
from provenance.model.outcomes import Note
from provenance.model.questions import Captures, Job, SaveCapture
from provenance.model.registries import Unavailable


def save_to_archive(case: Case) -> Iterator[Found]:
    days = case.run.save_after_days
    if days is None or case.citation.kind != "source" or not case.seen.reading or case.has_warning:
        return

    since = case.run.now - timedelta(days)
    remembered = case.recall(LATEST_CAPTURE)
    if not may_tell_the_archive(case.url) or (remembered and remembered.at >= since):
        return
    recent = case.evidence[Captures(case.url, case.run.now, Job.SAVE, since)]
    latest = recent if isinstance(recent, Unavailable) else next(iter(recent), None)
    answer = latest or case.evidence[SaveCapture(case.url)]
    if isinstance(answer, Unavailable):
        yield Note(f"{{}} could not be saved to the Wayback Machine: {answer.why}.", "source")
        return
    yield case.memo(LATEST_CAPTURE, answer)
    if not recent:
        yield Note("The Wayback Machine saved {}.", "source")
