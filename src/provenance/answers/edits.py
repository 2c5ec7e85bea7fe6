"""Accepted suggestions to edited record files."""

import contextlib
import difflib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from provenance.config.decisions import load_decisions
from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.files.atomic import sole_writer, write_atomically
from provenance.files.textfile import Unreadable, decode, read_bytes
from provenance.model.codes import Rule
from provenance.model.report import Report, Suggestion
from provenance.records.interface import ReadOptions, Refused
from provenance.records.patching import NewUrls, Patched, patched
from provenance.report.diffs import with_diffs
from provenance.report.formats.json import parse_report
from provenance.report.offers import everywhere, rivals
from provenance.report.stored import stored_report
from provenance.store.database import open_state

MAX_REPORT_BYTES = 512 * 2**20


@dataclass
class FileEdit(Patched):
    """What became of the suggestions for one file."""

    file: str = ""
    before: str = ""

    def failed(self, named_ids: Sequence[str]) -> bool:
        """A routine date on a record that someone has since edited is nobody's failure."""
        return any(suggestion.id in named_ids or not self.before for suggestion, _ in self.refused)

    def diff(self) -> Iterator[str]:
        old, new = (text.replace("\r\n", "\n").removesuffix("\n").split("\n") for text in (self.before, self.text))
        return difflib.unified_diff(old, new, f"a/{self.file}", f"b/{self.file}", lineterm="")


def load_report(source: Path | None, config: Config, *, diffs: bool = False) -> Report:
    """The report in a file, or else the latest check's."""
    if source is None:
        with open_state(config) as state:
            return with_diffs(stored_report(state), state) if diffs else stored_report(state)
    try:
        return parse_report(decode(read_bytes(source, MAX_REPORT_BYTES)).text, str(source))
    except Unreadable as error:
        raise InputError(f"{source}:{error.line}: {error.message}") from None


def named(report: Report, ids: Sequence[str]) -> list[Suggestion]:
    by_id = {suggestion.id: suggestion for suggestion in report.suggestions}
    if missing := [name for name in ids if name not in by_id]:
        raise InputError(f"the check of {report.checked_at.date()} has no suggestion {', '.join(missing)}")
    return [by_id[name] for name in dict.fromkeys(ids)]


def choose(report: Report, ids: Sequence[str], config: Config, *, routine: bool) -> list[Suggestion]:
    """Those named, in every place, and with `routine` or no names, the routine ones that nobody has dismissed."""
    chosen = everywhere(report, named(report, ids))
    for offers in rivals(chosen):
        both = " and ".join(each.id for each in offers)
        raise InputError(f"{both} would each replace {offers[0].replaces}; choose one. Nothing was changed")
    if routine or not ids:
        passed_over = {
            *(each.id for each in chosen),
            *load_decisions(config.decisions, datetime.now(UTC).date()).dismissed,
        }
        chosen += [each for each in report.suggestions if each.approval == "routine" and each.id not in passed_over]
    return chosen


def apply(report: Report, chosen: Sequence[Suggestion], config: Config, *, dry_run: bool) -> Iterator[FileEdit]:
    """Each file is written once, with all of its suggestions that could be applied."""
    files = {result.event: result.file for result in report.citations}
    moves: dict[str, dict[str, list[str]]] = {}
    for move in (suggestion for suggestion in report.suggestions if suggestion.rule is Rule.URL):
        for step in (step for step in move.patch if step.op == "replace"):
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


def _record_path(name: str, roots: Sequence[Path]) -> Path:
    try:
        path = Path(name).resolve()
    except (ValueError, RuntimeError):
        raise Refused("is not a file name") from None
    inside = [path.relative_to(root) for root in roots if path.is_relative_to(root)]
    if not any(all(not part.startswith(".") for part in relative.parts) for relative in inside):
        raise Refused("is not a record of this project; run this in the chronicle's folder, or list it in `records`")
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
