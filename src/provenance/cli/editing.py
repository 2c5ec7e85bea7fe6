"""`apply`, `review` and the decisions."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from provenance.cli.options import (
    CONFIRMED_DAYS,
    DISMISSED_DAYS,
    LIVING_DAYS,
    WAIVED_DAYS,
    ConfigFile,
    FromReport,
    Url,
    settings,
)

if TYPE_CHECKING:
    from provenance.config.keys import Config
    from provenance.model.records import Decision

Because = Annotated[str, typer.Option("--reason", help="Why, for whoever reads the decision later.")]
Days = Annotated[int, typer.Option(min=1, max=36500, help="For how many days it holds.")]
Until = Annotated[
    datetime | None,
    typer.Option(
        "--until", "--expires", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Its last day, instead of --days."
    ),
]


def apply(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Suggestions; with none, the routine ones.")
    ] = None,
    routine: Annotated[bool, typer.Option("--routine", help="The routine ones as well as those named.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the diff and write nothing.")] = False,
    source: FromReport = None,
    config: ConfigFile = None,
) -> None:
    """Write suggestions into the records, changing no other byte.

    Exits 1 if one that was named, or a file, had to be left alone.

    Examples:

    - `provenance apply` refreshes the routine dates
    - `provenance apply --from drift-2026-12-21.json 3fa2c81b07 --dry-run`
    """
    from provenance.answers import edits as applying
    from provenance.cli.screen import Screen
    from provenance.text.words import counted

    chosen = settings(config)
    report = applying.load_report(source, chosen)
    wanted = applying.choose(report, ids or [], chosen, routine=routine)
    edits = list(applying.apply(report, wanted, chosen, dry_run=dry_run))
    screen, errors = Screen(), Screen(errors=True)
    for edit in edits:
        if dry_run:
            screen.show_diff(edit.diff())
        for suggestion, why in edit.refused:
            errors.say(f"{edit.file}: left {suggestion.id} alone: {why}", "yellow")
    applied = counted(sum(len(edit.applied) for edit in edits), "suggestion")
    files = counted(sum(bool(edit.applied) for edit in edits), "file")
    already = sum(len(edit.already) for edit in edits)
    summary = f"{'Would apply' if dry_run else 'Applied'} {applied} to {files}"
    (errors if dry_run else screen).say(summary + (f"; {already:,} already in place." if already else "."))
    raise typer.Exit(int(any(edit.failed(ids or []) for edit in edits)))


def review(source: FromReport = None, config: ConfigFile = None) -> None:
    """Go through the open suggestions, most serious first, and accept, dismiss or skip each.

    Examples:

    - `provenance review`
    - `provenance review --from drift-2026-12-21.json`
    """
    from provenance.cli.review import review_suggestions

    review_suggestions(source, settings(config))


def dismiss(
    id: Annotated[str, typer.Argument(metavar="ID", help="A suggestion.")],
    reason: Because,
    days: Days = DISMISSED_DAYS,
    until: Until = None,
    source: FromReport = None,
    config: ConfigFile = None,
) -> None:
    """Stop offering a suggestion.

    Examples:

    - `provenance dismiss 3fa2c81b07 --reason "We cite the first title on purpose"`
    """
    from provenance.answers import decide
    from provenance.answers.edits import load_report

    chosen = settings(config)
    decision = decide.decision(reason, days, until)
    decide.dismiss(id, load_report(source, chosen), decision, chosen)
    _recorded(decision, chosen)


def waive(url: Url, reason: Because, days: Days = WAIVED_DAYS, until: Until = None, config: ConfigFile = None) -> None:
    """Let a dead source stop failing CI. It is still reported.

    Examples:

    - `provenance waive https://example.org/paper --reason "Asked the author" --until 2027-03-01`
    """
    from provenance.answers import decide

    chosen = settings(config)
    decision = decide.decision(reason, days, until)
    decide.waive(url, decision, chosen)
    _recorded(decision, chosen)


def confirm(
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="Cited addresses.")],
    reason: Because,
    saved: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page as you saved it from a browser, to keep as its copy.")
    ] = None,
    days: Days = CONFIRMED_DAYS,
    until: Until = None,
    config: ConfigFile = None,
) -> None:
    """Record that you opened a page yourself today and found it sound.

    Examples:

    - `provenance confirm https://example.org/paper --reason "Opens in a browser"`
    - `provenance confirm https://example.org/paper --reason "Behind a wall" --saved paper.html`
    """
    from provenance.answers import decide

    chosen = settings(config)
    decision = decide.decision(reason, days, until)
    decide.confirm(urls, saved, decision, chosen)
    _recorded(decision, chosen)


def living(url: Url, reason: Because, days: Days = LIVING_DAYS, until: Until = None, config: ConfigFile = None) -> None:
    """Record that a page is meant to change, so that its edits are information and not warnings.

    Examples:

    - `provenance living https://example.org/leaderboard --reason "New systems are added weekly"`
    """
    from provenance.answers import decide

    chosen = settings(config)
    decision = decide.decision(reason, days, until)
    decide.mark_living(url, decision, chosen)
    _recorded(decision, chosen)


def _recorded(decision: "Decision", config: "Config") -> None:
    from provenance.cli.screen import Screen

    until = f"until {decision.expires}"
    Screen().say(f"Recorded in {config.decisions}, {until}. Commit it; it takes effect at the next check.")
