"""When to stop asking a slow or failing service for the rest of a run."""

import asyncio
import time
from typing import TypeVar

from provenance.model.registries import Unavailable

MOST_FAILURES = 3  # in a row
T = TypeVar("T")


class Budget:
    """The time that one job may take, counted from its first request, and the failures that it will bear."""

    def __init__(self, seconds: float) -> None:
        self.turn = asyncio.Lock()  # a request holds it, so that the next one knows how that went
        self._seconds = seconds
        self._deadline: float | None = None
        self._failures = 0
        self._last_failure = ""

    def why_stop(self, wait: float = 0) -> str | None:
        """Why no request should start `wait` seconds from now, or None if one may."""
        if self._deadline is None:
            self._deadline = time.monotonic() + self._seconds
        if self._failures >= MOST_FAILURES:
            return self._last_failure
        return "the time budget ran out" if time.monotonic() + wait >= self._deadline else None

    def succeeded(self) -> None:
        self._failures = 0

    def failed(self, why: str, weight: int = 1) -> None:
        self._failures += weight
        self._last_failure = why

    def noted(self, answer: T, weight: int = 1) -> T:
        """Counts an answer as a failure or a success, and hands it on."""
        if isinstance(answer, Unavailable):
            self.failed(answer.why, weight)
        else:
            self.succeeded()
        return answer
