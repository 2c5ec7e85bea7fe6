"""The terminal loop over open suggestions."""

import webbrowser
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from provenance.answers.decide import confirm, decision, dismiss, mark_living, waive
from provenance.answers.edits import FileEdit, apply, load_report
from provenance.cli.options import CONFIRMED_DAYS, DISMISSED_DAYS, LIVING_DAYS, WAIVED_DAYS
from provenance.cli.screen import Screen
from provenance.config.decisions import load_decisions
from provenance.config.keys import Config
from provenance.model.codes import Rule
from provenance.model.report import Report, Step, Suggestion
from provenance.records.vetting import HISTORY
from provenance.report.applied import without_applied
from provenance.report.entries import Entry
from provenance.report.escaping import href
from provenance.report.formats.terminal import entry_lines
from provenance.report.offers import everywhere, one_of_each
from provenance.report.outline import ReportOptions, outline_of
from provenance.text.urls import without_fragment
from provenance.text.words import counted


def review_suggestions(source: Path | None, config: Config) -> None:
    _Review(load_report(source, config, diffs=True), config).run()


class _Review:
    def __init__(self, report: Report, config: Config) -> None:
        self.report, self.config, self.screen = report, config, Screen()
        self.outline = outline_of(report, ReportOptions(config.language))
        self.entries = {
            url: entry for section in self.outline.sections for entry in section.entries for url in entry.urls
        }
        self.today = datetime.now(UTC).date()
        self.tally: Counter[str] = Counter()

    def run(self) -> None:
        dismissed = load_decisions(self.config.decisions, self.today).dismissed
        waiting = one_of_each(
            s
            for s in without_applied(self.report, self.config).suggestions
            if s.approval == "editor" and s.id not in dismissed
        )
        questions: dict[str, list[Suggestion]] = {}
        for suggestion in sorted(waiting, key=self.seriousness):
            questions.setdefault(suggestion.replaces or suggestion.id, []).append(suggestion)
        try:
            for number, offers in enumerate(questions.values(), 1):
                if self.present(offers, f"{number} of {len(questions)}"):
                    self.tally[self.decide(*offers)] += 1
            self.offer_routine([each for each in self.outline.routine if each.id not in dismissed])
        except (EOFError, KeyboardInterrupt):
            self.screen.say()
        done = ", ".join(f"{count} {verb}" for verb, count in self.tally.items())
        if self.tally.keys() - {"skipped", "left alone"}:
            done += ". See `git diff`, then commit"
        self.screen.say(
            f"{done}." if done else "Nothing was changed." if waiting else "No suggestion awaits an editor."
        )

    def seriousness(self, suggestion: Suggestion) -> tuple[int, bool]:
        """As in the report. Mending an address comes first, since it may make a lower level needless."""
        entries = filter(None, (self.entries.get(without_fragment(url)) for url in suggestion.urls))
        return min((entry.rank[0] for entry in entries), default=3), not suggestion.offer

    def edits(self, suggestion: Suggestion, *, dry_run: bool) -> list[FileEdit]:
        return list(apply(self.report, everywhere(self.report, [suggestion]), self.config, dry_run=dry_run))

    def show_edits(self, suggestion: Suggestion) -> None:
        for edit in self.edits(suggestion, dry_run=True):
            self.screen.show_diff(edit.diff())

    def present(self, offers: Sequence[Suggestion], position: str) -> bool:
        """False if there is nothing to decide, because the record has changed since the check."""
        screen, first = self.screen, offers[0]
        screen.say()
        label = first.rule.label if offers[1:] else first.label
        screen.say(f"[{position}] {label}: {self.outline.event_title(first.event)}", "bold")
        trials = self.edits(first, dry_run=True)
        if not any(edit.applied for edit in trials):
            self.say_refusals(trials)
            return False
        for url in first.urls:
            if entry := self.entries.get(without_fragment(url)):
                screen.show(entry_lines(self.outline, entry, screen.width, advise=False))
            else:
                screen.say(f"Alive {url}", indent=2)
        for number, offer in enumerate(offers, 1):
            screen.say(f"[{number}] {offer.message}" if offers[1:] else offer.message)
            self.show_edits(offer)
        return True

    def say_refusals(self, edits: Sequence[FileEdit]) -> None:
        for edit in edits:
            for _, why in edit.refused:
                self.screen.say(f"{edit.file}: {why}", "yellow")

    def decide(self, suggestion: Suggestion, other: Suggestion | None = None) -> str:
        entry = self.entries.get(without_fragment(suggestion.urls[0])) if suggestion.urls else None
        keys = _keys(suggestion, other, entry)
        while True:
            answer = input(f"{', '.join(keys)}? ").strip().lower()[:1]
            if not any(f"[{answer}]" in key for key in keys):
                continue
            if answer in "a12":
                edits = self.edits(other if other and answer == "2" else suggestion, dry_run=False)
                self.say_refusals(edits)
                return "accepted" if any(edit.applied for edit in edits) else "left alone"
            if answer == "r":
                suggestion = replace(suggestion, patch=tuple(map(_reworded, suggestion.patch)))
                self.show_edits(suggestion)
            if answer == "d" and (reason := input("Why? ").strip()):
                for offer in filter(None, (suggestion, other)):
                    dismiss(offer.id, self.report, decision(reason, DISMISSED_DAYS), self.config)
                return "dismissed"
            if answer == "c" and entry and (reason := input("What did you see? ").strip()):
                confirm(entry.urls, None, decision(reason, CONFIRMED_DAYS), self.config)
                return "confirmed"
            if answer == "w" and entry and (reason := input("Why? ").strip()):
                waive(entry.url, decision(reason, WAIVED_DAYS), self.config)
                return "waived"
            if answer == "l" and entry:
                mark_living(entry.url, decision("It is meant to change", LIVING_DAYS), self.config)
                return "marked as living"
            if answer == "s":
                return "skipped"
            if answer == "q":
                raise EOFError
            if answer == "o":
                for offer in filter(None, (suggestion, other)):
                    self.open(offer)

    def open(self, suggestion: Suggestion) -> None:
        proposed = [str(step.value) for step in suggestion.patch if step.op == "replace" and step.path.endswith("/url")]
        for url in filter(None, map(href, proposed or suggestion.urls)):
            if not webbrowser.open(url):
                self.screen.say(f"No browser could be opened for {url}")

    def offer_routine(self, routine: list[Suggestion]) -> None:
        due = [each for edit in apply(self.report, routine, self.config, dry_run=True) for each in edit.applied]
        if due and input(f"\nRefresh {counted(len(due), 'routine date')} too? [y/N] ").strip().lower().startswith("y"):
            edits = apply(self.report, due, self.config, dry_run=False)
            self.tally["refreshed"] = sum(len(edit.applied) for edit in edits)


def _keys(suggestion: Suggestion, other: Suggestion | None, entry: Entry | None) -> list[str]:
    offered = {
        "[a]ccept": not other,
        "take [1] the new address": other,
        "[2] the copy": other,
        "[r]eword the note": any(step.path == HISTORY for step in suggestion.patch),
        "[d]ismiss": True,
        "[c]onfirm": entry and entry.tone in ("warning", "unknown"),
        "[w]aive": entry and any(result.fails for result in entry.results),
        "mark as [l]iving": entry and (entry.changes_often or suggestion.rule is Rule.ACCEPT_CHANGE),
    }
    return [*(key for key, applies in offered.items() if applies), "[s]kip", "[o]pen in browser", "[q]uit"]


def _reworded(step: Step) -> Step:
    if step.path != HISTORY:
        return step
    note = {
        name: input(f"Note in {name} (Enter keeps it): ").strip() or old for name, old in step.value["note"].items()
    }
    return replace(step, value={**step.value, "note": note})
