"""When a source was first cited, and which reading stood for it then."""

from datetime import date

from provenance.judge.readings import accepted_on, baseline
from provenance.model.history import Reading, UrlHistory
from provenance.model.memos import ARCHIVE_BASELINE, CITED_ON, FIRST_ACCESSED, Topic
from provenance.model.records import Citation, Event
from provenance.text.urls import split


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
