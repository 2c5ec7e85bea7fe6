"""The answers that a rule has had so far."""

from collections.abc import Callable
from typing import Any, TypeVar

from provenance.model.questions import Question

A = TypeVar("A")
B = TypeVar("B")


class Unanswered(Exception):
    """A rule needs an answer that it does not have yet. The caller gets it, and runs the rule again."""

    def __init__(self, question: Question[Any]) -> None:
        self.question = question


class Evidence:
    """Answers by question. A rule reads `evidence[question]` as if every answer were there."""

    def __init__(self, answers: dict[Question[Any], Any] | None = None) -> None:
        self._answers = answers or {}
        self.bugs: list[Exception] = []  # met by `attempt`, for whoever runs the rule to log

    def __getitem__(self, question: Question[A]) -> A:
        """An exception in answering is raised here, so that it costs only the part that asked."""
        if question not in self._answers:
            raise Unanswered(question)
        answer: A | Exception = self._answers[question]
        if isinstance(answer, Exception):
            raise answer
        return answer

    def plus(self, question: Question[A], answer: A | Exception) -> "Evidence":
        return Evidence({**self._answers, question: answer})

    def attempt(self, part: Callable[[], A], instead: B) -> A | B:
        """Runs a part of a rule. If a bug of ours ends it, the rule goes on with `instead`."""
        try:
            return part()
        except Unanswered:
            raise
        except Exception as error:
            self.bugs.append(error)
            return instead
