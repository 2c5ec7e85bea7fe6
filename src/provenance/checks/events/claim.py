"""The claim's figures against the sources. One is doubted only if every source was read in full."""

from collections.abc import Iterator

from provenance.checks.events.interface import EventCase
from provenance.checks.interface import Gap
from provenance.model.codes import Code, Reason
from provenance.model.questions import Quote
from provenance.model.report import Figure, Finding
from provenance.text.numbers import claimed, passages
from provenance.text.sentences import split_sentences


def compare_figures(case: EventCase) -> Iterator[Figure | Finding | Gap]:
    claim = case.event.claim.get("en", "")
    wanted = claimed(claim)
    if not wanted:
        return
    found: dict[int, tuple[str, str]] = {}
    read_in_full = set()
    for url, quoted, is_whole in _texts(case, claim):
        found = {start: (url, passage) for start, passage in (quoted or {}).items()} | found
        if is_whole and quoted is not None:
            read_in_full.add(url)
        if len(found) == len(wanted):
            break
    yield from (Figure(each.text, each.start, *found.get(each.start, ())) for each in wanted)
    missing = ", ".join(dict.fromkeys(each.text for each in wanted if each.start not in found))
    said_already = any(each.has(Code.FIGURE_GONE) for _, each in case.sources)
    if not missing or not case.sources or said_already:
        return
    if all(each.url in read_in_full for each, _ in case.sources):
        yield case.finding(
            Code.FIGURE_UNSUPPORTED, f"The claim cites {missing}, and none of its sources does.", missing
        )
    else:
        yield Gap("a figure of the claim was not found, and not every source was read in full")


def _texts(case: EventCase, claim: str) -> Iterator[tuple[str, dict[int, str] | None, bool]]:
    """Each text's address, its passages, and whether it is the whole source. The costliest come last."""
    papers = [(citation.url, each.work[1]) for citation, each in case.sources if each.work]
    for url, record in papers:
        described = [text for each in record.versions for text in (*each.titles, *split_sentences(each.abstract))]
        yield url, passages(claim, described), False
    for citation, outcome in case.citations:
        result = outcome.result
        if result.reason is Reason.READ and result.snapshot:
            yield citation.url, case.evidence[Quote(citation.url, claim, result.snapshot)], not outcome.is_landing_page
    for url, record in papers:
        if case.run.thorough and record.full_text:
            yield url, case.evidence[Quote(record.full_text, claim)], True
