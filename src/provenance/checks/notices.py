"""What the registries say has happened to the cited thing, and what they could not tell us."""

from collections.abc import Iterator
from dataclasses import replace

from provenance.checks.interface import Case, Found, Gap, info, warning
from provenance.judge.captures import noon
from provenance.model.codes import Code, Verdict
from provenance.model.registries import Notice, Record, Unavailable
from provenance.model.web import Sign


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
    for notice in notices.values():
        finding = (warning if _needs_a_person(case, notice) else info)(notice.code, notice.message)
        yield replace(finding, since=noon(min(notice.day, case.run.today)) if notice.day else None)


def _needs_a_person(case: Case, notice: Notice) -> bool:
    accessed = case.citation.accessed_at
    if notice.code is Code.CORRECTED:  # one from before the source was accessed has been taken into account
        return not (accessed and notice.day and notice.day <= accessed)
    return notice.code is not Code.REPOSITORY_ARCHIVED


def _is_cited(case: Case, doi: str) -> bool:
    return any(ref.id == doi for citation in case.event.citations for ref in case.run.identify(citation.url, None))
