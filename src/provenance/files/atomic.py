"""Replacing files whole or not at all."""

import contextlib
import os
import re
import stat
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

_UNFINISHED = re.compile(r"\.(?P<name>.+)\.\d+\.part")
_DESCRIPTORS = Path("/proc/self/fd")


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    with whole_file(path, may_be_unnamed=False) as stream:
        stream.writelines([content] if isinstance(content, bytes) else content)
    with _opened(path.parent) as folder:
        if folder is not None:
            os.fsync(folder)  # the database may be about to refer to the new name


@contextlib.contextmanager
def whole_file(path: Path, *, may_be_unnamed: bool = True) -> Iterator[BinaryIO]:
    """A stream that replaces `path` once the block has ended well. Until then it has no name, or a hidden one.

    With no name, even a kill leaves nothing behind, which matters in a folder that we do not clear on every run.
    A file keeps its owner and permissions. A link is replaced, so resolve a path to write through one.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    unnamed = _unnamed_file(path.parent) if may_be_unnamed else None
    try:
        with unnamed or partial.open("xb") as stream:
            if os.name == "posix" and path.is_file() and not path.is_symlink():
                _copy_access(path.stat(), stream.fileno())
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            if unnamed:
                # With any `src_dir_fd`, Python calls linkat(2), which follows the link in /proc.
                os.link(_DESCRIPTORS / str(stream.fileno()), partial, src_dir_fd=stream.fileno())
        partial.replace(path)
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


def discard_unfinished(folder: Path, names: Collection[str] | None = None) -> None:
    """Deletes what a killed writer left of the files with these names, or of any. No other may be writing them."""
    for path in folder.glob(".*.part"):
        if (match := _UNFINISHED.fullmatch(path.name)) and (names is None or match["name"] in names):
            path.unlink(missing_ok=True)


def _copy_access(old: os.stat_result, descriptor: int) -> None:
    # Any member may set the group, but only root the owner.
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with contextlib.suppress(OSError):
            os.fchown(descriptor, owner, group)
    os.fchmod(descriptor, stat.S_IMODE(old.st_mode))


def _unnamed_file(folder: Path) -> BinaryIO | None:
    """Only Linux has them, and not on every file system."""
    if hasattr(os, "O_TMPFILE") and _DESCRIPTORS.is_dir():
        with contextlib.suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


@contextlib.contextmanager
def _opened(folder: Path) -> Iterator[int | None]:
    """None on Windows, which cannot open a folder."""
    descriptor = os.open(folder, os.O_RDONLY) if os.name == "posix" else None
    try:
        yield descriptor
    finally:
        if descriptor is not None:
            os.close(descriptor)
