"""DOIs to offer an entry: its published version's, and its own in place of a dead address."""

from collections.abc import Iterator, Sequence

from provenance.checks.events.interface import EventCase
from provenance.checks.interface import Edit, Gap
from provenance.checks.suggestions import identifier_suggestion, suggest
from provenance.judge.authors import Agreement, compare_authors
from provenance.model.codes import Code, Rule, Verdict
from provenance.model.outcomes import CitationOutcome, RunContext
from provenance.model.questions import Lookup, Publication
from provenance.model.records import Event
from provenance.model.registries import Record, RegisteredWork, Unavailable
from provenance.model.report import Suggestion
from provenance.text.urls import as_address, is_doi_resolver

_NO_PUBLICATION = "no published version was looked up"


def offer_publication(case: EventCase) -> Iterator[Suggestion | Gap]:
    preprint = _preprint(case.event, [each.outcome for each in case.citations], case.run)
    if preprint is None:
        return
    ref, record = preprint
    doi, agency = record.published_as, record.agency
    if not doi:
        indexed = case.evidence[Publication(ref)]
        if isinstance(indexed, Unavailable):
            yield Gap.outage(indexed, _NO_PUBLICATION)
        else:
            doi, agency = indexed.doi, indexed.agency
    named = next(iter(case.run.identify(as_address(doi))), None) if doi and doi != ref.id else None
    if named is None or not named.is_work or named.replaces_page:
        return
    paper = case.evidence[Lookup(named)]
    if isinstance(paper, Unavailable):
        yield Gap.outage(paper, _NO_PUBLICATION)
    elif isinstance(paper, Record) and _is_its_publication(case, record, paper):
        message = f"{agency} says that this preprint has been published. Cite its DOI, {named.id}."
        yield from filter(None, [identifier_suggestion(case.event, named.id, message, replacing=True)])


def publications_wanted(event: Event, outcomes: Sequence[CitationOutcome], run: RunContext) -> list[Publication]:
    """What `offer_publication` will ask, so that a run can ask for all in one batch."""
    preprint = _preprint(event, outcomes, run)
    return [Publication(preprint.ref)] if preprint and not preprint.record.published_as else []


def offer_doi_for_dead_address(case: EventCase) -> Iterator[Suggestion]:
    if case.event.kind != "entry":
        return
    with_doi = [source for source in case.sources if _is_confirmed(source.outcome) and is_doi_resolver(source.url)]
    # Only a work's first address is surely its own. Others may be those of its code or slides.
    first = {source.citation.title: source for source in reversed(case.sources)}
    for title, source in first.items():
        is_lost = source.result.verdict is Verdict.DEAD and not is_doi_resolver(source.url)
        was_found = any(each.offer == "address" for each in source.outcome.suggestions)
        if not is_lost or was_found or not source.citation.can_edit("url"):
            continue
        # A DOI that leads to the dead page mends nothing.
        dois = (each.url for each in with_doi if each.citation.title == title and each.result.final_url != source.url)
        if doi := next(dois, None):
            edit = Edit(Rule.URL, "url", doi, f"Cite its DOI: {doi}", offer="address")
            yield suggest(case.event, source.citation, edit)


def _preprint(event: Event, outcomes: Sequence[CitationOutcome], run: RunContext) -> RegisteredWork | None:
    """The preprint that an entry describes, if it cites no paper, and any DOI is the preprint's own."""
    works = [each.work for each in outcomes if each.work and _is_confirmed(each)]
    if "/doi" not in event.written or not works or not all(work.record.is_preprint for work in works):
        return None
    preprint = works[0]
    dois = (each.url for each in event.citations if is_doi_resolver(each.url))
    is_own = all(ref.id == preprint.ref.id for doi in dois for ref in run.identify(doi))
    return preprint if is_own else None


def _is_confirmed(outcome: CitationOutcome) -> bool:
    return outcome.registered is not None and not outcome.result.has(Code.AUTHORS_MISMATCH)


def _is_its_publication(case: EventCase, preprint: Record, paper: Record) -> bool:
    """An index may give another preprint's DOI, or merge two works, so its word needs the title too."""
    if paper.is_preprint or paper.is_software or compare_authors(preprint.authors, paper.authors) is Agreement.DIFFER:
        return False
    return bool(preprint.published_as) or any(paper.may_be_cited_as(each.title) for each in case.event.citations)
