"""Which of an address's readings stands for a citation: now, when it was first cited, and where a snapshot is lost."""

from collections.abc import Sequence
from datetime import date

from provenance.judge.drift import has_changed
from provenance.model.history import Origin, Reading, UrlHistory
from provenance.model.memos import ARCHIVE_BASELINE, BASELINE, CITED_ON, FIRST_ACCESSED, KEPT, Topic, topic_of
from provenance.model.records import Citation, CitedUrl, Decision, Event
from provenance.text.urls import split


def with_text(readings: Sequence[Reading]) -> list[Reading]:
    return [reading for reading in readings if reading.page.kind != "opaque"]


def comparable(readings: Sequence[Reading]) -> list[Reading]:
    """Those whose checksums can be compared with today's."""
    return [reading for reading in with_text(readings) if reading.page.is_comparable]


def accepted_on(event: Event, citation: Citation) -> date | None:
    """An artifact has no date of its own, so it goes by that of the event's source at the same address, if any."""
    if citation.kind == "source":
        return citation.accessed_at
    days = (each.accessed_at for each in event.citations if each.address == citation.address)
    return max(filter(None, days), default=None)


def baseline_of(history: UrlHistory, event: Event, citation: Citation, confirmation: Decision | None) -> Reading | None:
    """By the citation's date, or by a later confirmation, which covers the text that was seen and no later one."""
    by_date = baseline(history, accepted_on(event, citation))
    if by_date is None or confirmation is None:
        return by_date
    seen = [each for each in history.readings if each.text_id == confirmation.seen and confirmation.covers(each.at)]
    confirmed = seen[-1] if seen else baseline(history, confirmation.as_of)
    return confirmed if confirmed and confirmed.at > by_date.at else by_date


def baseline(history: UrlHistory, accepted: date | None) -> Reading | None:
    """The last reading on or before the day that a person vouched for the page, or else the earliest."""
    readings = with_text(history.readings)
    if pin := history.recall(BASELINE.of(accepted)):
        readings = [reading for reading in readings if reading.snapshot == pin][:1] or readings
    earlier = [reading for reading in readings if accepted and reading.at.date() <= accepted]
    return earlier[-1] if earlier else next(iter(readings), None)


def baselines(cited: CitedUrl, history: UrlHistory, confirmation: Decision | None) -> list[Reading]:
    """The readings that are some citation's baseline, or will be once a confirmation expires."""
    found = (baseline_of(history, *pair, each) for pair in cited.cited_by for each in {confirmation, None})
    return list(filter(None, found))


def ever_baselines(history: UrlHistory) -> list[Reading]:
    pinned = {memo.value for memo in history.memos.values() if topic_of(memo) is BASELINE}
    later = [each for each in history.readings if history.recall(KEPT.of(each.snapshot)) or each.snapshot in pinned]
    first_live = [each for each in history.readings if each.origin is Origin.LIVE][:1]
    return [*history.readings[:1], *with_text(history.readings)[:1], *first_live, *later]


def cited_on_topic(event: Event, citation: Citation) -> Topic[date]:
    """An event may cite two parts of one page on different days."""
    return CITED_ON.of(f"{event.id}#{split(citation.url).fragment}")


def first_cited_on(history: UrlHistory, event: Event, citation: Citation) -> date | None:
    """The first `accessed_at` that a check saw. Earlier releases noted it only if it preceded our first reading."""
    noted = history.recall(cited_on_topic(event, citation)) or (history.recall(FIRST_ACCESSED) or {}).get(event.id)
    return noted or accepted_on(event, citation)


def earliest_baseline(history: UrlHistory, cited_on: date | None) -> Reading | None:
    """The capture that was found for that day, or else that day's baseline. A file with no text has none."""
    captured = history.recall(ARCHIVE_BASELINE.of(cited_on))
    capture = next((each for each in history.readings if each.snapshot == captured), None)
    return capture or baseline(history, cited_on) or next(iter(history.readings), None)


def with_the_same_text(history: UrlHistory, snapshot: str) -> list[Reading]:
    """The readings of other snapshots that say what this one said, the nearest in time first.

    They only supply a lost snapshot's text. Baselines go by the readings alone.
    """
    lost = next((each for each in history.readings if each.snapshot == snapshot), None)
    if lost is None or not lost.page.prose:  # two downloads have no text, and are not thereby the same
        return []
    others = (each for each in history.readings if each.snapshot != snapshot and each.page.prose)
    same = (each for each in others if not has_changed(lost.page, each.page))
    return sorted(same, key=lambda each: abs(each.at - lost.at))


def at_hand(history: UrlHistory, reading: Reading) -> Reading:
    """The reading whose snapshot is to be read for this one's text: itself, unless that is lost and another serves."""
    if reading.snapshot_kept:
        return reading
    return next((each for each in with_the_same_text(history, reading.snapshot) if each.snapshot_kept), reading)
