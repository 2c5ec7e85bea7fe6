"""What a run adds to an address's history: when a page deserves a new reading, and what is stored with it."""

from dataclasses import replace
from datetime import datetime

from provenance.judge.drift import has_changed, relinked
from provenance.judge.evidence import Evidence
from provenance.judge.pointers import pointed_at, pointers_id, quotes_a_date_or_count
from provenance.judge.readings import accepted_on, baseline, baselines, comparable
from provenance.model.history import Additions, Origin, Reading, UrlHistory
from provenance.model.memos import BASELINE, LAST_FETCH, LastFetch, Memo
from provenance.model.outcomes import RunContext
from provenance.model.questions import Reparse
from provenance.model.records import CitedUrl
from provenance.model.web import EXTRACTOR, Fetched, Page, Sign
from provenance.text.numbers import lost
from provenance.text.words import text_id


def with_current_extractor(history: UrlHistory, evidence: Evidence) -> tuple[UrlHistory, Additions]:
    """After an upgrade, the readings as today's extractor reads their snapshots. Lost ones stay as they were."""
    outdated = [r.snapshot for r in history.readings if r.page.extractor != EXTRACTOR and r.snapshot_kept]
    pages = {snapshot: page for snapshot in outdated if (page := evidence[Reparse(snapshot)])}
    if not pages:
        return history, Additions()
    readings = tuple(replace(reading, page=pages.get(reading.snapshot, reading.page)) for reading in history.readings)
    return replace(history, readings=readings), Additions(reparsed=tuple(pages.items()))


def latest_live(history: UrlHistory, now: datetime) -> Reading | None:
    """One from the future was made with a wrong clock, and does not count."""
    return next((r for r in reversed(history.readings) if r.origin is Origin.LIVE and r.at <= now), None)


def last_response(cited: CitedUrl, history: UrlHistory, run: RunContext) -> Reading | None:
    """The latest reading with the ETag and hash that it was last served with, if it can stand for an unchanged page."""
    last = latest_live(history, run.now)
    if last is None or not last.snapshot_kept or last.page.extractor != EXTRACTOR:
        return None
    served = history.recall(LAST_FETCH)
    if served and served.reading == last.snapshot and served.pointers == pointers_id(cited, run.decisions):
        return replace(last, final_url=served.final_url, etag=served.etag, snapshot=served.sha256)
    return last


def take_reading(cited: CitedUrl, history: UrlHistory, fetched: Fetched, run: RunContext) -> tuple[Reading, Additions]:
    """The reading that stands for a page that was just read: the latest stored one, unless the text is new."""
    assert fetched.page
    last = latest_live(history, run.now)
    snapshots = (fetched.snapshot,) if fetched.snapshot else ()
    if last and fetched.sha256 == last.snapshot and not last.snapshot_kept:  # the lost snapshot is back
        restored = replace(last, page=fetched.page, snapshot_kept=True)
        return restored, Additions(snapshots=snapshots, reparsed=((last.snapshot, fetched.page),))
    known = last_response(cited, history, run)
    is_superseded = any(last and last.at < each.at <= run.now for each in history.readings)  # by someone else's copy
    if (
        last is None
        or known is None
        or is_superseded
        or (not fetched.unchanged and _is_new_text(cited, history, last, fetched.page, run))
    ):
        reading = new_reading(fetched, run.now, Origin.LIVE)
        pins = _pins(cited, history, reading, run)
        return reading, Additions(readings=((cited.url, reading),), snapshots=snapshots, memos=pins)
    served = fetched.url, fetched.etag, fetched.sha256
    if served == (known.final_url, known.etag, known.snapshot):
        return last, Additions()
    last_fetch = LastFetch(last.snapshot, *served, pointers_id(cited, run.decisions))
    return last, Additions(memos=(LAST_FETCH.memo(cited.url, last_fetch, run.now),))


def new_reading(fetched: Fetched, at: datetime, origin: Origin) -> Reading:
    assert fetched.page
    return Reading(at, fetched.page, fetched.url, fetched.sha256, text_id(fetched.page.prose), origin, fetched.etag)


def including(history: UrlHistory, *readings: Reading) -> UrlHistory:
    """The history with these readings in their places, instead of any stored ones that they stand for."""
    replaced = {reading.id for reading in readings} - {None}
    kept = [reading for reading in history.readings if reading.id not in replaced and reading not in readings]
    return replace(history, readings=tuple(sorted([*kept, *readings], key=lambda reading: reading.at)))


def with_additions(history: UrlHistory, additions: Additions) -> UrlHistory:
    if not additions.memos and not additions.readings:
        return history
    memos = {**history.memos, **{memo.topic: memo for memo in additions.memos}}
    return including(replace(history, memos=memos), *(reading for _, reading in additions.readings))


def _pins(cited: CitedUrl, history: UrlHistory, reading: Reading, run: RunContext) -> tuple[Memo, ...]:
    """A second run in a day, or one whose clock is behind, must not slip a new text in under a recorded date."""
    if not history.streaks or history.streaks[-1].last.date() < run.today:
        return ()
    pins = []
    for day in {accepted_on(*pair) for pair in cited.cited_by}:
        before = baseline(history, day)
        if before and before != baseline(including(history, reading), day):
            pins.append(BASELINE.of(day).memo(cited.url, before.snapshot, run.now))
    return tuple(pins)


def _is_new_text(cited: CitedUrl, history: UrlHistory, last: Reading, page: Page, run: RunContext) -> bool:
    claims = {claim for event, _ in cited.cited_by for claim in event.claim.values()}
    earlier = comparable(baselines(cited, history, run.decisions.confirmed.get(cited.url)))

    def facts(each: Page) -> tuple[object, ...]:
        changed = [has_changed(reading.page, each) for reading in (last, *earlier)]
        marks = {Sign.ARCHIVED, Sign.RETRACTED, Sign.WITHDRAWN}.intersection(each.signs)
        about_it = each.kind, each.citation_doi, each.citation_title, marks
        figures = lost(claims, last.page.figures, each.figures), lost(claims, each.figures, last.page.figures)
        links = [relinked(reading.page, each, cited.url) for reading in (last, *earlier)]
        return *about_it, figures, changed, links, pointed_at(cited, each, run.decisions)

    return facts(page) != facts(last.page) or quotes_a_date_or_count(cited, run.decisions)
