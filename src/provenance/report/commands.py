"""The commands that a report prints. They are values, so that no text from a record or the web can pose as one."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from provenance.model.codes import USUAL_TERMS
from provenance.model.report import Choice

MOST_ARGUMENTS = 100
_PURPOSES = {
    "waive": "To let CI pass for now",
    "confirm": "If you opened it and it is sound",
    "living": "If it is meant to change",
}


@dataclass(frozen=True, slots=True)
class Command:
    """What it is for, as words that lead up to it, and its arguments."""

    purpose: str
    arguments: tuple[str, ...]

    @property
    def line(self) -> str:
        return shlex.join(("provenance", *self.arguments))


_LABELS = {"pin": "Cite it as it was", "quote": "Watch only this passage", "reviewed": "Mark as reviewed"}


def label_of(choice: Choice) -> str:
    return _LABELS[choice.kind]


def to_apply(purpose: str, ids: Sequence[str]) -> Command:
    return Command(purpose, ("apply", *ids[:MOST_ARGUMENTS]))


def to_choose(choices: Sequence[Choice]) -> Command:
    """For choices of one kind. It names the addresses, and so needs no report."""
    kind = choices[0].kind
    if kind == "reviewed":
        return Command("When you have", (kind, choices[0].event))
    urls = [url for choice in choices for url in choice.urls][: MOST_ARGUMENTS if kind == "confirm" else 1]
    return Command(_PURPOSES[kind], (kind, *urls, "--reason", USUAL_TERMS[kind].reason))


def to_dismiss(purpose: str, target: str, report_file: str = "") -> Command:
    source = ("--from", report_file) if report_file else ()
    return Command(purpose, ("dismiss", target, *source, "--reason", USUAL_TERMS["dismiss"].reason))
