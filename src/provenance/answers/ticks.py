"""Carrying out the issue's ticks. Nobody is there to be asked, so a bad tick is left out and the rest go ahead."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from provenance.answers.carry_out import Done, Terms, carry_out, quoted_by
from provenance.answers.selection import routine_dates
from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.model.report import Answer, Choice, Report
from provenance.report.applied import events_now_in, was_reviewed
from provenance.report.formats.markdown import ROUTINE
from provenance.report.offers import contradictions


@dataclass(frozen=True, slots=True)
class Ticked:
    """What became of the ticks."""

    report: Report
    done: Done
    taken: Mapping[str, Sequence[Answer]]  # by the id of their box; only the routine box has several
    left_out: Mapping[str, str]  # why, by id


def carry_out_ticks(ticks: Sequence[str], report: Report, config: Config, terms: Terms, *, dry_run: bool) -> Ticked:
    offered = {answer.id: answer for answer in report.answers}
    stale = f"the check of {report.checked_at.date()} does not offer it; it is done, or its source has changed since"
    left_out = {name: stale for name in ticks if name not in offered and name != ROUTINE}
    answers = [offered[name] for name in ticks if name in offered]
    for answer, rival in contradictions(answers, report.suggestions):
        left_out[answer.id] = f"it contradicts {rival.id}; untick one of them"
    left_out.update(_unquotable(answers))

    taken: dict[str, Sequence[Answer]] = {
        answer.id: [answer]
        for answer in answers
        if answer.id not in left_out and not _is_reviewed_since(answer, report, config)
    }
    if ROUTINE in ticks:
        taken[ROUTINE] = routine_dates(report, config)
    done = carry_out([answer for box in taken.values() for answer in box], report, config, terms, dry_run=dry_run)
    return Ticked(report, done, taken, left_out)


def _unquotable(answers: Sequence[Answer]) -> Iterator[tuple[str, str]]:
    for answer in answers:
        if isinstance(answer, Choice) and answer.kind == "quote":
            try:
                quoted_by(answer)
            except InputError as error:
                yield answer.id, str(error)


def _is_reviewed_since(answer: Answer, report: Report, config: Config) -> bool:
    """A tick stays in the issue after its merge, and must not date the review anew on each later day."""
    if not isinstance(answer, Choice) or answer.kind != "reviewed":
        return False
    return was_reviewed(events_now_in(answer.file, config).get(answer.event, ()), report.checked_at)
