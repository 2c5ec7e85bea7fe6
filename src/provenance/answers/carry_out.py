"""Carrying out any list of answers. Every command that writes a record or a decision comes here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta

from provenance.answers.edits import FileEdit, apply
from provenance.config.decisions import NewDecisions, Verb, record_decisions, with_decisions
from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.model.codes import USUAL_TERMS
from provenance.model.records import Decision
from provenance.model.report import Answer, Choice, Report, Suggestion
from provenance.report.offers import contradictions, everywhere
from provenance.text.words import counted


@dataclass(frozen=True, slots=True)
class Terms:
    """Why, and for how long, where a person does not want the usual."""

    reason: str | None = None
    days: int | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        if self.until and self.until < datetime.now(UTC).date():
            raise InputError(f"--until {self.until} is in the past")
        if self.reason is not None and not self.reason.strip():
            raise InputError("--reason is empty")

    def decision(self, verb: Verb) -> Decision:
        today, usual = datetime.now(UTC).date(), USUAL_TERMS[verb]
        expires = self.until or today + timedelta(self.days or usual.days)
        return Decision((self.reason or usual.reason).strip(), today, expires)


@dataclass(frozen=True, slots=True)
class Done:
    """What was written, or with a dry run, would be."""

    edits: Sequence[FileEdit]
    decisions: NewDecisions
    decisions_file: FileEdit

    def diff(self) -> Iterator[str]:
        return (line for edit in (*self.edits, self.decisions_file) for line in edit.diff())

    def summary(self, *, dry_run: bool) -> str:
        sentences = []
        if self.edits or not self.decisions:
            applied = counted(sum(len(edit.applied) for edit in self.edits), "suggestion")
            files = counted(sum(bool(edit.applied) for edit in self.edits), "file")
            already = sum(len(edit.already) for edit in self.edits)
            rest = f"; {already:,} already in place" if already else ""
            sentences.append(f"{'Would apply' if dry_run else 'Applied'} {applied} to {files}{rest}.")
        if self.decisions:
            recorded = counted(len(self.decisions), "decision")
            sentences.append(f"{'Would record' if dry_run else 'Recorded'} {recorded} in {self.decisions_file.file}.")
        return " ".join(sentences)


def carry_out(
    answers: Sequence[Answer],
    report: Report | None,
    config: Config,
    terms: Terms | None = None,
    *,
    dry_run: bool = False,
) -> Done:
    """`report` is the one that is answered. With none, a person speaks of what they see today."""
    offered = report.suggestions if report else ()
    for one, other in contradictions(answers, offered):
        raise InputError(f"{one.id} and {other.id} contradict each other; choose one. Nothing was changed")
    decisions = dict(_decisions([each for each in answers if isinstance(each, Choice)], report, terms or Terms()))
    decisions_file = FileEdit("")
    if decisions:  # first, so that a file which cannot take them stops everything
        file, text = with_decisions(config.decisions, decisions)
        decisions_file = FileEdit(text, file=config.decisions.as_posix(), before=file.text * config.decisions.exists())
        if not dry_run:
            record_decisions(config.decisions, decisions)
    accepted = everywhere(offered, [each for each in answers if isinstance(each, Suggestion)])
    edits = list(apply(report, accepted, config, dry_run=dry_run)) if report else []
    return Done(edits, decisions, decisions_file)


def _decisions(
    choices: Sequence[Choice], report: Report | None, terms: Terms
) -> Iterator[tuple[tuple[Verb, str], Decision]]:
    targets = dict.fromkeys(choice.target for choice in choices if choice.kind == "dismiss")
    if report:  # an offer is dismissed wherever it is made
        dismissed = [each for each in report.suggestions if each.id in targets]
        targets |= dict.fromkeys(each.id for each in everywhere(report.suggestions, dismissed))
    yield from ((("dismiss", target), terms.decision("dismiss")) for target in targets)
    for choice in (choice for choice in choices if choice.kind != "dismiss"):
        decision = terms.decision(choice.kind)
        if choice.kind == "confirm":
            decision = replace(decision, seen=choice.text_id, checked_at=report.checked_at if report else None)
        yield from (((choice.kind, url), decision) for url in choice.urls)
