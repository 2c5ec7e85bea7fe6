"""A citation beside its DOI's record and its page's own `citation_title`."""

from datetime import date

from provenance.judge.comparison import Comparison, days_from, info, published, warning
from provenance.judge.titles import same_title
from provenance.model.codes import Code
from provenance.model.records import Citation, Event
from provenance.model.registries import Absent, Unavailable, Update, Work
from provenance.model.report import Finding
from provenance.model.web import Page
from provenance.urls import is_doi

YEAR = 366
_NOTICES = {
    Code.RETRACTED: ("a retraction", {"retraction", "withdrawal", "removal"}),
    Code.CONCERN: ("an expression of concern", {"expression_of_concern", "partial_retraction"}),
    Code.CORRECTED: ("a correction", {"correction", "erratum", "corrigendum"}),
}


def compare_with_work(
    event: Event, citation: Citation, answer: Work | Absent | Unavailable | None, page: Page | None
) -> Comparison:
    found = Comparison()
    work = answer if isinstance(answer, Work) else None
    if isinstance(answer, Unavailable):
        found.gaps.append(f"{answer.registry} could not be used ({answer.why}), so DOI records were not compared")
    elif work and not work.titles and citation.is_paper:
        found.limits.append("the DOI is registered with an agency that gives us no title")
    if citation.is_paper and citation.title:
        _compare_title(citation, work, page.citation_title if page else "", found)
    if work is None:
        return found
    found.dates, recorded = work.dates, citation.published_date
    is_the_work = citation.is_paper or is_doi(citation.url)
    if recorded and is_the_work and min((days_from(recorded, period) for period in work.dates), default=0) > YEAR:
        found.wrong_date(recorded, work.dates[0].first, work.agency)
    found.findings += _notices(citation, work) + published(event, work.published_as)
    return found


def _compare_title(citation: Citation, work: Work | None, on_page: str, found: Comparison) -> None:
    registered = work.titles if work else ()
    found.title_matches = same_title(citation.title, registered, work.subtitles if work else ())
    if found.title_matches or same_title(citation.title, [on_page]):
        return
    if work and registered:
        found.wrong_title(citation.title, ": ".join((registered[0], *work.subtitles[:1])), work.agency)
    elif on_page and not found.gaps:  # the registry might have had the subtitle that the page leaves out
        found.wrong_title(citation.title, on_page, "the page")


def _notices(citation: Citation, work: Work) -> list[Finding]:
    def day(update: Update) -> date:
        return update.day or date.min

    reinstated = max((day(update) for update in work.updates if update.kind == "reinstatement"), default=None)
    findings = []
    for code, (noun, kinds) in _NOTICES.items():
        last = max((update for update in work.updates if update.kind in kinds), key=day, default=None)
        if last is None or (code is Code.RETRACTED and reinstated and reinstated >= day(last)):
            continue
        seen = code is Code.CORRECTED and citation.accessed_at and day(last) <= citation.accessed_at
        dated = f" of {last.day}" if last.day else ""
        message = f"{work.agency} lists {noun}{dated}" + (f", with the DOI {last.doi}." if last.doi else ".")
        findings.append((info if seen else warning)(code, message))
    return findings
