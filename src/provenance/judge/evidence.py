"""The answers that a rule has had so far."""

from typing import Any, TypeVar

from provenance.model.questions import Question

A = TypeVar("A")


class Unanswered(Exception):
    """A rule needs an answer that it does not have yet. The caller gets it, and runs the rule again."""

    def __init__(self, question: Question[Any]) -> None:
        self.question = question


class Evidence:
    """Answers by question. A rule reads `evidence[question]` as if every answer were there."""

    def __init__(self, answers: dict[Question[Any], Any] | None = None) -> None:
        self._answers = answers or {}

    def __getitem__(self, question: Question[A]) -> A:
        if question not in self._answers:
            raise Unanswered(question)
        answer: A = self._answers[question]
        return answer

    def plus(self, question: Question[A], answer: A) -> "Evidence":
        return Evidence({**self._answers, question: answer})
