"""A page's text beside its baseline."""

from collections.abc import Iterator
from dataclasses import replace

from provenance.checks.figures import figures_gone
from provenance.checks.interface import Acceptable, Case, Found, Gap, TextCompared, info, warning
from provenance.judge.drift import Drift, change_id, drift
from provenance.judge.readings import accepted_on, baseline, comparable, with_text
from provenance.model.codes import Code, Reason, Verdict
from provenance.model.history import Reading
from provenance.model.report import Finding
from provenance.model.web import EXTRACTOR
from provenance.urls import is_root

TEXT_CODES = (Code.CONTENT_REPLACED, Code.CONTENT_CHANGED, Code.FIGURE_GONE)


def compare_text(case: Case) -> Iterator[Found]:
    seen = case.seen
    before = baseline(seen.history, accepted_on(case.citation, case.confirmation))
    if before is None or case.verdict in (Verdict.DEAD, Verdict.SKIPPED):
        return
    read_now = seen.reading is not None and seen.reading.page.kind != "opaque"
    if seen.reading and not read_now:
        yield Gap("a document that used to be readable no longer is")
    after = _latest(case)
    lost = before.page.extractor != EXTRACTOR or after.page.extractor != EXTRACTOR
    findings = _without_snapshots(case, before, after) if lost else list(_differences(case, before, after))
    yield from findings
    if lost:
        yield Gap("an earlier copy was lost before an upgrade, so the text could not be compared with it")
    if read_now and (lost or any(finding.severity == "warning" for finding in findings)):
        yield Acceptable(after.text_id)
    if findings:
        yield TextCompared("changed")
    elif read_now and not lost:
        yield TextCompared("not_compared_yet" if before.id is None else "unchanged")


def own_up_to_unread_text(case: Case) -> Iterator[Found]:
    if case.seen.verdict.reason is Reason.VOUCHED:
        yield Gap("we only know that it exists, and its text was not read")
    elif case.seen.verdict.reason is Reason.TRANSLATED:
        yield Gap("it was served in another language, so its text was not compared")


def is_living(case: Case) -> bool:
    """Whether the page is meant to change."""
    if case.seen.cited.living or case.url in case.run.decisions.living:
        return True
    if case.citation.kind == "artifact" or case.citation.type == "repository":
        return True
    return is_root(case.url) or any(ref.is_repository for ref, _ in case.seen.answers)


def _latest(case: Case) -> Reading:
    """What the page says now. While it is closed to us that is its last reading, so that a change stays reported."""
    seen = case.seen
    if seen.reading and seen.reading.page.kind != "opaque":
        return seen.reading
    last = with_text(seen.history.readings)[-1]
    if seen.verdict.reason in (Reason.CATCH_ALL, Reason.LOOKS_MISSING) and seen.fetched and seen.fetched.page:
        return replace(last, page=seen.fetched.page, snapshot="")
    return last


def _differences(case: Case, before: Reading, after: Reading) -> Iterator[Finding]:
    living = is_living(case)
    change = drift(before.page, after.page, living=living)
    since = f"since {before.at.date()}"
    if change is Drift.REPLACED:
        title = after.page.title
        now = f"; it is now titled “{title}”" if title and title != before.page.title else ""
        yield warning(
            Code.CONTENT_REPLACED, f"Almost all of its text has gone {since}{now}.", before.snapshot, after.snapshot
        )
    elif change is Drift.CHANGED:
        finding = (info if living else warning)(Code.CONTENT_CHANGED, f"The text has changed {since}.")
        yield replace(
            finding, recorded=before.snapshot, actual=after.snapshot, change=change_id(before.page, after.page)
        )
    yield from figures_gone(case.event, before.page.figures, after.page.figures, "page")


def _without_snapshots(case: Case, before: Reading, after: Reading) -> list[Finding]:
    """Readings of different extractors cannot be compared. Those since the upgrade are, and open warnings stay open."""
    history = case.seen.history
    usable = [reading for reading in comparable(history.readings) if reading.at >= before.at]
    findings = list(_differences(case, usable[0], after)) if usable and after.page.extractor == EXTRACTOR else []
    found = {finding.code for finding in findings}
    for code in TEXT_CODES:
        since = history.warned_since.get(code)
        if since and since > before.at and code not in found:
            findings.append(warning(code, f"This was found on {since.date()}, and the copies that showed it are lost."))
    return findings
