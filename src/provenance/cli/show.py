"""How `show` and `diff` print an address or an event."""

import sys
from collections.abc import Sequence

from provenance.cli.screen import Screen
from provenance.errors import InputError
from provenance.evidence.copies import Copies, Copy
from provenance.pages.extract import read_text_of
from provenance.report import advice
from provenance.report.commands import Command, to_apply, to_dismiss
from provenance.report.diffs import Passages
from provenance.report.dossiers import Dossier
from provenance.report.entries import distinct_findings
from provenance.report.formats.terminal import TONES, command_line, finding_lines, passage_spans, wrapped
from provenance.text.words import counted


def print_account(copies: Copies) -> None:
    screen = Screen()
    screen.say(copies.url, "bold")
    for result in copies.results[:1]:
        screen.say(f"{result.verdict}: {advice.why(result)}", TONES.get(result.verdict, ""))
        for hop in result.redirects:
            screen.say(f"HTTP {hop.status} {hop.url}", indent=2)
        if result.status:
            screen.say(f"HTTP {result.status} {result.final_url or copies.url}", indent=2)
    for finding in distinct_findings(copies.results):
        screen.show(finding_lines(finding, screen.width, 2))
    cited_by = [f"{r.file}:{r.line} {r.event}, accessed {r.accessed_at or 'never'}" for r in copies.results]
    streaks = [
        f"{s.first.date()} to {s.last.date()}: {s.verdict} ({s.reason}), {counted(s.runs, 'check')}"
        for s in copies.history.streaks
    ]
    stored = [f"{copy.label}: {copies.locate(copy)}" for copy in copies.all()]
    for heading, lines in (("Cited by", cited_by), ("History", streaks), ("Snapshots", stored)):
        _print_section(screen, heading, lines)


def print_page(copies: Copies, copy: Copy, *, raw: bool) -> None:
    response = copies.response(copy)
    Screen(errors=True).say(f"The copy of {copy.label}:", "dim")
    if not raw:
        screen = Screen()
        for sentence in read_text_of(response).watched:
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


def print_dossier(dossier: Dossier, language: str) -> None:
    screen, event = Screen(), dossier.event
    screen.say(event.title.get(language) or event.title.get("en") or event.id, "bold")
    screen.say(f"{dossier.standing}. {event.file}:{event.line}", "dim")
    claim = "".join(f"[{text}]" if figure else text for text, figure in dossier.claim_pieces())
    figures = [
        " ".join(
            filter(
                None, [f"{each.text}:", each.passage and f"“{each.passage}”", each.url or "not found in what we read"]
            )
        )
        for each in event.figures
    ]
    _print_section(screen, "Claim", [claim, *figures] if claim else [])
    _print_section(screen, "Evidence", [f"{each.url} {dossier.contribution(each)}" for each in dossier.results])
    findings: list[str | Command] = []
    for finding in event.findings:
        findings += f"{finding.message} {finding.code.advice}", to_dismiss("If it is wrong", finding.id)
    _print_section(screen, "Findings", [*findings, *(f"Not fully checked: {gap}." for gap in event.gaps)])
    suggestions: list[str | Command] = []
    for suggestion in dossier.suggestions:
        suggestions += suggestion.message, to_apply(suggestion.label, [suggestion.id])
    _print_section(screen, "Suggestions", suggestions)


def _print_section(screen: Screen, heading: str, lines: Sequence[str | Command]) -> None:
    if lines:
        screen.say()
        screen.say(heading, "bold")
    for line in lines:
        if isinstance(line, Command):
            screen.show([command_line(line, 4)])
        else:
            screen.say(line, indent=2)
