"""Accepted suggestions to edited record files."""

import contextlib
import difflib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from provenance.config.keys import Config
from provenance.files.atomic import sole_writer, write_atomically
from provenance.files.textfile import Unreadable, decode, read_bytes
from provenance.model.report import Report, Suggestion
from provenance.records.interface import ReadOptions, Refused
from provenance.records.patching import NewUrls, Patched, patched


@dataclass
class FileEdit(Patched):
    """What became of the suggestions for one file."""

    file: str = ""
    before: str = ""

    def failed(self, named_ids: Sequence[str]) -> bool:
        """A routine date on a record that someone has since edited is nobody's failure."""
        return any(suggestion.id in named_ids or not self.before for suggestion, _ in self.refused)

    def diff(self) -> Iterator[str]:
        old, new = (_lines(text) for text in (self.before, self.text))
        return difflib.unified_diff(old, new, f"a/{self.file}", f"b/{self.file}", lineterm="")


def apply(report: Report | None, chosen: Sequence[Suggestion], config: Config, *, dry_run: bool) -> Iterator[FileEdit]:
    """Each file is written once, with all of its suggestions that could be applied."""
    files = {result.event: result.file for result in report.citations} if report else {}
    moves: dict[str, dict[str, list[str]]] = {}
    for move in report.answers if report else ():
        for step in (step for step in move.patch if step.op == "replace" and step.path.endswith("/url")):
            moves.setdefault(move.event, {}).setdefault(step.path, []).append(str(step.value))
    by_file: dict[str, list[Suggestion]] = {}
    for suggestion in chosen:
        by_file.setdefault(suggestion.file or files.get(suggestion.event, ""), []).append(suggestion)
    roots = [path.resolve() for path in (Path(), *config.records)]
    locked = None  # a folder is locked and cleared once, however many of its files are edited
    with contextlib.ExitStack() as lock:
        for name, suggestions in by_file.items():
            try:
                path = _record_path(name, roots)
                if not dry_run and path.parent != locked:
                    lock.close()
                    lock.enter_context(sole_writer(path.parent))
                    locked = path.parent
                edit = _edit(name, path, suggestions, moves, config, dry_run=dry_run)
            except (Refused, Unreadable, OSError) as error:
                why = f"cannot be written: {error.strerror}" if isinstance(error, OSError) else str(error)
                edit = FileEdit("", file=name, refused=[(suggestion, why) for suggestion in suggestions])
            yield edit


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _record_path(name: str, roots: Sequence[Path]) -> Path:
    try:
        path = Path(name).resolve()
    except (ValueError, RuntimeError):
        raise Refused("is not a file name") from None
    inside = [path.relative_to(root) for root in roots if path.is_relative_to(root)]
    if not any(all(not part.startswith(".") for part in relative.parts) for relative in inside):
        raise Refused("is not a record of this project; run this in the project's folder, or list it in `records`")
    if not path.is_file():
        raise Refused("no such file")
    return path


def _edit(
    name: str, path: Path, suggestions: Sequence[Suggestion], moves: NewUrls, config: Config, *, dry_run: bool
) -> FileEdit:
    content = read_bytes(path)
    file = decode(content)
    result = patched(file.text, name, suggestions, moves, ReadOptions.of(config))
    if result.applied and not dry_run:
        if not os.access(path, os.W_OK):
            raise Refused("is read-only")
        if read_bytes(path) != content:
            raise Refused("was saved by someone else meanwhile")
        write_atomically(path, file.encode(result.text))
    return FileEdit(**vars(result), file=name, before=file.text)
