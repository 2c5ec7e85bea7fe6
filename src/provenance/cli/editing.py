"""`apply`, `review` and the decisions."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from provenance.cli.options import DISMISSED_DAYS, ConfigFile, FromReport, Url, settings
from provenance.errors import InputError

if TYPE_CHECKING:
    from provenance.decisions import Verb
    from provenance.settings import Config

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
    from provenance import apply as applying
    from provenance.cli.screen import Screen
    from provenance.decisions import load_decisions
    from provenance.text import counted

    chosen = settings(config)
    report = applying.load_report(source, chosen)
    wanted = applying.named(report, ids or [])
    if routine or not ids:
        passed_over = {*(ids or ()), *load_decisions(chosen.decisions, datetime.now(UTC).date()).dismissed}
        wanted += [each for each in report.suggestions if each.approval == "routine" and each.id not in passed_over]
    screen, errors = Screen(), Screen(errors=True)
    applied = already = files = 0
    failed = False
    for edit in applying.apply(report, wanted, chosen, dry_run=dry_run):
        if dry_run:
            screen.show_diff(edit.diff())
        for suggestion, why in edit.refused:
            errors.say(f"{edit.file}: left {suggestion.id} alone: {why}", "yellow")
            # A routine date on a record that someone has since edited is nobody's failure.
            failed |= suggestion.id in (ids or ()) or not edit.before
        applied, already, files = applied + len(edit.applied), already + len(edit.already), files + bool(edit.applied)
    summary = f"{'Would apply' if dry_run else 'Applied'} {counted(applied, 'suggestion')} to {counted(files, 'file')}"
    (errors if dry_run else screen).say(summary + (f"; {already:,} already in place." if already else "."))
    raise typer.Exit(int(failed))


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
    from provenance.apply import load_report, named

    chosen = settings(config)
    named(load_report(source, chosen), [id])
    _decide("dismiss", id, reason, days, until, chosen)


def waive(url: Url, reason: Because, days: Days = 30, until: Until = None, config: ConfigFile = None) -> None:
    """Let a dead source stop failing CI. It is still reported.

    Examples:

    - `provenance waive https://example.org/paper --reason "Asked the author" --until 2027-03-01`
    """
    chosen = settings(config)
    _decide("waive", _cited(url, chosen), reason, days, until, chosen)


def confirm(url: Url, reason: Because, days: Days = 180, until: Until = None, config: ConfigFile = None) -> None:
    """Record that you opened a page yourself today and found it sound.

    Examples:

    - `provenance confirm https://example.org/paper --reason "Opens in a browser"`
    """
    chosen = settings(config)
    _decide("confirm", _cited(url, chosen), reason, days, until, chosen)


def _cited(url: str, config: "Config") -> str:
    """A decision about a mistyped address would silently do nothing."""
    import difflib

    from provenance.records.files import read_chronicle
    from provenance.urls import without_fragment

    url = without_fragment(url.strip())
    cited = {without_fragment(citation.url) for _, citation in read_chronicle(config.records).cited}
    if cited and url not in cited:
        close = difflib.get_close_matches(url, cited, n=1, cutoff=0.8)
        raise InputError(f"no record cites {url}" + (f"; did you mean {close[0]} ?" if close else ""))
    return url


def _decide(verb: "Verb", target: str, reason: str, days: int, until: datetime | None, config: "Config") -> None:
    from provenance.cli.screen import Screen
    from provenance.decisions import record_decision
    from provenance.model.records import Decision

    today, path = datetime.now(UTC).date(), config.decisions
    expires = until.date() if until else today + timedelta(days)
    if expires < today:
        raise InputError(f"--until {expires} is in the past")
    if not reason.strip():
        raise InputError("--reason is empty")
    record_decision(path, verb, target, Decision(reason.strip(), today, expires))
    Screen().say(f"Recorded in {path}, until {expires}. Commit it; it takes effect at the next check.")
