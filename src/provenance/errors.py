"""The errors that end a command with a message and no traceback."""


class ProvenanceError(Exception):
    """A failure whose message is all that the user needs."""

    exit_code = 4


class InputError(ProvenanceError):
    """Bad usage, configuration or input files."""

    exit_code = 2


class StateError(ProvenanceError):
    """The history or the snapshots could not be read or written."""
