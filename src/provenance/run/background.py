"""Work on another core while this process is still importing the rest of the program."""

import contextlib
import os
import pickle
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def started(work: Callable[[], T]) -> Callable[[], T]:
    """Returns the function that waits for the result. Where forking is unsafe, or fails, that does the work itself."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return work
    receiving, sending = os.pipe()
    try:
        child = os.fork()
    except OSError:
        os.close(receiving)
        os.close(sending)
        return work
    if child == 0:
        try:
            os.close(receiving)
            with os.fdopen(sending, "wb") as stream:
                stream.write(pickle.dumps(work()))
        finally:
            os._exit(0)
    os.close(sending)

    def result() -> T:
        with os.fdopen(receiving, "rb") as stream:
            packed = stream.read()
        with contextlib.suppress(ChildProcessError):  # in a program that reaps its children itself
            os.waitpid(child, 0)
        try:
            done: T = pickle.loads(packed)
        except (EOFError, pickle.UnpicklingError):  # if it raised, it raises again here, where that can be reported
            return work()
        return done

    return result
