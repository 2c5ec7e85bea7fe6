"""What a person does between checks, without the cost of a new process."""

from datetime import timedelta
from pathlib import Path

from support import TODAY, URL
from typer.testing import CliRunner

from provenance.cli import app


def day(number):
    """A date, counted from today as the `day` of `project.check` is."""
    return str(TODAY + timedelta(number))


def command(*arguments):
    """Runs a command in this process. An error that would end it with a message is raised instead."""
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def decide(verb, url=URL, on=0, until=100):
    """Writes a decision by hand, since the commands can only date one today."""
    with Path("config/decisions.toml").open("a") as file:
        file.write(f'[[{verb}]]\nurl = "{url}"\nreason = "Looked"\ndecided = {day(on)}\nexpires = {day(until)}\n')
