"""Work on another core while this process is still importing the rest of the program."""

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
    child = os.fork()
    if child == 0:
        try:
            os.close(receiving)
            with os.fdopen(sending, "wb") as stream:
                stream.write(pickle.dumps(work()))
            os._exit(0)
        finally:
            os._exit(1)
    os.close(sending)

    def result() -> T:
        with os.fdopen(receiving, "rb") as stream:
            packed = stream.read()
        return pickle.loads(packed) if os.waitpid(child, 0)[1] == 0 else work()

    return result
