"""The claim's figures against the sources. One is doubted only if every source was read in full."""

from collections.abc import Iterator

from provenance.checks.events.interface import EventCase
from provenance.checks.interface import Gap
from provenance.model.codes import Code, Reason
from provenance.model.excerpts import FindFigures, SourceText
from provenance.model.registries import Record, Ref
from provenance.model.report import Figure, Finding
from provenance.text.numbers import claimed
from provenance.text.passages import figure_passages
from provenance.text.sentences import whole_sentences

FigurePassages = dict[int, tuple[str, bool]]


def compare_figures(case: EventCase) -> Iterator[Figure | Finding | Gap]:
    claim = case.event.claim.get("en", "")
    wanted = claimed(claim)
    if not wanted:
        return
    borne_out: dict[int, Figure] = {}
    read_in_full = set()

    def take(url: str, passages: FigurePassages | None, *, is_whole: bool) -> None:
        """A sentence that resembles the claim outranks a number that stands anywhere else."""
        if is_whole and passages is not None:
            read_in_full.add(url)
        for each in wanted:
            passage, resembles = (passages or {}).get(each.start, ("", False))
            if passage and (each.start not in borne_out or (resembles and not borne_out[each.start].resembles_claim)):
                borne_out[each.start] = Figure(each.text, each.start, url, passage, resembles)

    # The costliest texts come last.
    papers = [(source.url, *source.outcome.work) for source in case.sources if source.outcome.work]
    for url, _, record in papers:
        take(url, figure_passages(claim, _descriptions(record)), is_whole=False)
    for cited in case.citations:
        is_settled = len(borne_out) == len(wanted) and all(each.resembles_claim for each in borne_out.values())
        if not is_settled and cited.result.reason is Reason.READ and cited.result.snapshot:
            text = SourceText(cited.url, cited.result.snapshot, is_current=True)
            take(cited.url, case.evidence[FindFigures(text, claim)], is_whole=not cited.outcome.is_landing_page)
    for url, ref, record in papers:
        full_text = _full_text(ref, record)
        if full_text and case.run.thorough and len(borne_out) < len(wanted):
            take(url, case.evidence[FindFigures(SourceText(full_text), claim)], is_whole=True)

    yield from (borne_out.get(each.start, Figure(each.text, each.start)) for each in wanted)
    missing = ", ".join(dict.fromkeys(each.text for each in wanted if each.start not in borne_out))
    said_already = any(source.result.has(Code.FIGURE_GONE) for source in case.sources)
    if not missing or not case.sources or said_already:
        return
    if all(source.url in read_in_full for source in case.sources):
        message = f"The claim cites {missing}, and none of its sources does."
        yield case.finding(Code.FIGURE_UNSUPPORTED, message, missing)
    else:
        yield Gap("a figure of the claim was not found, and not every source was read in full")


def _descriptions(record: Record) -> Iterator[str]:
    for version in record.versions:
        yield from (*version.titles, *whole_sentences(" ".join(version.abstract.split())))


def _full_text(ref: Ref, record: Record) -> str:
    """The address of the version that the source's address leads to."""
    versions = [each for each in record.versions if ref.version in (None, each.number)]
    return versions[-1].full_text if versions else ""
