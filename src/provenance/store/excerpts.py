"""What has been looked up in snapshots, so that none is parsed twice for one question.

Excerpts are page text, so they lie beside the snapshots and never in the database. Losing them costs only time.
"""

import json
from collections.abc import Collection
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import TypeAdapter, ValidationError

from provenance.files.atomic import write_atomically
from provenance.model.excerpts import AboutText, SourceText
from provenance.model.web import EXTRACTOR
from provenance.text.words import short_hash
from provenance.version import VERSION

A = TypeVar("A")
FILE = "excerpts.json"
_MADE_BY = f"{VERSION} {EXTRACTOR}"  # another release may find other excerpts


class Excerpts:
    """Answers by snapshot and question."""

    def __init__(self, folder: Path | None = None) -> None:
        """With no folder, they last for one run."""
        self._path = folder and folder / FILE
        self._is_changed = False

    @cached_property
    def _answers(self) -> dict[str, dict[str, Any]]:
        try:
            stored = json.loads(self._path.read_bytes())[_MADE_BY] if self._path else {}
            return {name: dict(answers) for name, answers in stored.items()}
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return {}

    def get(self, snapshot: str, question: AboutText[A]) -> A | None:
        try:
            answer: A = _adapter(question).validate_python(self._answers[snapshot][_key(question)])
        except (KeyError, ValidationError):
            return None
        return answer

    def put(self, snapshot: str, question: AboutText[A], answer: A) -> None:
        stored = _adapter(question).dump_python(answer, mode="json")
        self._answers.setdefault(snapshot, {})[_key(question)] = stored
        self._is_changed = True

    def keep_only(self, snapshots: Collection[str]) -> None:
        for snapshot in self._answers.keys() - snapshots:
            del self._answers[snapshot]
            self._is_changed = True

    def save(self) -> None:
        if self._path and self._is_changed:
            write_atomically(self._path, json.dumps({_MADE_BY: self._answers}).encode())
            self._is_changed = False


def _key(question: AboutText[Any]) -> str:
    return short_hash(repr(replace(question, text=SourceText(""))))


def _adapter(question: Any) -> TypeAdapter[Any]:
    """For the type of answer that the question's class declares."""
    return _adapter_for(get_args(question.__orig_bases__[0])[0])


_adapter_for = cache(TypeAdapter)
