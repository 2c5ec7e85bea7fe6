"""A review: what is open, in the report's order, and the answers that each thing admits. It needs no terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from provenance.answers.carry_out import Done, Terms, carry_out
from provenance.answers.selection import routine_dates
from provenance.config.keys import Config
from provenance.model.codes import Code, Rule
from provenance.model.report import Answer, Choice, Report, Suggestion
from provenance.report.applied import without_answered
from provenance.report.entries import AnyEntry, Entry
from provenance.report.files import plain_outline
from provenance.report.offers import contradictions

_DONE = {
    "dismiss": "dismissed",
    "confirm": "confirmed",
    "waive": "waived",
    "living": "marked as living",
    "reviewed": "marked as reviewed",
    "pin": "pinned",
    "quote": "quoted",
}


@dataclass(frozen=True, slots=True)
class Item:
    """One thing to decide about an entry: a suggestion, two of which only one can be taken, or none."""

    entry: AnyEntry
    offers: Sequence[Suggestion]
    choices: Sequence[Choice]

    def of_kind(self, kind: str) -> list[Choice]:
        return [choice for choice in self.choices if choice.kind == kind]


class Review:
    """Carries out each answer as it is given, and keeps count."""

    def __init__(self, report: Report, config: Config) -> None:
        self._report, self._config = report, config
        self.outline = plain_outline(without_answered(report, config), config)
        self.tally: Counter[str] = Counter()
        self._given: list[Answer] = []

    def items(self) -> list[Item]:
        return [item for entry in self.outline.open_entries for item in self._items_of(entry)]

    def is_settled(self, item: Item) -> bool:
        """Whether an answer that was given a moment ago leaves nothing to decide."""
        answers: Sequence[Answer] = item.offers or item.choices
        offered = self._report.suggestions
        settled = [each in self._given or any(contradictions([*self._given, each], offered)) for each in answers]
        return bool(settled) and all(settled)

    def due_dates(self) -> list[Suggestion]:
        trial = self.try_out(routine_dates(self._report, self._config))
        return [suggestion for edit in trial.edits for suggestion in edit.applied]

    def try_out(self, answers: Sequence[Answer]) -> Done:
        return carry_out(answers, self._report, self._config, dry_run=True)

    def give(self, answers: Sequence[Answer], reason: str | None = None) -> Done:
        """The answers are all of one kind."""
        done, first = carry_out(answers, self._report, self._config, Terms(reason)), answers[0]
        applied = sum(len(edit.applied) for edit in done.edits)
        if done.edits and not applied:
            self.tally["left alone"] += 1
            return done
        self._given += answers
        if isinstance(first, Choice):
            self.tally[_DONE[first.kind]] += 1
        else:
            self.tally.update({"refreshed": applied} if first.approval == "routine" else {"accepted": 1})
        return done

    def _items_of(self, entry: AnyEntry) -> Iterator[Item]:
        dismissals = self.outline.dismissals
        rivals: dict[str, list[Suggestion]] = {}
        # Mending an address comes first, since it may make a lower level needless.
        for suggestion in sorted(entry.suggestions, key=lambda each: not each.offer):
            rivals.setdefault(suggestion.replaces or suggestion.id, []).append(suggestion)
        for offers in rivals.values():
            choices = [dismissals[offer.id] for offer in offers]
            if isinstance(entry, Entry):
                choices += [each for each in entry.choices if each.kind != "pin" or each.event == offers[0].event]
                if offers[0].rule is Rule.ACCEPT_CHANGE and not entry.choices_of("living"):
                    choices.append(Choice("", "living", urls=(entry.url,)))
            yield Item(entry, offers, choices)
        if isinstance(entry, Entry):
            if not rivals:
                yield Item(entry, (), entry.choices)
            return
        for finding in entry.open_findings:
            reviews = entry.choices if finding.code is Code.REVIEW_DUE else ()
            alone = replace(entry, findings=(finding,), suggestions=())
            dismissal = dismissals.get(finding.id)  # an inconclusive check offers no choices
            yield Item(alone, (), [*reviews, dismissal] if dismissal else reviews)
