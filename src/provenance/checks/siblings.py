"""The records of what is cited beside a citation, such as a preprint's published version."""

from collections.abc import Iterator
from itertools import islice

from provenance.checks.interface import Case
from provenance.judge.authors import Agreement, compare_authors
from provenance.model.questions import Lookup
from provenance.model.records import Citation
from provenance.model.registries import Answer, Record, Ref, Unavailable
from provenance.text.titles import plain
from provenance.text.urls import matches
from provenance.text.words import WORD

MOST_SIBLINGS = 8
LEAST_SHARED_WORDS = 1 / 3  # of the shorter title, between a preprint and its paper that no registry links


def work_cited(case: Case, citation: Citation) -> tuple[Ref, Answer] | None:
    """For another citation. Its own check asks the same question, so this costs no request in a full run."""
    ref = next((ref for ref in case.run.identify(citation.address) if ref.is_work), None)
    return (ref, case.evidence[Lookup(ref)]) if ref and not matches(citation.address, case.run.exclude) else None


def described_elsewhere(case: Case, ref: Ref, record: Record) -> bool:
    """Whether the entry is to be compared with another version that it cites, and not with this one."""
    title = case.citation.title
    if record.is_preprint:
        return any(other.may_be_cited_as(title) for other in other_versions(case, ref, record))
    # A DOI under another title is more often a slip, so here it takes a registry's word that they are one work.
    return not record.may_be_cited_as(title) and any(
        other.published_as == ref.id and other.may_be_cited_as(title) for other in other_versions(case, ref, record)
    )


def other_versions(case: Case, ref: Ref, record: Record) -> Iterator[Record]:
    """The published version of this preprint, or the preprints of this paper, that the entry cites too."""
    for other_ref, other in _siblings(case, ref):
        if isinstance(other, Record) and other.is_preprint != record.is_preprint:
            pair = (record, other, other_ref.id) if record.is_preprint else (other, record, ref.id)
            if _became(*pair):
                yield other


def sibling_outage(case: Case, ref: Ref) -> Unavailable | None:
    return next((answer for _, answer in _siblings(case, ref) if isinstance(answer, Unavailable)), None)


def _siblings(case: Case, ref: Ref) -> Iterator[tuple[Ref, Answer]]:
    for citation in islice(case.event.citations, MOST_SIBLINGS if case.event.kind == "entry" else 0):
        is_sibling = citation.url != case.citation.url and citation.title == case.citation.title
        if is_sibling and (work := work_cited(case, citation)) and work[0].id != ref.id:
            yield work


def _became(preprint: Record, paper: Record, doi: str) -> bool:
    if preprint.published_as:
        return preprint.published_as == doi
    before, after = _title_words(preprint), _title_words(paper)
    is_alike = len(before & after) >= max(1, LEAST_SHARED_WORDS * min(len(before), len(after)))
    return is_alike and compare_authors(preprint.authors, paper.authors) is not Agreement.DIFFER


def _title_words(record: Record) -> set[str]:
    """Short words say little of a subject."""
    words = WORD.findall(plain(record.latest.full_title).lower())
    return {word.removesuffix("s") for word in words if len(word) > 3}
