"""A review: what is open, most serious first, and the answers that each thing admits. It needs no terminal."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from provenance.answers.carry_out import Done, Terms, carry_out
from provenance.answers.selection import routine_dates
from provenance.config.decisions import load_decisions
from provenance.config.keys import Config
from provenance.model.codes import Rule
from provenance.model.report import Answer, Choice, Report, Suggestion
from provenance.report.applied import without_applied
from provenance.report.entries import Entry
from provenance.report.offers import one_of_each
from provenance.report.outline import ReportOptions, outline_of
from provenance.text.urls import without_fragment

_DONE = {
    "dismiss": "dismissed",
    "confirm": "confirmed",
    "waive": "waived",
    "living": "marked as living",
    "pin": "pinned",
    "quote": "quoted",
}


@dataclass(frozen=True, slots=True)
class Item:
    """One thing to decide: a suggestion, or two of which only one can be taken, and what else can be said to it."""

    offers: Sequence[Suggestion]
    choices: Sequence[Choice]

    def of_kind(self, kind: str) -> list[Choice]:
        return [choice for choice in self.choices if choice.kind == kind]


class Review:
    """Carries out each answer as it is given, and keeps count."""

    def __init__(self, report: Report, config: Config) -> None:
        self._report, self._config = report, config
        self.outline = outline_of(report, ReportOptions(config.language))
        self._entries = {url: entry for entry in self.outline.entries for url in entry.urls}
        self.tally: Counter[str] = Counter()

    def items(self) -> list[Item]:
        dismissed = load_decisions(self._config.decisions, datetime.now(UTC).date()).dismissed
        waiting = without_applied(self._report, self._config).suggestions
        waiting_for_editors = one_of_each(s for s in waiting if s.approval == "editor" and s.id not in dismissed)
        rivals: dict[str, list[Suggestion]] = {}
        for suggestion in sorted(waiting_for_editors, key=self._seriousness):
            rivals.setdefault(suggestion.replaces or suggestion.id, []).append(suggestion)
        return [Item(offers, self._choices_beside(offers)) for offers in rivals.values()]

    def due_dates(self) -> list[Suggestion]:
        trial = self.try_out(routine_dates(self._report, self._config))
        return [suggestion for edit in trial.edits for suggestion in edit.applied]

    def entry_of(self, url: str) -> Entry | None:
        return self._entries.get(without_fragment(url))

    def try_out(self, answers: Sequence[Answer]) -> Done:
        return carry_out(answers, self._report, self._config, dry_run=True)

    def give(self, answers: Sequence[Answer], reason: str | None = None) -> Done:
        """The answers are all of one kind."""
        done, first = carry_out(answers, self._report, self._config, Terms(reason)), answers[0]
        applied = sum(len(edit.applied) for edit in done.edits)
        if done.edits and not applied:
            self.tally["left alone"] += 1
        elif isinstance(first, Choice):
            self.tally[_DONE[first.kind]] += 1
        else:
            self.tally.update({"refreshed": applied} if first.approval == "routine" else {"accepted": 1})
        return done

    def _choices_beside(self, offers: Sequence[Suggestion]) -> list[Choice]:
        choices = [self.outline.dismissals[offer.id] for offer in offers]
        entry = self.entry_of(offers[0].urls[0]) if offers[0].urls else None
        if entry:
            choices += [each for each in entry.choices if each.kind != "pin" or each.event == offers[0].event]
            if offers[0].rule is Rule.ACCEPT_CHANGE and not entry.choices_of("living"):
                choices.append(Choice("", "living", urls=(entry.url,)))
        return choices

    def _seriousness(self, suggestion: Suggestion) -> tuple[int, bool]:
        """As in the report. Mending an address comes first, since it may make a lower level needless."""
        entries = filter(None, map(self.entry_of, suggestion.urls))
        return min((entry.rank[0] for entry in entries), default=3), not suggestion.offer
