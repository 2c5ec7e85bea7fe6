"""Carrying out any list of answers. Every command that writes a record or a decision comes here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta

from provenance.answers.edits import FileEdit, apply
from provenance.config.decisions import (
    NewDecisions,
    Subject,
    Verb,
    check_quote,
    load_decisions,
    record_decisions,
    with_decisions,
)
from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.model.codes import USUAL_TERMS, Rule
from provenance.model.records import Decision
from provenance.model.report import Answer, Choice, Report, Step, Suggestion
from provenance.report.offers import contradictions, everywhere
from provenance.text.urls import without_fragment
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
        days = self.days or usual.days
        expires = self.until or (today + timedelta(days) if days else None)
        return Decision((self.reason or usual.reason).strip(), today, expires)


@dataclass(frozen=True, slots=True)
class Done:
    """What was written, or with a dry run, would be."""

    edits: Sequence[FileEdit]
    decisions: NewDecisions
    decisions_file: FileEdit
    decided_already: int

    def diff(self) -> Iterator[str]:
        return (line for edit in (*self.edits, self.decisions_file) for line in edit.diff())

    def summary(self, *, dry_run: bool) -> str:
        sentences = []
        if self.edits or self.decided_already or not self.decisions:
            applied = counted(sum(len(edit.applied) for edit in self.edits), "suggestion")
            files = counted(sum(bool(edit.applied) for edit in self.edits), "file")
            already = sum(len(edit.already) for edit in self.edits) + self.decided_already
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
    choices = [each for each in answers if isinstance(each, Choice)]
    accepted = everywhere(offered, [each for each in answers if isinstance(each, Suggestion)])
    accepted += [_as_edit(choice) for choice in choices if choice.kind in ("pin", "reviewed")]
    terms = terms or Terms()
    decisions = dict(_decisions(choices, report, terms))
    already = _made_since(report, decisions, config, is_restated=terms != Terms()) if report and decisions else set()
    decisions = {subject: decision for subject, decision in decisions.items() if subject not in already}
    decisions |= dict.fromkeys(_quotes_that_move(accepted, config), terms.decision("quote"))
    decisions_file = FileEdit("")
    if decisions:  # first, so that a file which cannot take them stops everything
        file, text = with_decisions(config.decisions, decisions)
        before = file.text if config.decisions.exists() else ""
        decisions_file = FileEdit(text, file=config.decisions.as_posix(), before=before)
        if not dry_run:
            record_decisions(config.decisions, decisions)
    edits = list(apply(report, accepted, config, dry_run=dry_run))
    return Done(edits, decisions, decisions_file, len(already))


def _as_edit(choice: Choice) -> Suggestion:
    rule, patch = Rule.URL, choice.patch
    if choice.kind == "reviewed":
        rule, patch = Rule.REVIEWED, (Step("replace", "/editorial/last_reviewed", str(datetime.now(UTC).date())),)
    return Suggestion(choice.id, choice.event, rule, "editor", choice.message, patch, choice.file, choice.urls)


def _decisions(choices: Sequence[Choice], report: Report | None, terms: Terms) -> Iterator[tuple[Subject, Decision]]:
    targets = dict.fromkeys(choice.target for choice in choices if choice.kind == "dismiss")
    if report:  # an offer is dismissed wherever it is made
        dismissed = [each for each in report.suggestions if each.id in targets]
        targets |= dict.fromkeys(each.id for each in everywhere(report.suggestions, dismissed))
    yield from ((("dismiss", target, ""), terms.decision("dismiss")) for target in targets)
    for choice in choices:
        if choice.kind == "dismiss" or choice.kind == "pin" or choice.kind == "reviewed":
            continue
        decision = terms.decision(choice.kind)
        if choice.kind == "confirm":
            checked_at, saved = (report.checked_at, "") if report else (None, choice.value)
            decision = replace(decision, seen=choice.text_id, checked_at=checked_at, saved=saved)
        text = quoted_by(choice) if choice.kind == "quote" else ""
        yield from (((choice.kind, url, text), decision) for url in choice.urls)


def _made_since(report: Report, decisions: NewDecisions, config: Config, *, is_restated: bool) -> set[Subject]:
    """Answering an old report must not undo or renew a later decision, unless the person states its terms anew."""
    made = load_decisions(config.decisions)

    def is_made(verb: Verb, target: str, text: str) -> bool:
        if verb == "confirm":
            other = made.confirmed.get(target)
            if other and other.checked_at:
                return other.checked_at >= report.checked_at
            return other is not None and other.decided > report.checked_at.date()
        in_force = {"dismiss": made.dismissed, "waive": made.waived, "living": made.living}
        return not is_restated and (text in made.quoted.get(target, ()) if text else target in in_force[verb])

    return {subject for subject in decisions if is_made(*subject)}


def quoted_by(choice: Choice) -> str:
    if not choice.value:  # the history keeps no page text
        raise InputError(
            f"the passage for {choice.id} is in no snapshot here; name the check's JSON report with --from"
        )
    try:
        return check_quote(choice.value)
    except ValueError as error:
        raise InputError(f"{choice.id}: {error}") from None


def _quotes_that_move(edits: Sequence[Suggestion], config: Config) -> Iterator[Subject]:
    """An address's quotes go with it to its new one, or nothing would watch them there."""
    moves = [
        (without_fragment(url), without_fragment(str(step.value)))
        for edit in edits
        for url in edit.urls
        for step in edit.patch
        if edit.rule is Rule.URL and step.op == "replace"
    ]
    quoted = load_decisions(config.decisions).quoted if moves else {}
    for old, new in moves:
        yield from (("quote", new, text) for text in quoted.get(old, ()) if text not in quoted.get(new, ()))
