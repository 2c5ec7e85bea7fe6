"""arXiv papers: which records and pages are wanted, and what they show."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from provenance.judge.comparison import Comparison, Edit, figures_gone, info, published, warning
from provenance.judge.pages import failure_of, unknown
from provenance.judge.titles import plain, same_title
from provenance.model.codes import Code, Reason, Rule, Verdict
from provenance.model.history import UrlVerdict
from provenance.model.records import Citation, Event
from provenance.model.registries import Paper, PaperVersion, Period, SeenVersion
from provenance.urls import ArxivId

_HINTS_AT_WITHDRAWAL = re.compile(r"withdr[ae]w|retract|removed|\b(?:flaw|incorrect|wrong|false|error in)", re.I)
Cited = Sequence[tuple[ArxivId, Event, Citation]]


class Urgency(IntEnum):
    DOUBT = 0
    SNAPSHOT = 1


def version_of(paper: Paper, number: int | None) -> PaperVersion | None:
    """From the API where it answered, and otherwise from the page."""
    page = paper.pages.get(number)
    return paper.records.get(number) or (page.version if page else None)


def versions_wanted(cited: Cited, paper: Paper) -> list[int]:
    """Earlier versions matter for an earlier title, and for the abstract that an editor last saw."""
    if not (latest := paper.records.get(None)):
        return []
    titles = [version.title for version in paper.records.values()]
    for name, event, citation in cited:
        other_title = citation.is_paper and citation.title and not same_title(citation.title, titles)
        if other_title or (event.figures and _revised(name, citation, latest)):
            return [number for number in range(1, latest.number) if number not in paper.records]
    return []


def pages_wanted(cited: Cited, paper: Paper) -> dict[int | None, Urgency]:
    wanted: dict[int | None, Urgency] = {}
    latest = paper.records.get(None)
    for name, _, _ in cited:
        record = paper.records.get(name.version)
        if record is None:
            wanted[name.version] = Urgency.DOUBT
        elif record is not latest and not paper.seen.get(record.number, SeenVersion()).page_kept:
            wanted[name.version] = Urgency.SNAPSHOT
    if latest:
        seen = paper.seen.get(latest.number, SeenVersion())
        is_new = seen.withdrawn is None and any(number < latest.number for number in paper.seen)
        if is_new or (_HINTS_AT_WITHDRAWAL.search(latest.comment) and not seen.withdrawn):
            wanted[None] = Urgency.DOUBT
        elif not seen.page_kept:
            wanted[None] = Urgency.SNAPSHOT
    return wanted


def wants_second_look(paper: Paper, number: int | None) -> bool:
    looks = paper.looks.get(number, ())
    verdict = failure_of(looks[0]) if len(looks) == 1 else None
    return number not in paper.records and verdict is not None and verdict.verdict is Verdict.DEAD


def paper_ruling(name: ArxivId, paper: Paper) -> UrlVerdict:
    """The API drops unknown ids silently and is sometimes wrongly empty, so only the page can say `dead`."""
    if name.version in paper.records:
        return UrlVerdict(Verdict.ALIVE, Reason.ARXIV_RECORD)
    if name.version in paper.pages:
        return UrlVerdict(Verdict.ALIVE, Reason.READ)
    if not (looks := paper.looks.get(name.version)):
        return unknown(Reason.NOT_ASKED, "arXiv's API gave no record, and the page's turn did not come")
    return failure_of(looks[-1]) or unknown(Reason.BOT_WALL, "the reply was not an abstract page")


def compare_with_arxiv(name: ArxivId, event: Event, citation: Citation, paper: Paper) -> Comparison:
    found = Comparison()
    if name.version not in paper.records:
        why = paper.outage.why if paper.outage else "it left the paper out"
        found.gaps.append(f"arXiv's API could not be used ({why}), so versions were not compared")
    if not (cited := version_of(paper, name.version)):
        return found
    latest = version_of(paper, None) or cited
    _compare_title(name, citation, paper, latest, found)
    pinned = [cited.submitted] if name.version else []
    recorded = citation.published_date
    if recorded and all(abs((recorded - day).days) > 1 for day in (cited.first_submitted, *pinned)):
        found.wrong_date(recorded, cited.first_submitted, "arXiv")
    found.dates = (Period(cited.first_submitted, cited.first_submitted),)
    withdrawn = _withdrawn(cited, latest, paper)
    if withdrawn:
        found.findings.append(warning(Code.WITHDRAWN, f"arXiv shows v{withdrawn} of this paper as withdrawn."))
    elif withdrawn is None and _HINTS_AT_WITHDRAWAL.search(latest.comment):
        found.gaps.append("arXiv's comment may mean a withdrawal, and the page could not be read to tell")
    if _revised(name, citation, latest):
        message = f"v{latest.number} appeared on {latest.submitted}, after this source was last accessed."
        found.findings.append(warning(Code.NEW_VERSION, message))
        found.change = "" if withdrawn else f"v{latest.number}"
        if None in paper.records and (seen := max(_seen_by(citation, paper), key=lambda v: v.number, default=None)):
            found.findings += figures_gone(event, seen.figures, latest.figures, "abstract")
    if not latest.doi.startswith("10.48550/"):
        found.findings += published(event, latest.doi)
    return found


def _compare_title(name: ArxivId, citation: Citation, paper: Paper, latest: PaperVersion, found: Comparison) -> None:
    if not citation.is_paper or not citation.title:
        return
    versions = [*paper.records.values(), *(page.version for page in paper.pages.values() if page.version)]
    matching = [version for version in versions if same_title(citation.title, [version.title])]
    found.title_matches = bool(matching)
    count = max([latest.number, *(page.latest for page in paper.pages.values())])
    if matching and not name.version and all(version.number != latest.number for version in matching):
        title = plain(latest.title)
        message = f"That was the title of v{matching[-1].number}; v{latest.number} has a new one."
        found.findings.append(info(Code.RETITLED, message, citation.title, title))
        found.edits.append(Edit(Rule.TITLE, "title", title, f"Use the title of v{latest.number} on arXiv: “{title}”."))
    elif not matching and len({version.number for version in versions}) < count:
        found.gaps.append("the title differs from arXiv's, whose earlier versions could not be read")
    elif not matching:
        found.wrong_title(citation.title, (version_of(paper, name.version) or latest).title, "arXiv")


def _withdrawn(cited: PaperVersion, latest: PaperVersion, paper: Paper) -> int | None:
    """The withdrawn version, 0 for none, or None if no page has been read. A later version undoes a withdrawal."""
    if pages := list(paper.pages.values()):
        page = max(pages, key=lambda page: page.latest)
        return next((number for number in (page.latest, cited.number) if number in page.withdrawn), 0)
    known = {number: paper.seen.get(number, SeenVersion()).withdrawn for number in (latest.number, cited.number)}
    return next((number for number, flag in known.items() if flag), None if known[latest.number] is None else 0)


def _revised(name: ArxivId, citation: Citation, latest: PaperVersion) -> bool:
    return (
        not name.version
        and latest.number > 1
        and bool(citation.accessed_at and latest.submitted > citation.accessed_at)
    )


def _seen_by(citation: Citation, paper: Paper) -> Iterator[PaperVersion]:
    for version in paper.records.values():
        if version.number == 1 or (citation.accessed_at and version.submitted <= citation.accessed_at):
            yield version
