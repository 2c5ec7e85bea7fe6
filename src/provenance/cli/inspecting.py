"""`show` and `diff`."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated

import typer

from provenance.cli.options import ConfigFile, Url, settings


def show(
    url: Annotated[str, typer.Argument(metavar="URL", help="A cited address, or an event's id.")],
    text: Annotated[bool, typer.Option("--text", help="Print the text of the latest snapshot instead.")] = False,
    raw: Annotated[
        bool, typer.Option("--raw", help="Write the latest snapshot's bytes to a pipe or file instead.")
    ] = False,
    at: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Print the copy of that day, or the earliest."),
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Show a citation's verdict with its evidence, its history and its snapshots; or an event's dossier.

    Examples:

    - `provenance show https://arxiv.org/abs/2303.04910`
    - `provenance show evt-2023-baldur`
    - `provenance show https://example.org/paper.pdf --raw > paper.pdf`
    - `provenance show https://example.org/blog/result --at 2026-03-01`
    """
    from provenance.cli.show import print_account, print_dossier, print_page
    from provenance.evidence.copies import Copies
    from provenance.evidence.stored_texts import as_they_stand
    from provenance.judge.standing import with_standings
    from provenance.report.files import commands_in
    from provenance.report.outline import ReportOptions, outline_of
    from provenance.report.stored import report_of_event
    from provenance.store.database import open_state

    chosen = settings(config)
    with open_state(chosen) as state:
        if report := report_of_event(url, state, chosen):
            report = with_standings(replace(report, citations=tuple(as_they_stand(report.citations, chosen, state))))
            print_dossier(outline_of(report, ReportOptions(chosen.language, commands=commands_in(chosen))))
            return
        copies = Copies(url, chosen, state)
        if text or raw or at:
            print_page(copies, copies.at(at.date() if at else None), raw=raw)
        else:
            print_account(copies)


def diff(
    url: Url,
    since: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="From the copy of that day, or the earliest."),
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Show, word by word, what has changed since a citation's baseline.

    Examples:

    - `provenance diff https://example.org/blog/result`
    """
    from provenance.cli.show import print_change
    from provenance.evidence.copies import Copies
    from provenance.store.database import open_state

    chosen = settings(config)
    with open_state(chosen) as state:
        print_change(Copies(url, chosen, state).change(since.date() if since else None))
