"""`apply`, `review` and the decisions."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from provenance.cli.options import ConfigFile, FromReport, Url, settings
from provenance.errors import InputError
from provenance.model.codes import USUAL_TERMS
from provenance.model.records import MAX_QUOTE_LENGTH

if TYPE_CHECKING:
    from provenance.answers.carry_out import Done, Terms
    from provenance.config.keys import Config
    from provenance.model.report import Choice, Report

Because = Annotated[str, typer.Option("--reason", help="Why, for whoever reads the decision later.")]
Days = Annotated[int | None, typer.Option(min=1, max=36500, help="For how many days it holds.")]
Until = Annotated[
    datetime | None,
    typer.Option(
        "--until", "--expires", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Its last day, instead of --days."
    ),
]


def apply(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Suggestions and choices; with none, the routine dates."),
    ] = None,
    routine: Annotated[bool, typer.Option("--routine", help="The routine dates as well as those named.")] = False,
    issue: Annotated[
        str | None, typer.Option(metavar="OWNER/NAME", help="The boxes that are ticked in this repository's issue.")
    ] = None,
    proposal: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="With --issue: write a pull request's text and list of files there."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the diff and write nothing.")] = False,
    reason: Annotated[
        str | None, typer.Option(help="The reason to record with the decisions, if not the usual one.")
    ] = None,
    source: FromReport = None,
    config_file: ConfigFile = None,
) -> None:
    """Carry out any mixture of a report's suggestions and choices, changing no other byte.

    Exits 1 if one that was named, or a file, had to be left alone, and 2 if two contradict each other. With
    --issue, contradictory and stale ticks are left out and named, the rest are applied, and it exits 1.

    Examples:

    - `provenance apply` refreshes the routine dates
    - `provenance apply --from drift-2026-12-21.json 3fa2c81b07 --dry-run`
    - `provenance apply --issue lab/chronicle`
    """
    from provenance.answers.carry_out import Terms, carry_out
    from provenance.answers.selection import load_report, named, routine_dates

    config, ids = settings(config_file), ids or []
    if issue is not None:
        from provenance.cli.ticks import apply_ticks
        from provenance.report.formats.markdown import ROUTINE

        also = [*ids, ROUTINE] if routine else ids
        if ticked := apply_ticks(issue, also, source, config, Terms(reason), proposal=proposal, dry_run=dry_run):
            _tell(ticked.done, list(ticked.taken), dry_run=dry_run, left_some_out=bool(ticked.left_out))
        return
    if proposal:
        raise InputError("--proposal goes with --issue")
    report = load_report(source, config)
    answers = [*named(report, ids), *(routine_dates(report, config) if routine or not ids else ())]
    _tell(carry_out(answers, report, config, Terms(reason), dry_run=dry_run), ids, dry_run=dry_run)


def _tell(done: "Done", ids: list[str], *, dry_run: bool, left_some_out: bool = False) -> None:
    from provenance.cli.screen import Screen

    screen, errors = Screen(), Screen(errors=True)
    if dry_run:
        screen.show_diff(done.diff())
    for edit in done.edits:
        for suggestion, why in edit.refused:
            errors.say(f"{edit.file}: left {suggestion.id} alone: {why}", "yellow")
    (errors if dry_run else screen).say(done.summary(dry_run=dry_run))
    raise typer.Exit(int(left_some_out or any(edit.failed(ids) for edit in done.edits)))


def review(source: FromReport = None, config_file: ConfigFile = None) -> None:
    """Go through everything that is open, what is new first, and answer or skip each.

    Examples:

    - `provenance review`
    - `provenance review --from drift-2026-12-21.json`
    """
    from provenance.cli.review import review_open_things

    review_open_things(source, settings(config_file))


def dismiss(
    id: Annotated[str, typer.Argument(metavar="ID", help="A suggestion.")],
    reason: Because,
    days: Days = USUAL_TERMS["dismiss"].days,
    until: Until = None,
    source: FromReport = None,
    config_file: ConfigFile = None,
) -> None:
    """Stop offering a suggestion.

    Examples:

    - `provenance dismiss 3fa2c81b07 --reason "We cite the first title on purpose"`
    """
    from provenance.answers.by_name import dismissal
    from provenance.answers.selection import load_report

    config, terms = settings(config_file), _terms(reason, days, until)
    report = load_report(source, config)
    _decide([dismissal(id, report)], terms, config, report)


def waive(
    url: Url,
    reason: Because,
    days: Days = USUAL_TERMS["waive"].days,
    until: Until = None,
    config_file: ConfigFile = None,
) -> None:
    """Let a dead source stop failing CI. It is still reported.

    Examples:

    - `provenance waive https://example.org/paper --reason "Asked the author" --until 2027-03-01`
    """
    from provenance.answers.by_name import about_address

    config, terms = settings(config_file), _terms(reason, days, until)
    _decide([about_address("waive", url, config)], terms, config)


def confirm(
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="Cited addresses.")],
    reason: Because,
    saved: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page as you saved it from a browser, to keep as its copy.")
    ] = None,
    days: Days = USUAL_TERMS["confirm"].days,
    until: Until = None,
    config_file: ConfigFile = None,
) -> None:
    """Record that you opened a page yourself today and found it sound.

    Examples:

    - `provenance confirm https://example.org/paper --reason "Opens in a browser"`
    - `provenance confirm https://example.org/paper --reason "Behind a wall" --saved paper.html`
    """
    from provenance.answers.by_name import confirmations, saved_confirmation
    from provenance.answers.saved_page import share_saved_page
    from provenance.cli.screen import Screen

    config, terms = settings(config_file), _terms(reason, days, until)
    if saved is None:
        _decide(confirmations(urls, config), terms, config)
        return
    choice, page = saved_confirmation(urls, saved, config)
    _decide([choice], terms, config)
    Screen().say(share_saved_page(page, config))


def living(
    url: Url,
    reason: Because,
    days: Days = USUAL_TERMS["living"].days,
    until: Until = None,
    config_file: ConfigFile = None,
) -> None:
    """Record that a page is meant to change, so that its edits are information and not warnings.

    Examples:

    - `provenance living https://example.org/leaderboard --reason "New systems are added weekly"`
    """
    from provenance.answers.by_name import about_address

    config, terms = settings(config_file), _terms(reason, days, until)
    _decide([about_address("living", url, config)], terms, config)


def quote(
    url: Url,
    text: Annotated[str, typer.Argument(metavar="TEXT", help=f"Its own words, up to {MAX_QUOTE_LENGTH:,} characters.")],
    reason: Annotated[str | None, typer.Option(help="Why, for whoever reads the decision later.")] = None,
    config_file: ConfigFile = None,
) -> None:
    """Pin the words that a source is cited for. Then only a change to their sentence is a warning.

    Exits 2 if our copy of the source does not have them.

    Examples:

    - `provenance quote https://example.org/blog/result "solved 25 of the 30 problems"`
    """
    from provenance.answers.by_name import quotation
    from provenance.answers.carry_out import Terms

    config, terms = settings(config_file), Terms(reason or USUAL_TERMS["quote"].reason)
    _decide([quotation(url, text, config)], terms, config)


def reviewed(
    events: Annotated[list[str], typer.Argument(metavar="EVENT_ID...", help="Events that you have reviewed.")],
    config_file: ConfigFile = None,
) -> None:
    """Set `editorial.last_reviewed` to today, changing no other byte.

    Examples:

    - `provenance reviewed evt-2023-baldur evt-2023-copra`
    """
    from provenance.answers.by_name import reviews
    from provenance.answers.carry_out import carry_out

    config = settings(config_file)
    _tell(carry_out(reviews(events, config), None, config), events, dry_run=False)


def _terms(reason: str, days: int | None, until: datetime | None) -> "Terms":
    from provenance.answers.carry_out import Terms

    return Terms(reason, days, until.date() if until else None)


def _decide(choices: "list[Choice]", terms: "Terms", config: "Config", report: "Report | None" = None) -> None:
    from provenance.answers.carry_out import carry_out
    from provenance.cli.screen import Screen

    decision, *_ = carry_out(choices, report, config, terms).decisions.values()
    until = f", until {decision.expires}" if decision.expires else ""
    Screen().say(f"Recorded in {config.decisions}{until}. Commit it; it takes effect at the next check.")
