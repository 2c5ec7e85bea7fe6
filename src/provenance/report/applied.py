"""A stored report without the suggestions that the records have taken since."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from provenance.model.report import Report
from provenance.records.events import text_of
from provenance.records.formats import parse
from provenance.records.patching import is_applied
from provenance.textfile import Unreadable, decode, read_bytes


def without_applied(report: Report) -> Report:
    events_in = cache(_events_in)
    applied = [each for each in report.suggestions if is_applied(events_in(each.file).get(each.event, {}), each)]
    # An offer that was taken also settles the other offer for that place.
    settled = {(each.file, each.event, each.replaces or each.id) for each in applied}
    waiting = (each for each in report.suggestions if (each.file, each.event, each.replaces or each.id) not in settled)
    return replace(report, suggestions=tuple(waiting))


def _events_in(file: str) -> dict[str, Any]:
    """A file that cannot be read now keeps its suggestions; the next check says what is wrong with it."""
    try:
        document = parse(decode(read_bytes(Path(file))).text, file)
    except (Unreadable, OSError):
        return {}
    return {text_of(node.get("id")): node.data() for node in document.events}
