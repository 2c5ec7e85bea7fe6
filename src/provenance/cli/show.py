"""How `show` and `diff` print an address or an event."""

import sys
from collections.abc import Sequence

from provenance.cli.screen import Screen
from provenance.errors import InputError
from provenance.evidence.copies import Copies, Copy
from provenance.model.codes import NOTHING
from provenance.model.report import Result
from provenance.report.commands import Command
from provenance.report.diffs import Passages
from provenance.report.dossiers import dossiers_of
from provenance.report.entries import Entry, distinct_findings
from provenance.report.formats.terminal import TONES, command_line, finding_lines, passage_spans, wrapped
from provenance.report.outline import Outline
from provenance.report.wording import NO_PASSAGE, how_borne_out, lacks_passage, why
from provenance.text.words import counted

Line = str | Command


class _Indented(str):
    """A line that belongs to the one above it."""


def print_account(copies: Copies) -> None:
    screen = Screen()
    screen.say(copies.url, "bold")
    for result in copies.results[:1]:
        screen.say(f"{result.verdict}: {why(result)}", TONES.get(result.verdict, ""))
        for hop in result.redirects:
            screen.say(f"HTTP {hop.status} {hop.url}", indent=2)
        if result.status:
            screen.say(f"HTTP {result.status} {result.final_url or copies.url}", indent=2)
    for finding in distinct_findings(copies.results):
        screen.show(finding_lines(finding, screen.width, 2))
    citations = copies.citations()
    cited_by: list[Line] = []
    for result in citations:
        name = f" {result.event}" if result.event != result.file else ""
        accessed = f", accessed {result.accessed_at}" if result.accessed_at else ""
        cited_by += f"{result.file}:{result.line}{name}{accessed}", *_passages(result)
        if lacks_passage(result):
            cited_by.append(_Indented(NO_PASSAGE))
    quotes = [f"“{quote}”" for quote in dict.fromkeys(quote for each in citations for quote in each.quotes)]
    streaks = [
        f"{s.first.date()} to {s.last.date()}: {s.verdict} ({s.reason}), {counted(s.runs, 'check')}"
        for s in copies.history.streaks
    ]
    stored = [f"{copy.label}: {copies.locate(copy)}" for copy in copies.all()]
    for heading, lines in (("Cited by", cited_by), ("Quotes", quotes), ("History", streaks), ("Snapshots", stored)):
        _print_section(screen, heading, lines)


def print_page(copies: Copies, copy: Copy, *, raw: bool) -> None:
    response = copies.response(copy)
    other = copies.substitute(copy)
    instead = f" is lost, so this is that of {other.label}, which has the same text" if other else ""
    Screen(errors=True).say(f"The copy of {copy.label}{instead}:", "dim")
    if not raw:
        screen = Screen()
        for sentence in copies.text(copy).watched:
            screen.say(sentence.text)
    elif sys.stdout.isatty():
        raise InputError("--raw writes a website's own bytes, so send them to a file or a pipe")
    else:
        sys.stdout.buffer.write(response.body)


def print_change(change: tuple[Copy, Copy, Passages] | None) -> None:
    screen = Screen()
    if change is None:
        screen.say("Not compared yet: it has been read only once.")
        return
    old, new, passages = change
    screen.say(f"From {old.label} to {new.label}:" if passages else f"No change in the text since {old.label}.", "bold")
    screen.show(wrapped(passage_spans(passage), screen.width, 2) for passage in passages)


def print_dossier(outline: Outline) -> None:
    """`outline` is of a report of that one event."""
    (dossier,) = dossiers_of(outline.report)
    screen, event = Screen(), dossier.event
    screen.say(outline.title_of(event), "bold")
    place = f"{event.file}:{event.line}"
    screen.say(f"{dossier.recorded_as}. {place}" if event.kind == "event" else place, "dim")
    screen.say(f"{dossier.standing}.")
    claim = "".join(f"[{text}]" if figure else text for text, figure in dossier.claim_pieces())
    figures = [
        f"{each.text} {how_borne_out(each)}" + (f": “{each.passage}” {each.url}" if each.passage else f". {each.url}")
        for each in event.figures
    ]
    _print_section(screen, "Claim", [claim, *figures] if claim else [])
    evidence: list[Line] = []
    for result in dossier.results:
        quotes = (_Indented(f"Quote: “{quote}”") for quote in result.quotes)
        evidence += f"{result.url} {dossier.contribution(result)}", *quotes, *_passages(result)
    _print_section(screen, "Evidence", evidence)
    _print_section(screen, "Not fully checked", [f"{gap[0].upper()}{gap[1:]}." for gap in event.gaps])
    waiting: list[Line] = []
    for entry in outline.open_entries:
        if isinstance(entry, Entry):
            said = [f"{entry.label} {entry.url}", entry.explanation, *(each.message for each in entry.findings)]
        else:
            said = [*(each.message for each in entry.findings), *(each.message for each in entry.suggestions)]
        step = entry.next_step if entry.next_step != NOTHING else ""
        waiting += " ".join(filter(None, (*said, step))), *outline.commands_of(entry)
    _print_section(screen, "Open", waiting)


def _passages(result: Result) -> list[_Indented]:
    return [_Indented(f"“{passage}”") for passage in result.passages]


def _print_section(screen: Screen, heading: str, lines: Sequence[Line]) -> None:
    if lines:
        screen.say()
        screen.say(heading, "bold")
    for line in lines:
        if isinstance(line, Command):
            screen.show([command_line(line, 4)])
        else:
            screen.say(line, indent=4 if isinstance(line, _Indented) else 2)
