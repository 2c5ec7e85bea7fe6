"""Carrying out the issue's ticks. Nobody is there to be asked, so a bad tick is left out and the rest go ahead."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from provenance.answers.carry_out import Done, Terms, carry_out, quoted_by
from provenance.answers.selection import routine_dates
from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.files.textfile import Unreadable, decode, read_bytes
from provenance.model.report import Answer, Choice, Report
from provenance.records.formats import parse
from provenance.records.interface import ReadOptions
from provenance.records.patching import events_by_id
from provenance.report.formats.markdown import ROUTINE
from provenance.report.offers import stances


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
    left_out |= dict(_contradictory(answers, report)) | dict(_unquotable(answers))

    taken: dict[str, Sequence[Answer]] = {
        answer.id: [answer]
        for answer in answers
        if answer.id not in left_out and not _is_reviewed_since(answer, report, config)
    }
    if ROUTINE in ticks:
        taken[ROUTINE] = routine_dates(report, config)
    done = carry_out([answer for box in taken.values() for answer in box], report, config, terms, dry_run=dry_run)
    return Ticked(report, done, taken, left_out)


def _contradictory(answers: Sequence[Answer], report: Report) -> Iterator[tuple[str, str]]:
    """Every answer to a question that was answered in two ways."""
    suggestions = {each.id: each for each in report.suggestions}
    given: dict[str, dict[str, str]] = {}
    for answer in answers:
        for question, stance in stances(answer, suggestions).items():
            given.setdefault(question, {})[answer.id] = stance
    for by_id in given.values():
        for name, stance in by_id.items():
            if rival := next((other for other in by_id if by_id[other] != stance), None):
                yield name, f"it contradicts {rival}; untick one of them"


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
    try:
        document = parse(decode(read_bytes(Path(answer.file))).text, answer.file, ReadOptions.of(config))
    except (Unreadable, OSError, ValueError):
        return False  # the edit itself says what is wrong with the file
    trails = (event.trail("/editorial/last_reviewed") for event in events_by_id(document).get(answer.event, ()))
    days = (str(trail[-1].value) for trail in trails if trail)
    return any(day[:4].isdecimal() and day >= str(report.checked_at.date()) for day in days)
