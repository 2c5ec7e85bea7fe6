"""What the registries and its own page say has happened to the cited thing, and what we could not find out."""

from collections.abc import Iterator
from dataclasses import replace

from provenance.checks.interface import Case, Found, Gap, info, warning
from provenance.judge.captures import noon
from provenance.model.codes import RETRACTIONS, Code, Reason, Verdict
from provenance.model.registries import Notice, Record, Unavailable
from provenance.model.web import Sign
from provenance.text.marks import mark_in_title

_MARKS = {Sign.RETRACTED: Code.RETRACTED, Sign.WITHDRAWN: Code.WITHDRAWN}


def report_notices(case: Case) -> Iterator[Found]:
    notices: dict[Code, Notice] = {}
    if case.seen.reading and Sign.ARCHIVED in case.seen.reading.page.signs:
        notices[Code.REPOSITORY_ARCHIVED] = Notice(Code.REPOSITORY_ARCHIVED, "Its owner has made it read-only.")
    for ref, answer in case.seen.answers:
        if isinstance(answer, Record):
            notices |= {notice.code: notice for notice in answer.notices}
            yield from map(Gap, answer.gaps)
            if answer.gated:
                yield Gap("the files are gated, so they can be seen only on request", lasting=True)
            if answer.published_as and not _is_cited(case, answer.published_as):
                yield info(Code.PUBLISHED, f"It has been published with the DOI {answer.published_as}.")
        elif isinstance(answer, Unavailable) and ref.is_work:
            yield Gap.outage(answer, "its record was not compared")
        elif isinstance(answer, Unavailable) and case.verdict is Verdict.UNKNOWN:
            yield Gap(f"{answer.registry} could not be used ({answer.why})")
    if notices.keys().isdisjoint(RETRACTIONS) and not case.has(*RETRACTIONS) and (marked := _marked(case)):
        notices[marked.code] = marked
    for notice in notices.values():
        finding = (warning if _needs_a_person(case, notice) else info)(notice.code, notice.message)
        yield replace(finding, since=noon(min(notice.day, case.run.today)) if notice.day else None)


def notice_in_title(record: Record) -> Notice | None:
    """A retraction or withdrawal that the latest registered title announces."""
    mark = next(filter(None, map(mark_in_title, record.latest.titles)), None)
    return Notice(Code(mark), f"Its title at {record.agency} marks it as {mark}.") if mark else None


def _marked(case: Case) -> Notice | None:
    """Not every publisher deposits a notice. Some only mark the title or the page."""
    record = case.work.record if case.work else None
    title = case.citation.title
    # Cited as "Retracted: a memoir", it is a work of that name, or the notice itself.
    if (record and record.reinstated) or (mark_in_title(title) and title.startswith(("Retracted", "Withdrawn"))):
        return None
    if record and (notice := notice_in_title(record)):
        return notice
    fetched, readings = case.seen.fetched, case.history.readings
    if fetched and fetched.page and case.reason in (Reason.READ, Reason.LOOKS_MISSING):
        signs = fetched.page.signs
    else:
        signs = readings[-1].page.signs if readings else ()
    code = next((code for sign, code in _MARKS.items() if sign in signs), None)
    return Notice(code, f"Its own page marks it as {code}.") if code else None


def _needs_a_person(case: Case, notice: Notice) -> bool:
    accessed = case.citation.accessed_at
    if notice.code is Code.CORRECTED:  # one from before the source was accessed has been taken into account
        return not (accessed and notice.day and notice.day <= accessed)
    return notice.code is not Code.REPOSITORY_ARCHIVED


def _is_cited(case: Case, doi: str) -> bool:
    return any(ref.id == doi for citation in case.event.citations for ref in case.run.identify(citation.url))
