"""Reading many record files on another core, while the caller is busy importing the rest of the program."""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from provenance.errors import helper_command
from provenance.model.records import Chronicle, Problem
from provenance.records.files import read_files, record_files

WORTH_A_PROCESS = range(200, 5000)  # files; with more, sending the result back costs more than the overlap gains


def start_reading(paths: Sequence[Path]) -> Callable[[], Chronicle]:
    """Returns the function that waits for the result."""
    problems: list[Problem] = []
    names = record_files(paths, problems)
    if len(names) not in WORTH_A_PROCESS:
        return lambda: read_files(paths, names, problems)
    command, environment = helper_command("provenance.records.ahead")
    helper = subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert helper.stdin
    helper.stdin.write(pickle.dumps((paths, names, problems)))
    helper.stdin.flush()

    def finish() -> Chronicle:
        answer, _ = helper.communicate()
        # If the helper failed, reading here raises the same error where it can be reported.
        chronicle: Chronicle = read_files(paths, names, problems) if helper.returncode else pickle.loads(answer)
        return chronicle

    return finish


if __name__ == "__main__":
    gc.disable()
    sys.stdout.buffer.write(pickle.dumps(read_files(*pickle.load(sys.stdin.buffer))))
    sys.stdout.flush()
    os._exit(0)
