"""The helper process in which pages are parsed. It reads pickled calls on standard input and writes their results."""

import contextlib
import faulthandler
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

MAX_MEGABYTES = 1536  # of address space
OUT_OF_TIME = 1 if sys.platform == "win32" else -signal.SIGALRM  # the exit code


@dataclass(frozen=True, slots=True)
class TooMuch:
    """A page that ran the parser out of time or memory, or crashed it."""

    why: str


@dataclass(frozen=True, slots=True)
class Raised:
    """An exception in the helper, which is a bug of ours."""

    traceback: str


def serve(seconds_a_call: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it ends when its input does
    with contextlib.suppress(ImportError, ValueError, OSError):  # where the system has no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEGABYTES << 20, MAX_MEGABYTES << 20))
    calls = os.fdopen(0, "rb")
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library that prints must not corrupt the results
    parent_killed = (BrokenPipeError, EOFError, pickle.UnpicklingError)
    with contextlib.suppress(*parent_killed):
        _send(results, "ready")
        while size := int.from_bytes(calls.read(4)):
            call = calls.read(size)
            with _time_limit(seconds_a_call):
                result = _run(call)
            _send(results, result)
    os._exit(0)


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Ends the process when the time is up. A handler in Python would not stop a parser that is stuck in C."""
    if sys.platform == "win32":  # it has no alarm; this way is slower, as it waits for a thread at every call
        with Path(os.devnull).open("w") as nowhere:
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            yield
            faulthandler.cancel_dump_traceback_later()
    else:
        # Our caller may have ignored or blocked the signal, and we would inherit that.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
        signal.setitimer(signal.ITIMER_REAL, 0)


def _run(call: bytes) -> object:
    try:
        function, arguments = pickle.loads(call)
        return function(*arguments)
    except MemoryError:
        return TooMuch(f"parsing it needed more than {MAX_MEGABYTES} MB")
    except Exception:
        return Raised(traceback.format_exc())


def _send(results: BinaryIO, result: object) -> None:
    packed = pickle.dumps(result)
    results.write(len(packed).to_bytes(4) + packed)
    results.flush()
