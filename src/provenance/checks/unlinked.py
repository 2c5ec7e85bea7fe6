"""An entry that has no address: the search for its work, and what follows from the answer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from provenance.checks.interface import FAILED, Gap, attempted, info, of_kind, warning
from provenance.checks.notices import notice_in_title
from provenance.checks.suggestions import identifier_suggestion
from provenance.judge.authors import in_words
from provenance.judge.evidence import Evidence
from provenance.judge.likeness import best_match
from provenance.model.codes import RETRACTIONS, Code
from provenance.model.memos import Likeness, Match
from provenance.model.outcomes import EventOutcome, RunContext
from provenance.model.questions import Indexes, Lookup, Search
from provenance.model.records import UnlinkedEntry, Work
from provenance.model.registries import IndexedWork, Record, Unavailable
from provenance.model.report import Finding, Reference, Suggestion
from provenance.text.urls import as_address
from provenance.text.words import short_hash

_NO_NOTICES = "a retraction was not looked for"
_Found = Finding | Suggestion | Gap
_STANDS: dict[Likeness, Reference] = {
    Likeness.SAME: "confirmed",
    Likeness.VERSION: "confirmed",
    Likeness.OTHER_AUTHORS: "differing",
    Likeness.OTHER_TITLE: "differing",
    Likeness.OTHER_YEAR: "not_indexed",
    Likeness.NONE: "not_indexed",
}


@dataclass(frozen=True, slots=True)
class Searched:
    """What is known of an entry's work. One with gaps is not remembered, so it is asked for again."""

    match: Match | None = None
    gaps: tuple[Gap, ...] = ()


def search_for(work: Work, evidence: Evidence) -> Searched:
    return evidence.attempt(lambda: _search(work, evidence), Searched(gaps=(FAILED,)))


def check_unlinked(entry: UnlinkedEntry, searched: Searched, run: RunContext, evidence: Evidence) -> EventOutcome:
    match = searched.match
    found: list[_Found] = [*searched.gaps]
    if match:
        found += attempted(partial(_found, entry, match, run, evidence), evidence)
    findings = sorted(of_kind(Finding, found), key=lambda each: each.rank)
    unmatched: Reference = "not_looked_up" if entry.is_scholarly else ""
    return EventOutcome(
        of_kind(Suggestion, found),
        tuple(replace(each, id=short_hash(entry.name, each.code, each.recorded, each.message)) for each in findings),
        gaps=tuple(each.text for each in of_kind(Gap, found)),
        reference=_STANDS[match.likeness] if match else unmatched,
    )


def _search(work: Work, evidence: Evidence) -> Searched:
    """Short of the work itself, nothing is concluded until every index has answered: the silent one may have it."""
    work = replace(work, authors=tuple(work.authors))
    hits: list[IndexedWork] = []
    gaps: list[Gap] = []
    for index in evidence[Indexes()]:
        answer = evidence[Search(work, index)]
        if isinstance(answer, Unavailable):
            gaps.append(Gap.outage(answer, "the search for it is incomplete"))
            continue
        hits += answer
        if (match := best_match(work, hits)).likeness is Likeness.SAME:
            return Searched(match, () if match.doi else tuple(gaps))
    return Searched(None, tuple(gaps)) if gaps else Searched(best_match(work, hits))


def _found(entry: UnlinkedEntry, match: Match, run: RunContext, evidence: Evidence) -> Iterator[_Found]:
    work, where, venues = entry.work, _where(match), (entry.work.venue, match.venue)
    if match.likeness is Likeness.OTHER_AUTHORS:
        message = f"{match.agency} has this title under other authors{where}."
        yield replace(warning(Code.AUTHORS_MISMATCH, message, in_words(work.authors), match.authors), venues=venues)
    elif match.likeness is Likeness.OTHER_TITLE:
        message = f"{match.agency} has nearly this title under these authors{where}."
        yield replace(warning(Code.TITLE_MISMATCH, message, work.title, match.title), venues=venues)
    elif match.likeness is Likeness.OTHER_YEAR:
        message = f"Nothing from about {work.year} matches it. {match.agency} has this title{where}."
        yield info(Code.NOT_INDEXED, message)
    elif match.likeness is Likeness.NONE:
        yield info(Code.NOT_INDEXED, "A search of Crossref and Semantic Scholar found no work that matches it.")
    elif match.doi:
        yield from _as_if_cited(entry, match, run, evidence)


def _as_if_cited(entry: UnlinkedEntry, match: Match, run: RunContext, evidence: Evidence) -> Iterator[_Found]:
    """The record is read in every check, since a retraction may come after the search."""
    doi = match.doi
    for ref in run.identify(as_address(doi))[:1]:
        answer = evidence[Lookup(ref)]
        if isinstance(answer, Unavailable):
            yield Gap.outage(answer, _NO_NOTICES)
        elif not isinstance(answer, Record):
            yield Gap(f"the DOI that the index gives is not registered, so {_NO_NOTICES}")
            return
        elif match.likeness is Likeness.SAME and answer.versions and not answer.has_title(entry.work.title):
            yield Gap(f"the DOI that the index gives is registered under another title, so {_NO_NOTICES}")
            return
        else:
            yield from map(Gap, answer.gaps)
            yield from _notices(answer, doi)
            doi = answer.published_as or doi
    message = f"Add the DOI {doi}. {match.agency} has “{match.title}” by {match.authors or 'no named author'}"
    message += f"{_where(match._replace(doi=''))}."
    if match.likeness is Likeness.SAME and (suggestion := identifier_suggestion(entry.event, doi, message)):
        yield suggestion


def _notices(record: Record, doi: str) -> Iterator[Finding]:
    messages = {notice.code: notice.message for notice in record.notices}
    if messages.keys().isdisjoint(RETRACTIONS) and not record.reinstated and (marked := notice_in_title(record)):
        messages[marked.code] = marked.message
    for code, message in messages.items():
        yield warning(code, f"A search identified it as {doi}. {message}")


def _where(match: Match) -> str:
    known = ", ".join(filter(None, (match.venue, str(match.year or ""), match.doi)))
    return f" ({known})" if known else ""
