"""Citing what a changed source said then: the version that was read, or a capture with the baseline's text."""

from collections.abc import Iterator

from provenance.checks.editions import version_as_cited
from provenance.checks.interface import Case, Edit, Found, Gap
from provenance.checks.living import is_living
from provenance.checks.suggestions import suggest
from provenance.judge.captures import good_capture, may_tell_the_archive
from provenance.judge.drift import has_changed
from provenance.judge.visit import Visit
from provenance.model.codes import Code, Rule
from provenance.model.memos import SAME_CAPTURE
from provenance.model.questions import Job
from provenance.model.registries import Replayed, Unavailable
from provenance.model.report import Choice
from provenance.text.urls import site


def offer_version(case: Case) -> Iterator[Found]:
    if not case.has(Code.NEW_VERSION) or not case.work:
        return
    ref = case.work.ref
    version = version_as_cited(case, *case.work)
    if version and version.address:
        # The cited form is kept where it can take a version, as that of a PDF can and a DOI cannot.
        takes_version = site(case.url) == site(version.address) and ref.id in case.url
        address = case.url.replace(ref.id, f"{ref.id}v{version.number}", 1) if takes_version else version.address
        yield _pin(case, address, f"v{version.number}, which was current on {case.citation.accessed_at}")


def offer_capture(case: Case) -> Iterator[Found]:
    before = case.baseline
    is_worth_pinning = case.has(Code.CONTENT_CHANGED) and (case.has_warning or not is_living(case))
    if not is_worth_pinning or case.all(Choice) or before is None or not before.page.is_comparable:
        return

    def has_its_text(visit: Visit) -> bool:
        return not has_changed(before.page, visit.page)

    topic = SAME_CAPTURE.of(before.text_id)
    capture = case.recall(topic)
    may_ask = case.run.thorough and case.run.archive_baselines and may_tell_the_archive(case.url)
    if capture is None and may_ask and not case.history.is_recent(topic, case.run.now):
        answer = good_capture(case.seen, case.run, case.evidence, Job.BASELINE, before.at, also=has_its_text)
        if isinstance(answer, Unavailable):
            yield Gap.outage(answer, "no copy to pin was looked up")
            return
        capture = answer.capture if isinstance(answer, Replayed) else None
        yield case.memo(topic, capture)
    if capture:
        yield _pin(case, capture.url, f"the copy archived on {capture.at.date()}, which has the text that was cited")


def _pin(case: Case, address: str, what: str) -> Choice:
    event, citation, value = case.event, case.citation, case.with_fragment(address)
    edit = suggest(event, citation, Edit(Rule.URL, "url", value, "", about=f"pin {value}"))
    message = f"Pin {case.url} in {event.file}:{citation.line} to {what}: {value}"
    return Choice(edit.id, "pin", event.id, (citation.url,), message, event.file, value=value, patch=edit.patch)
