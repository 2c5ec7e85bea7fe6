"""The issue's body: the digest with its boxes, the ticks in them, and hidden lines for the next delivery."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from provenance.model.report import Answer
from provenance.report.formats.markdown import ROUTINE, box_for, box_line, render_markdown
from provenance.report.outline import Outline
from provenance.text.words import counted, short_hash

BODY_LIMIT = 65_536
_SPARE = 1000
_REMEMBERED_DATES = 50
# Each of these begins its line. Text from a record or the web never does, so it cannot pose as one.
_BOX = re.compile(r"^( *[-*+] \[)([ xX])(\] <!-- provenance:([\w-]{1,64}) -->)", re.MULTILINE | re.ASCII)
_ANNOUNCED = re.compile(r"^<!-- provenance (\d{1,9}):([0-9a-f ]*) -->", re.MULTILINE)
_DATES = re.compile(r"^<!-- provenance dates:([0-9a-f ]*) -->", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Edition:
    """Which delivery wrote a body, and the keys of what it announced. So news is known even if the history is lost."""

    number: int
    announced: Sequence[str]

    @classmethod
    def of(cls, body: str) -> "Edition":
        marker = _ANNOUNCED.search(body)
        return cls(int(marker[1]), marker[2].split()) if marker else cls(0, ())


def key_of(*parts: str) -> str:
    return short_hash(*parts)[:7]


def holds_a_digest(body: str) -> bool:
    return bool(_ANNOUNCED.search(body))


def ticks_in(body: str) -> list[str]:
    """The ids of the ticked boxes. The words beside them are never read."""
    return list(dict.fromkeys(box[4] for box in _BOX.finditer(body) if box[2] != " "))


def body_of(outline: Outline, edition: Edition, earlier: str = "") -> str:
    """With the ticks of the `earlier` body, wherever the report still offers what was ticked."""
    dates = _date_keys(outline)
    footer = f"\n<!-- provenance dates:{' '.join(dates[:_REMEMBERED_DATES])} -->" if dates else ""
    footer += f"\n<!-- provenance {edition.number}:{' '.join(edition.announced)} -->"
    room = BODY_LIMIT - _SPARE - len(footer)
    offered = {answer.id: answer for answer in outline.report.answers}
    ticks = [name for name in ticks_in(earlier) if name in offered]

    digest, rest = render_markdown(outline, room, "issue"), ""
    if _without_a_box(ticks, digest):
        # A shorter digest may lose more boxes, so room is made for all the ticks.
        boxes = _boxes([offered[name] for name in ticks], room * 3 // 4)
        digest = render_markdown(outline, room - sum(len(line) + 1 for line in boxes.values()), "issue")
        rest = _ticked_earlier([boxes.get(name) for name in _without_a_box(ticks, digest)])
    if ROUTINE in ticks_in(earlier) and _dates_still_wait(earlier, dates):
        ticks.append(ROUTINE)
    return _with_ticks(digest + rest, ticks) + footer


def _with_ticks(body: str, ticks: Iterable[str]) -> str:
    ticked = set(ticks)
    return _BOX.sub(lambda box: f"{box[1]}x{box[3]}" if box[4] in ticked else box[0], body)


def _without_a_box(ticks: Sequence[str], body: str) -> list[str]:
    shown = {box[4] for box in _BOX.finditer(body)}
    return [name for name in ticks if name not in shown]


def _boxes(answers: Sequence[Answer], room: int) -> dict[str, str]:
    """A line for each answer, by id. Where room is short they lose their messages, and only then are some dropped."""
    whole = {answer.id: box_for(answer, 200) for answer in answers}
    if sum(len(line) + 1 for line in whole.values()) <= room:
        return whole
    brief = {answer.id: box_line(answer.id, f"**{answer.label}.**") for answer in answers}
    fitting = room // (max(map(len, brief.values())) + 1)
    return dict(list(brief.items())[:fitting])


def _ticked_earlier(boxes: Sequence[str | None]) -> str:
    """None stands for a box that has no room even here."""
    lines = [f"\n## Ticked earlier ({len(boxes):,})\n", "Their entries are not shown above.\n", *filter(None, boxes)]
    if lost := boxes.count(None):
        lines.append(f"- … and {counted(lost, 'more tick')}, which did not fit and must be made again")
    return "\n".join(lines) + "\n"


def _date_keys(outline: Outline) -> list[str]:
    """One for each routine date, which lasts until the record's own date is changed."""
    guards = (
        (each, [f"{step.path} {step.value}" for step in each.patch if step.op == "test"]) for each in outline.routine
    )
    return sorted(key_of(each.file, each.event, *held) for each, held in guards)


def _dates_still_wait(earlier: str, dates: Sequence[str]) -> bool:
    """The routine box always has the same id. Once its dates are merged, its tick does not approve the next ones."""
    marker = _DATES.search(earlier)
    return not marker or not set(marker[1].split()).isdisjoint(dates)
