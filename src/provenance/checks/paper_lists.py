"""In a list that gives its papers' titles, a link whose paper has another title."""

import re
from collections.abc import Iterable, Iterator

from provenance.checks.editions import all_versions
from provenance.checks.interface import Case, Found, Gap, warning
from provenance.checks.siblings import work_cited
from provenance.model.codes import Code
from provenance.model.records import Citation
from provenance.model.registries import Record, Version
from provenance.text.titles import plain, within_text
from provenance.text.words import cut_short

MOST_ASKED = 20  # the nearest links to papers stand for the list, so that a long one takes linear time
REACH = 100  # links on each side, among which they are sought
LEAST_TITLED = 3
_SUBTITLE = re.compile(r"[:?] | [–—-] ")


def find_title(case: Case) -> Iterator[Found]:
    item = case.citation.listed_as
    if not item or not case.work or not _is_paper(case.work.record):
        return
    ref, record = case.work
    if _names(item, record.versions) or within_text(case.title_on_page, item) or not _is_paper_list(case):
        return
    versions = all_versions(case, ref, record)
    if _names(item, versions):
        return
    if len(versions) < record.version_count:
        yield Gap(f"its item lacks {record.agency}'s title, whose earlier versions could not be read")
    else:
        message = f"Its item lacks the title that {record.agency} gives, though most in this list have theirs."
        yield warning(Code.TITLE_MISMATCH, message, cut_short(item, 200), plain(versions[-1].titles[0]))


def _is_paper_list(case: Case) -> bool:
    """Not so for a further link in an item that is about another paper."""
    titled, untitled = 0, 1
    for citation in _nearest(case):
        work = work_cited(case, citation) if citation.listed_as else None
        if not work or not isinstance(work[1], Record) or not _is_paper(work[1]):
            continue
        is_titled = _names(citation.listed_as, work[1].versions)
        if is_titled and citation.listed_as == case.citation.listed_as:
            return False
        titled, untitled = titled + is_titled, untitled + (not is_titled)
        if max(titled, untitled) > MOST_ASKED / 2:
            break
    return titled >= LEAST_TITLED and titled > untitled


def _nearest(case: Case) -> Iterator[Citation]:
    citations, here = case.event.citations, case.citation.position
    places = (here + side * distance for distance in range(1, REACH) for side in (-1, 1))
    return (citations[place] for place in places if 0 <= place < len(citations))


def _is_paper(record: Record) -> bool:
    return bool(record.latest.titles) and not record.is_software


def _names(item: str, versions: Iterable[Version]) -> bool:
    """Lists often give only what comes before a title's colon, or only what follows it."""
    titles = (title for version in versions for title in version.titles)
    return any(within_text(part, item) for title in titles for part in (title, *_SUBTITLE.split(title, maxsplit=1)))
