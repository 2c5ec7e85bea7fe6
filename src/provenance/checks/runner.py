"""Runs the checks on every citation of an address, and gathers what they yield."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import pairwise

from provenance.checks import CHECKS
from provenance.checks.archive_readings import ArchiveReadings
from provenance.checks.interface import (
    FAILED,
    Case,
    Check,
    Edit,
    Gap,
    TextCompared,
    TitleConfirmed,
    attempted,
)
from provenance.checks.suggestions import suggest
from provenance.judge import timeline
from provenance.judge.evidence import Evidence
from provenance.judge.pending import fingerprint
from provenance.judge.pointers import quotes_of
from provenance.judge.readings import comparable
from provenance.model.codes import RETRACTIONS, TEXT_CODES, Verdict
from provenance.model.excerpts import Passages
from provenance.model.history import Additions, HistoryUpdate
from provenance.model.memos import Memo
from provenance.model.outcomes import CitationOutcome, Note, Observation, RunContext, UrlOutcome
from provenance.model.report import Choice, Finding, Result, Statement


def check_citations(
    seen: Observation, run: RunContext, evidence: Evidence, checks: Sequence[Check] = CHECKS
) -> UrlOutcome:
    archive = ArchiveReadings(seen, run, evidence)
    gaps = evidence.attempt(archive.gather, [FAILED]) if checks else []
    gaps += [FAILED] if seen.met_a_bug else []
    streaks = timeline.extended(seen.history.streaks, seen.verdict, run.now)
    shared: dict[object, list[object]] = {}
    cases = [Case(*pair, archive.seen, streaks, run, evidence, shared=shared) for pair in seen.cited.cited_by]
    for case in cases:
        case.found.extend(gaps)
        for check in checks:
            case.found.extend(attempted(partial(check, case), evidence))
    memos = tuple(dict.fromkeys(memo for case in cases for memo in case.all(Memo)))
    notes = tuple(dict.fromkeys([*archive.notes, *(note for case in cases for note in case.all(Note))]))
    return UrlOutcome(tuple(map(_outcome, cases)), _update(cases), (*archive.additions, Additions(memos=memos)), notes)


def _update(cases: Sequence[Case]) -> HistoryUpdate:
    first = cases[0]
    was_open = first.seen.history.warned_since
    warned = {finding.code.value for case in cases for finding in case.all(Finding) if finding.severity == "warning"}
    # A warning that could not be looked for has not ended, and in a partial run it may be some other event's.
    looked = not first.run.partial and first.verdict is Verdict.ALIVE and not any(case.has_open_gap for case in cases)
    ended = tuple(code for code in was_open if looked and code not in warned)
    return HistoryUpdate(first.url, first.streaks[-1], tuple(warned.difference(was_open)), ended)


def _result(case: Case) -> Result:
    event, citation, seen = case.event, case.citation, case.seen
    fetched, readings = seen.fetched, seen.history.readings
    waiver = case.run.decisions.waived.get(case.url) if case.verdict is Verdict.DEAD else None
    return Result(
        event=event.id,
        kind=citation.kind,
        id=citation.id,
        primary=citation.primary,
        url=citation.url,
        file=event.file,
        line=citation.line,
        verdict=case.verdict,
        reason=seen.verdict.reason,
        findings=tuple(_dated(case, finding) for finding in sorted(case.all(Finding), key=lambda each: each.rank)),
        title=citation.title,
        accessed_at=citation.accessed_at,
        detail=seen.verdict.detail,
        since=timeline.since(case.streaks),
        status=(fetched.status or None) if fetched else None,
        redirects=fetched.hops if fetched else (),
        final_url=fetched.url if fetched and fetched.hops else "",
        content=next((compared.result for compared in case.all(TextCompared)), "not_compared"),
        snapshot=readings[-1].snapshot if readings else "",
        capture=next((edit.value for edit in case.all(Edit) if edit.offer == "copy"), ""),
        waiver=waiver.in_words if waiver else "",
        confirmation=case.confirmation.in_words if case.confirmation else "",
        text_id=readings[-1].text_id if readings else "",
        weeks=timeline.weeks(case.streaks, case.run.today),
        gaps=tuple(dict.fromkeys(gap.text for gap in case.all(Gap))),
        passages=next((each.best for each in case.all(Passages)), ()),
        passages_sought=bool(case.all(Passages)),
        quotes=tuple(map(str, quotes_of(citation, case.run.decisions))),
        statement=next(iter(case.all(Statement)), None),
        fingerprint=fingerprint(event, citation),
    )


def _outcome(case: Case) -> CitationOutcome:
    event, citation = case.event, case.citation
    confirmed = case.all(TitleConfirmed) if case.verdict is Verdict.ALIVE else ()
    page = case.seen.reading.page if case.seen.reading else None
    return CitationOutcome(
        key=event.key_of(citation),
        result=_result(case),
        suggestions=tuple(suggest(event, citation, edit) for edit in case.all(Edit) if citation.can_edit(edit.field)),
        registered=confirmed[0].dates if confirmed else None,
        work=case.work,
        is_landing_page=page is not None and page.kind == "html" and bool(case.work or page.citation_title),
        choices=tuple(each for each in case.all(Choice) if not each.patch or citation.can_edit("url")),
        changed_at=_last_change(case),
        first_read_at=min((reading.at for reading in case.history.readings), default=None),
    )


def _last_change(case: Case) -> datetime | None:
    readings = comparable(case.history.readings)
    changes = [new.at for old, new in pairwise(readings) if old.page.prose != new.page.prose]
    return changes[-1] if changes else None


def _dated(case: Case, finding: Finding) -> Finding:
    """A warning with its start. One that never goes away, such as a retraction, rests once a person has seen it.

    A check may give `since` as the day of the latest news, which an earlier confirmation cannot have covered.
    """
    if finding.severity != "warning":
        return replace(finding, since=None)
    since = case.history.warned_since.get(finding.code, case.run.now)
    confirmation = case.confirmation
    was_seen = confirmation and confirmation.covers(since) and (finding.since or since).date() <= confirmation.as_of
    is_of_the_text = finding.code in TEXT_CODES and case.all(TextCompared)  # confirming moves its baseline instead
    confirmed = bool(was_seen and not is_of_the_text)
    dealt_with = case.event.status == "retracted" and case.has(*RETRACTIONS)
    return replace(finding, since=since, acknowledged=confirmed or dealt_with)
