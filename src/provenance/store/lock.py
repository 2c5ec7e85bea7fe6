"""One process at a time. The operating system frees the lock of a process that was killed."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from provenance.errors import InputError, StateError


@contextlib.contextmanager
def exclusive(folder: Path, role: str) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / f"{role}.lock", thread_local=False)
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise Busy(f"another provenance {role} is already running on {folder}; try again when it is done") from None
    except OSError as error:
        raise StateError(f"cannot write to {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


class Busy(InputError):
    """Another process has the state."""
