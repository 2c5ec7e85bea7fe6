"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import os
import sys
import traceback
from typing import Annotated

import typer

from provenance.cli import check, edit, lookup, start, unattended
from provenance.cli.options import ConfigFile
from provenance.errors import ProvenanceError
from provenance.version import VERSION

app = typer.Typer(
    name="provenance",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)
_PANELS = {
    "Check": (check.check, check.report, lookup.show, lookup.diff, lookup.export),
    "Edit": (
        edit.review,
        edit.apply,
        edit.dismiss,
        edit.waive,
        edit.confirm,
        edit.living,
        edit.quote,
        edit.reviewed,
    ),
    "Run unattended": (unattended.daemon, unattended.status, unattended.verify, unattended.prune, unattended.history),
    "Start": (start.demo, start.init),
}
for _panel, _commands in _PANELS.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(_command)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"provenance {VERSION}")
        raise typer.Exit


@app.callback()
def provenance(
    context: typer.Context,
    config_file: ConfigFile = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Keeps a research chronicle's evidence honest.

    Examples:

    - `provenance demo` takes an offline tour
    - `provenance check data/events` checks every citation
    - `provenance review` goes through the suggestions
    """
    if config_file and context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"config_file": config_file}}


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except ProvenanceError as error:
        from provenance.report.escaping import one_line

        for line in str(error).split("\n"):
            print(f"provenance: {one_line(line)}", file=sys.stderr)
        sys.exit(error.exit_code)
    except OSError as error:
        print(f"provenance: {os.fsdecode(error.filename or 'error')}: {error.strerror or error}", file=sys.stderr)
        sys.exit(4)
    except Exception:
        # Python's own exit code, 1, would say that a primary source is dead.
        traceback.print_exc()
        print("provenance: this is a bug in provenance, and says nothing about your sources", file=sys.stderr)
        sys.exit(4)
