"""An address's readings: which is the baseline, which is the latest, and when a page deserves a new one."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime

from provenance.judge.drift import Drift, drift
from provenance.judge.evidence import Evidence
from provenance.model.history import Additions, Memo, Origin, Reading, UrlHistory
from provenance.model.outcomes import RunContext
from provenance.model.questions import Reparse
from provenance.model.records import Citation, CitedUrl, Decision
from provenance.model.web import EXTRACTOR, Fetched, Page, Sign
from provenance.text import text_id

LAST_FETCH = "last_fetch"  # the ETag and hash of the latest response, where only its noise has changed


def with_text(readings: Sequence[Reading]) -> list[Reading]:
    return [reading for reading in readings if reading.page.kind != "opaque"]


def comparable(readings: Sequence[Reading]) -> list[Reading]:
    """Those that today's extractor has read."""
    return [reading for reading in with_text(readings) if reading.page.extractor == EXTRACTOR]


def accepted_on(citation: Citation, confirmation: Decision | None) -> date | None:
    """An artifact has no accessed_at to move, so a person accepts its change by confirming it."""
    return confirmation.decided if confirmation and citation.kind == "artifact" else citation.accessed_at


def baseline(history: UrlHistory, accepted: date | None) -> Reading | None:
    """The last reading on or before the day that a person vouched for the page, or else the earliest."""
    readings = with_text(history.readings)
    earlier = [reading for reading in readings if accepted and reading.at.date() <= accepted]
    return earlier[-1] if earlier else next(iter(readings), None)


def baselines(cited: CitedUrl, history: UrlHistory, confirmation: Decision | None) -> list[Reading]:
    """The readings that are some citation's baseline, or will be once a confirmation expires."""
    days = {accepted_on(citation, each) for _, citation in cited.cited_by for each in (confirmation, None)}
    return list(filter(None, (baseline(history, day) for day in days)))


def with_current_extractor(history: UrlHistory, evidence: Evidence) -> tuple[UrlHistory, Additions]:
    """After an upgrade, the readings as today's extractor reads their snapshots. Lost ones stay as they were."""
    outdated = [r.snapshot for r in history.readings if r.page.extractor != EXTRACTOR and r.snapshot_kept]
    pages = {snapshot: page for snapshot in outdated if (page := evidence[Reparse(snapshot)])}
    if not pages:
        return history, Additions()
    readings = tuple(replace(reading, page=pages.get(reading.snapshot, reading.page)) for reading in history.readings)
    return replace(history, readings=readings), Additions(reparsed=tuple(pages.items()))


def latest_live(history: UrlHistory) -> Reading | None:
    return next((reading for reading in reversed(history.readings) if reading.origin is Origin.LIVE), None)


def last_response(history: UrlHistory) -> Reading | None:
    """The latest reading with the ETag and hash that it was last served with, if it can stand for an unchanged page."""
    last = latest_live(history)
    if last is None or not last.snapshot_kept or last.page.extractor != EXTRACTOR:
        return None
    if memo := history.memos.get(LAST_FETCH):
        of_snapshot, final_url, etag, sha256 = json.loads(memo.value)
        if of_snapshot == last.snapshot:
            return replace(last, final_url=final_url, etag=etag, snapshot=sha256)
    return last


def take_reading(cited: CitedUrl, history: UrlHistory, fetched: Fetched, run: RunContext) -> tuple[Reading, Additions]:
    """The reading that stands for a page that was just read: the latest stored one, unless the text is new."""
    assert fetched.page
    last = latest_live(history)
    snapshots = (fetched.snapshot,) if fetched.snapshot else ()
    if last and fetched.sha256 == last.snapshot and not last.snapshot_kept:  # the lost snapshot is back
        restored = replace(last, page=fetched.page, snapshot_kept=True)
        return restored, Additions(snapshots=snapshots, reparsed=((last.snapshot, fetched.page),))
    known = last_response(history)
    if last is None or known is None or (not fetched.unchanged and _is_new_text(cited, history, fetched.page, run)):
        reading = new_reading(fetched, run.now, Origin.LIVE)
        return reading, Additions(readings=((cited.url, reading),), snapshots=snapshots)
    served = [fetched.url, fetched.etag, fetched.sha256]
    if served == [known.final_url, known.etag, known.snapshot]:
        return last, Additions()
    return last, Additions(memos=(Memo(cited.url, LAST_FETCH, json.dumps([last.snapshot, *served]), run.now),))


def new_reading(fetched: Fetched, at: datetime, origin: Origin) -> Reading:
    assert fetched.page
    return Reading(at, fetched.page, fetched.url, fetched.sha256, text_id(fetched.page.prose), origin, fetched.etag)


def including(history: UrlHistory, *readings: Reading) -> UrlHistory:
    """The history with these readings in their places, instead of any stored ones that they stand for."""
    replaced = {reading.id for reading in readings} - {None}
    kept = [reading for reading in history.readings if reading.id not in replaced]
    return replace(history, readings=tuple(sorted([*kept, *readings], key=lambda reading: reading.at)))


def _is_new_text(cited: CitedUrl, history: UrlHistory, page: Page, run: RunContext) -> bool:
    last = latest_live(history)
    assert last
    claimed = frozenset[str]().union(*(event.figures for event, _ in cited.cited_by))
    earlier = comparable(baselines(cited, history, run.decisions.confirmed.get(cited.url)))

    def facts(each: Page) -> tuple[object, ...]:
        drifts = [drift(reading.page, each) for reading in (last, *earlier)]
        changed = [change is not Drift.NONE for change in drifts]
        about_it = each.kind, each.citation_doi, each.citation_title, Sign.ARCHIVED in each.signs
        return *about_it, claimed.intersection(each.figures), changed

    return facts(page) != facts(last.page)
