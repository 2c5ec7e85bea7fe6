"""Replacing files whole or not at all."""

import contextlib
import os
import re
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

_UNFINISHED = re.compile(r"\..+\.\d+\.part")


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """A file keeps its owner and permissions. A link is replaced, so resolve a path to write through one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with partial.open("xb") as stream:
            if path.is_file() and not path.is_symlink():
                _copy_access(path.stat(), partial)
            stream.writelines([content] if isinstance(content, bytes) else content)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
        with _opened(path.parent) as folder:
            if folder is not None:
                os.fsync(folder)  # the database may be about to refer to the new name
    finally:
        partial.unlink(missing_ok=True)


@contextlib.contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Waits until no other provenance is writing in a folder, and clears what a killed one left there.

    The folder itself is locked, so that no lock file appears among the records.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with _opened(folder) as descriptor:
        if descriptor is not None:
            import fcntl

            with contextlib.suppress(OSError):  # NFS cannot lock a folder
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        discard_unfinished(folder)
        yield


def discard_unfinished(folder: Path) -> None:
    """Deletes what a killed `write_atomically` left. The caller must be the folder's only writer."""
    for path in folder.glob(".*.part"):
        if _UNFINISHED.fullmatch(path.name):
            path.unlink(missing_ok=True)


def _copy_access(old: os.stat_result, new: Path) -> None:
    if os.name == "posix":
        # Any member may set the group, but only root the owner.
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with contextlib.suppress(OSError):
                os.chown(new, owner, group)
    new.chmod(stat.S_IMODE(old.st_mode))


@contextlib.contextmanager
def _opened(folder: Path) -> Iterator[int | None]:
    """None on Windows, which cannot open a folder."""
    descriptor = os.open(folder, os.O_RDONLY) if os.name == "posix" else None
    try:
        yield descriptor
    finally:
        if descriptor is not None:
            os.close(descriptor)
