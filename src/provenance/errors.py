"""Who we are, and the errors that end a command with one line."""

import os
import sys
from pathlib import Path

VERSION = "0.1.0"
USER_AGENT = f"provenance/{VERSION} (citation checker)"


def helper_command(module: str) -> tuple[list[str], dict[str, str]]:
    """The command and environment that run a module of this very package, never one in the chronicle's folder."""
    path = os.pathsep.join(filter(None, (os.environ.get("PYTHONPATH"), str(Path(__file__).parents[1]))))
    return [sys.executable, "-P", "-m", module], {**os.environ, "PYTHONPATH": path}


class ProvenanceError(Exception):
    """A failure whose message is all that the user needs."""

    exit_code = 4


class InputError(ProvenanceError):
    """Bad usage, configuration or input files."""

    exit_code = 2


class StateError(ProvenanceError):
    """The history or the snapshots could not be read or written."""
