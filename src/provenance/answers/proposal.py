"""What a pull request of the ticks needs: the files to commit, and a text that says what each edit is for."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from provenance.answers.ticks import Ticked
from provenance.errors import InputError
from provenance.files import git
from provenance.files.atomic import write_atomically
from provenance.model.report import Answer, Choice
from provenance.report.escaping import markdown, markdown_code
from provenance.report.formats.markdown import ROUTINE
from provenance.text.words import counted, cut_short

TEXT_FILE, LIST_FILE = "body.md", "files"
_LOGIN = r"[A-Za-z0-9_-]{1,64}"
_ROOM_FOR_EDITS, _ROOM_FOR_LEFT_OUT = 45_000, 10_000  # GitHub refuses a body over 65,536 characters
# The text remembers who ticked, for the run that rewrites it. The note ends its line, which escaped text cannot do.
_TICKED_BY = re.compile(rf"<!-- ([\w-]+) ticked (by|before) ({_LOGIN}) -->\r?$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Ticker:
    """Who ticked a box or, if that is not certain, who started the first run that saw the tick."""

    login: str
    is_certain: bool


def tickers_of(ticks: Sequence[str], folder: Path, editor: str, ticked_now: Iterable[str]) -> dict[str, Ticker]:
    """By id. GitHub drops a waiting run for a newer one, so a tick may be neither known nor of this run's edit."""
    known = _known_tickers(folder)
    if not re.fullmatch(_LOGIN, editor):
        return known
    presumed = dict.fromkeys(ticks, Ticker(editor, is_certain=False))
    return {**presumed, **known, **dict.fromkeys(ticked_now, Ticker(editor, is_certain=True))}


def _known_tickers(folder: Path) -> dict[str, Ticker]:
    """Those that the pull request's present text names, if it was put in the folder."""
    try:
        text = (folder / TEXT_FILE).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return {}
    return {name: Ticker(login, word == "by") for name, word, login in _TICKED_BY.findall(text)}


def vet_folder(folder: Path) -> None:
    """The proposal replaces two files there. One that git tracks is the user's, and may be a cited document."""
    if tracked := sorted({TEXT_FILE, LIST_FILE}.intersection(git.tracked_names(folder))):
        raise InputError(f"{folder / tracked[0]} is a file of this repository; give --proposal another folder")


def write_proposal(folder: Path, text: str, files: Sequence[str]) -> None:
    try:
        write_atomically(folder / TEXT_FILE, text.encode())
        write_atomically(folder / LIST_FILE, b"".join(os.fsencode(name) + b"\0" for name in files))
    except OSError as error:
        raise InputError(f"cannot write in {folder}: {error.strerror}") from None


def changed_files(ticked: Ticked) -> list[str]:
    edits = (*ticked.done.edits, ticked.done.decisions_file)
    return [edit.file for edit in edits if edit.text != edit.before]


def proposal_text(ticked: Ticked, issue: str, tickers: Mapping[str, Ticker]) -> str:
    """`issue` is as GitHub links it: OWNER/NAME#NUMBER."""
    lines = [
        f"These answers to the check of {ticked.report.checked_at.date()} were ticked in {issue}. "
        "To change them, tick or untick there: this branch is replaced each time.\n"
    ]
    if edits := [f"- {words} {_approval(name, tickers.get(name))}" for name, words in _edits(ticked)]:
        lines += ["## Edits\n", *_fitting(edits, _ROOM_FOR_EDITS), ""]
    if left_out := list(_left_out(ticked)):
        lines += ["## Left out\n", *_fitting(left_out, _ROOM_FOR_LEFT_OUT), ""]
    return "\n".join(lines)


def _edits(ticked: Ticked) -> Iterator[tuple[str, str]]:
    """The id and the words of each box that changed something."""
    files: dict[str, list[str]] = {}
    for edit in ticked.done.edits:
        for suggestion in edit.applied:
            files.setdefault(suggestion.id, []).append(edit.file)
    decided = {(verb, target) for verb, target, _ in ticked.done.decisions}
    for name, answers in ticked.taken.items():
        if name == ROUTINE:
            if count := sum(answer.id in files for answer in answers):
                yield name, f"**Refresh {counted(count, 'access date')}.** These sources were read with no warning."
            continue
        answer, places = answers[0], files.get(name, [])
        if isinstance(answer, Choice) and any((answer.kind, each) in decided for each in (answer.target, *answer.urls)):
            places = [ticked.done.decisions_file.file]
        if places:
            yield name, f"**{answer.label}.** {_message(answer)} In {', '.join(map(markdown_code, places))}."


def _left_out(ticked: Ticked) -> Iterator[str]:
    offered = {answer.id: answer for answer in ticked.report.answers}
    refused = {each.id: f"{edit.file}: {why}" for edit in ticked.done.edits for each, why in edit.refused}
    for name, why in {**ticked.left_out, **refused}.items():
        about = f" {_message(offered[name])}" if name in offered else ""
        yield f"- {markdown_code(name)}: {markdown(cut_short(why, 300))}.{about}"


def _message(answer: Answer) -> str:
    return markdown(cut_short(answer.message, 700))


def _approval(name: str, ticker: Ticker | None) -> str:
    if ticker is None:
        return "The issue's edit history says who ticked it."
    if ticker.is_certain:
        return f"Ticked by @{ticker.login}. <!-- {name} ticked by {ticker.login} -->"
    return f"Ticked by @{ticker.login}, or earlier by someone else. <!-- {name} ticked before {ticker.login} -->"


def _fitting(lines: Sequence[str], room: int) -> Iterator[str]:
    for place, line in enumerate(lines):
        room -= len(line) + 1
        if room < 0:
            yield f"- … and {len(lines) - place:,} more"
            return
        yield line
