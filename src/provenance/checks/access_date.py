"""A new `accessed_at`: routine where all is well, and for an editor where it would accept a change."""

from collections.abc import Iterator
from datetime import date

from provenance.checks.interface import Acceptable, Case, Edit, Found, TextCompared
from provenance.judge.readings import cited_on_topic, first_cited_on
from provenance.model.codes import Code, Reason, Rule, Verdict

_READ_ITSELF = (Reason.READ, Reason.DOWNLOAD, Reason.ARXIV_RECORD)


def remember_first_date(case: Case) -> Iterator[Found]:
    """A new date overwrites the record's, and the receipt needs the first."""
    topic = cited_on_topic(case.event, case.citation)
    if not case.recall(topic) and (day := first_cited_on(case.history, case.event, case.citation)):
        yield case.memo(topic, day)


def offer_date(case: Case) -> Iterator[Found]:
    today = case.run.today
    accessed = case.citation.accessed_at or date.min
    confirmation = case.confirmation
    if case.citation.kind != "source" or accessed >= today:
        return
    if changes := case.all(Acceptable):
        message = "Move the access date to today, if the source still says what it is cited for."
        yield Edit(Rule.ACCEPT_CHANGE, "accessed_at", str(today), message, changes[-1].name)
    elif case.has_warning or case.has(Code.NEW_VERSION) or TextCompared("changed") in case.found:
        return  # no routine step may accept a change
    elif case.reason in _READ_ITSELF:
        # With a gap, moving the date could hide a notice or a version that we failed to look for.
        if (today - accessed).days >= case.run.refresh_after_days and not case.has_open_gap:
            yield _routine(today, f"Read on {today} with no warning.")
    elif confirmation and accessed < confirmation.as_of and case.verdict is not Verdict.DEAD:
        yield _routine(confirmation.as_of, f"Opened by a person: {confirmation.reason}")


def _routine(day: date, message: str) -> Edit:
    return Edit(Rule.ACCESSED_AT, "accessed_at", str(day), message, about="")
