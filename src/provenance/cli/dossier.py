"""How `show` prints an event."""

from provenance.cli.screen import Screen
from provenance.report import advice
from provenance.report.dossiers import Dossier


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
    findings = [f"{f.message} {f.code.advice} Or `{advice.dismiss_command(f.id)}`" for f in event.findings]
    for heading, lines in (
        ("Claim", [claim, *figures] if claim else []),
        ("Evidence", [f"{result.url} {dossier.contribution(result)}" for result in dossier.results]),
        ("Findings", [*findings, *(f"Not fully checked: {gap}." for gap in event.gaps)]),
        ("Suggestions", [f"{each.message} `provenance apply {each.id}`" for each in dossier.suggestions]),
    ):
        if lines:
            screen.say()
            screen.say(heading, "bold")
        for line in lines:
            screen.say(line, indent=2)
