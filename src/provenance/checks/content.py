"""A page's text beside its baseline."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from provenance.checks.editions import current_reading, shows_another_page
from provenance.checks.interface import Acceptable, Case, Found, Gap, QuotesIntact, TextCompared, info, warning
from provenance.checks.living import is_living, is_marked_living, turns_over
from provenance.judge.drift import Drift, change_id, drift, gained_notice, has_shrunk, is_mostly_gone, relinked
from provenance.judge.readings import comparable, with_text
from provenance.model.codes import TEXT_CODES, Code, Reason, Verdict
from provenance.model.history import Origin, Reading
from provenance.model.memos import KEPT
from provenance.model.records import Event
from provenance.model.report import Finding, Statement
from provenance.model.web import Page
from provenance.text import numbers
from provenance.text.words import listed

_WHOSE = {Origin.ARCHIVE: "the Wayback Machine's copy of ", Origin.EDITOR: "the saved copy of ", Origin.LIVE: ""}


def compare_text(case: Case) -> Iterator[Found]:
    before = case.baseline
    if before is None:
        return
    if before != case.history.readings[0] and not case.recall(KEPT.of(before.snapshot)):
        yield case.memo(KEPT.of(before.snapshot), True)
    if case.verdict in (Verdict.DEAD, Verdict.SKIPPED):
        return
    current = current_reading(case)
    if case.seen.reading and not current:
        yield Gap("a document that used to be readable no longer is")
    after = current or _last_seen(case)
    lost = not (before.page.is_comparable and after.page.is_comparable)
    findings = _without_snapshots(case, before, after) if lost else list(_differences(case, before, after))
    yield from findings
    if lost:
        yield Gap("an earlier copy was lost before an upgrade, so the text could not be compared with it")
    if current and (lost or any(finding.severity == "warning" for finding in findings)):
        yield Acceptable(after.text_id)
    if findings:
        yield TextCompared("changed")
    elif current and not lost:
        yield TextCompared("not_compared_yet" if _is_first_sight(case, before) else "unchanged")


def own_up_to_unread_text(case: Case) -> Iterator[Found]:
    if case.seen.stand_in:
        yield Gap("the page's own text was not read, and the Wayback Machine's latest copy stood in for it")
    elif case.reason is Reason.VOUCHED:
        yield Gap("we only know that it exists, and its text was not read")
    elif case.reason is Reason.TRANSLATED:
        yield Gap("it was served in another language, so its text was not compared")


def _is_first_sight(case: Case, baseline: Reading) -> bool:
    """Whether the baseline is the very text that it was to be compared with."""
    if case.seen.stand_in_at:
        return baseline.at >= case.seen.stand_in_at
    return baseline.at >= case.run.now and baseline.id is None


def _last_seen(case: Case) -> Reading:
    """While a page is closed to us its last reading stands for it, so that a change stays reported."""
    last, fetched = with_text(case.history.readings)[-1], case.seen.fetched
    if shows_another_page(case) and fetched and fetched.page:
        return replace(last, page=fetched.page, snapshot="", origin=Origin.LIVE)
    return last


def _differences(case: Case, before: Reading, after: Reading) -> Iterator[Finding]:
    living = is_living(case)
    change = drift(before.page, after.page, living=living)
    since = f"since {_WHOSE[before.origin]}{before.at.date()}"
    if after.origin is not Origin.LIVE:
        since += f", going by {_WHOSE[after.origin]}{after.at.date()}"
    lost_figures = list(figures_gone(case.event, before.page.figures, after.page.figures, "page"))
    if change is Drift.REPLACED:
        title = after.page.title
        now = f"; it is now titled “{title}”" if title and title != before.page.title else ""
        message = f"Almost all of its text has gone {since}{now}."
        yield warning(Code.CONTENT_REPLACED, message, before.snapshot, after.snapshot)
    elif change is Drift.CHANGED:
        alarm = _alarm(case, before.page, after.page)
        is_harmless = living or (case.all(QuotesIntact) and not lost_figures)
        kind = info if is_harmless and not alarm else warning
        message = f"The text has changed {since}.{alarm}{_other_targets(case, before, after)}"
        finding = kind(Code.CONTENT_CHANGED, message, before.snapshot, after.snapshot)
        yield replace(finding, change=change_id(before.page, after.page))
    elif targets := _other_targets(case, before, after):
        yield info(Code.CONTENT_CHANGED, f"Its words have stayed the same {since}.{targets}")
    yield from lost_figures


def _other_targets(case: Case, before: Reading, after: Reading) -> str:
    """Which links lead elsewhere, as a further sentence."""
    moves = relinked(before.page, after.page, case.url, before.final_url, after.final_url)
    told = [f"to {old or 'its own site'} now leads to {new or 'its own site'}" for old, new in moves]
    return f" A link {listed(told, '; one ', 3)}." if told else ""


def _alarm(case: Case, before: Page, after: Page) -> str:
    """Why a change matters even on a living page, as a further sentence."""
    if gained_notice(before, after):
        return " It has gained a notice of a withdrawal or a correction."
    if case.all(QuotesIntact):
        return ""
    if is_mostly_gone(before, after) and (has_shrunk(before, after) or not turns_over(case)):
        return " Most of it has gone."
    is_living_by_default = is_living(case) and not is_marked_living(case)
    if is_living_by_default and case.citation.primary and any(each.is_touched for each in case.all(Statement)):
        return " That touches the passage which it seems to be cited for."
    return ""


def _without_snapshots(case: Case, before: Reading, after: Reading) -> list[Finding]:
    """Readings of different extractors cannot be compared. Those since the upgrade are, and open warnings stay open."""
    history = case.history
    usable = [reading for reading in comparable(history.readings) if reading.at >= before.at]
    findings = list(_differences(case, usable[0], after)) if usable and after.page.is_comparable else []
    found = {finding.code for finding in findings}
    for code in TEXT_CODES:
        since = history.warned_since.get(code)
        if since and since > before.at and code not in found:
            findings.append(warning(code, f"This was found on {since.date()}, and the copies that showed it are lost."))
    return findings


def figures_gone(
    event: Event, before: Collection[str], after: Collection[str], place: str, now: str = ""
) -> Iterator[Finding]:
    """The claim's figures that a source has lost. `now` is the passage in their place, where we have the text."""
    if gone := numbers.lost(event.claim.values(), before, after):
        message = f"The claim cites {', '.join(gone)}, which the {place} no longer does."
        yield warning(Code.FIGURE_GONE, message, event.claim.get("en", ""), now)
