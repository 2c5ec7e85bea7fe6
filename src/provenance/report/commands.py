"""The commands that a report prints. They are values, so that no text from a record or the web can pose as one."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from provenance.model.codes import USUAL_TERMS
from provenance.model.report import Answer, Choice

MOST_IDS = 100
_BY_NAME = {
    "waive": "To let CI pass for now",
    "confirm": "If you opened it and it is sound",
    "living": "If it is meant to change",
    "reviewed": "When you have reviewed it",
}


@dataclass(frozen=True, slots=True)
class Command:
    """What it is for, as words that lead up to it, and its arguments."""

    purpose: str
    arguments: tuple[str, ...]

    @property
    def line(self) -> str:
        return shlex.join(("provenance", *self.arguments))


@dataclass(frozen=True, slots=True)
class Commands:
    """Makes commands that run as they are printed."""

    config_file: str = ""  # if it is not the default
    report_file: str = ""  # in which to look ids up; with none, they are looked up in the history
    knows_ids: bool = True  # a pull request's report is kept nowhere

    def plain(self, purpose: str, *arguments: str) -> Command:
        return Command(purpose, (*arguments, *(("--config", self.config_file) if self.config_file else ())))

    def on_the_report(self, purpose: str, *arguments: str) -> Command:
        return self.plain(purpose, *arguments, *(("--from", self.report_file) if self.report_file else ()))

    def to_apply(self, purpose: str, ids: Sequence[str]) -> list[Command]:
        if len(ids) > MOST_IDS:
            purpose += f" (the first {MOST_IDS} of {len(ids):,})"
        return [self.on_the_report(purpose, "apply", *ids[:MOST_IDS])] if self.knows_ids else []

    def to_answer(self, answers: Sequence[Answer]) -> list[Command]:
        """One command for each kind of answer."""
        by_label: dict[str, list[Answer]] = {}
        for answer in answers:
            by_label.setdefault(answer.label, []).append(answer)
        made: list[Command] = []
        for label, alike in by_label.items():
            if choices := [each for each in alike if isinstance(each, Choice)]:
                made += self._to_choose(label, choices)
            else:
                made += self.to_apply(label, [each.id for each in alike])
        return made

    def _to_choose(self, purpose: str, choices: Sequence[Choice]) -> list[Command]:
        """For choices of one kind. Where it can, it names what it is about, and so needs no report."""
        first = choices[0]
        names = [url for choice in choices for url in choice.urls or [choice.event]]
        # By its id, a confirmation covers the text that was shown. And what cannot be printed cannot be copied.
        prefers_id = (first.kind == "confirm" and self.knows_ids) or not names[0].isprintable() or "##[" in names[0]
        if first.kind not in _BY_NAME or prefers_id or len(names) > 1:
            return self.to_apply(_BY_NAME.get(first.kind, purpose), [choice.id for choice in choices])
        reason = ("--reason", USUAL_TERMS[first.kind].reason) if first.kind in USUAL_TERMS else ()
        return [self.plain(_BY_NAME[first.kind], first.kind, *names, *reason)]
