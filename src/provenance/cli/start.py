"""`demo` and `init`."""

from pathlib import Path
from typing import Annotated

import typer

from provenance.cli.options import settings
from provenance.errors import InputError

_STORE_CHOICES = (
    'In a private repository, set snapshot_store = "origin" in config/provenance.toml.',
    "In a public one, make a private second repository, and put its address with a token in the secret "
    "PROVENANCE_SNAPSHOT_STORE.",
    "Until then, GitHub Actions keeps them only in a cache, which it may evict.",
)


def demo(folder: Annotated[Path, typer.Argument(help="Where to leave its files.")] = Path("provenance-demo")) -> None:
    """Take a tour with no network: ten weeks in the life of a made-up chronicle.

    Examples:

    - `provenance demo`
    """
    from provenance.cli.screen import Screen
    from provenance.demo.tour import tour

    screen = Screen()
    screen.say("Every site, paper and event here is made up, and served from this machine.", "bold")
    outline = tour(folder, screen.say)
    screen.say()
    screen.show_outline(outline)
    screen.say()
    screen.say(f"Open {(folder / outline.commands.report_file).with_suffix('.html')}", "bold")
    screen.say(f"Then run `provenance review` in {folder}")


def init(
    records: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="The records, if they are not found by themselves.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="URL", help="Where the workflows install provenance from: git+https://…@TAG.")
    ] = None,
) -> None:
    """Find the files that cite things, and write a configuration and three GitHub workflows. Overwrites nothing.

    Examples:

    - `provenance init`
    - `provenance init --records data/events --source git+https://github.com/OWNER/provenance@v0.1.0`
    """
    from provenance import scaffold
    from provenance.cli.screen import Screen
    from provenance.evidence.snapshot_store import store_address
    from provenance.records.discovery import some_of
    from provenance.records.files import read_chronicle
    from provenance.records.interface import ReadOptions
    from provenance.records.listing import display_name
    from provenance.scaffold.choice import choose_records
    from provenance.scaffold.ignores import ignore_own_files
    from provenance.text.words import counted

    screen = Screen()
    options = ReadOptions.of(settings(None))
    names, notes = ([display_name(path) for path in records], []) if records else choose_records(options)
    chronicle = read_chronicle([Path(name) for name in names], options)
    if not (chronicle.events or chronicle.unlinked):
        raise InputError("\n".join(map(str, chronicle.problems[:5] or chronicle.notes)))
    is_chronicle = all(event.kind == "event" for event in chronicle.events)
    amount = counted(len(chronicle.events), "event") if is_chronicle else counted(len(chronicle.cited), "citation")
    screen.say(f"Found {amount} in {some_of(names)}.")
    for line in (*notes, *map(str, chronicle.problems[:5])):
        screen.say(line, indent=2)
    source = source or scaffold.installed_from()
    for path, written in scaffold.write_files(names, source):
        screen.say(f"wrote {path}" if written else f"kept {path}, which exists", indent=2)
    for line in ignore_own_files():
        screen.say(line, indent=2)
    if not source:
        screen.say("Set the repository variable PROVENANCE_SOURCE to provenance's git+https:// address.", "yellow")
    if not store_address(settings(None)):
        screen.say("One choice is yours: where to keep the snapshots, which are copies of other people's pages.")
        for line in _STORE_CHOICES:
            screen.say(line, indent=2)
    screen.say("Next: `provenance check`, then commit and push these files.")
