"""The answers that stand with an entry, as a person is offered them: boxes to tick, or commands to run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from provenance.model.report import Answer, Choice, Suggestion
from provenance.report.commands import Command, Commands
from provenance.report.offers import stances

MOST_BOXES = 60  # of one entry; a change to a whole site may have thousands
_LABELS = {
    "waive": "Waive",
    "confirm": "Confirm",
    "living": "Mark as living",
    "dismiss": "Dismiss",
    "reviewed": "Mark as reviewed",
    "pin": "Cite it as it was",
    "quote": "Watch only this passage",
}


@dataclass(frozen=True, slots=True)
class Box:
    """One answer, in words that name its source, with the questions that it settles."""

    answer: Answer
    label: str
    stances: Mapping[str, str]

    @property
    def kind(self) -> str:
        return self.answer.kind if isinstance(self.answer, Choice) else "suggestion"


def box_for(answer: Answer, suggestions: Mapping[str, Suggestion]) -> Box:
    """`suggestions` are the report's, by id."""
    label = _LABELS[answer.kind] if isinstance(answer, Choice) else answer.label
    return Box(answer, label, stances(answer, suggestions))


def alternatives(boxes: Sequence[Box]) -> list[list[Box]]:
    """In groups, of which each holds the answers that exclude one another."""
    groups: list[list[Box]] = []
    for box in boxes:
        rivals = [group for group in groups if any(_contradict(box, other) for other in group)]
        if not rivals:
            groups.append([box])
            continue
        rivals[0] += [*(other for group in rivals[1:] for other in group), box]
        groups = [group for group in groups if not any(group is merged for merged in rivals[1:])]
    return groups


def commands_for(boxes: Sequence[Box], commands: Commands) -> list[Command]:
    """One command for each kind of answer."""
    by_label: dict[str, list[Answer]] = {}
    for box in boxes:
        by_label.setdefault(box.label, []).append(box.answer)
    made: list[Command] = []
    for label, answers in by_label.items():
        if choices := [each for each in answers if isinstance(each, Choice)]:
            made += commands.to_choose(label, choices)
        else:
            made += commands.to_apply(label, [each.id for each in answers])
    return made


def _contradict(one: Box, other: Box) -> bool:
    return any(other.stances.get(question, stance) != stance for question, stance in one.stances.items())
