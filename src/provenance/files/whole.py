"""Writing a file among the user's own, where even a kill must leave no half of one behind."""

import contextlib
import os
import re
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

_LEFTOVER = re.compile(r"\.(?P<name>.+)\.\d+\.part")
_DESCRIPTORS = Path("/proc/self/fd")


@contextlib.contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A stream that replaces `path` once the block has ended well. Until then it has no name, or a hidden one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    unnamed = _unnamed_file(path.parent)
    try:
        with unnamed or partial.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            if unnamed:
                # With any `src_dir_fd`, Python calls linkat(2), which follows the link in /proc.
                os.link(_DESCRIPTORS / str(stream.fileno()), partial, src_dir_fd=stream.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def discard_leftovers(folder: Path, names: Collection[str]) -> None:
    """Deletes what a killed `whole_file` left of the files with these names."""
    for path in folder.glob(".*.part"):
        if (found := _LEFTOVER.fullmatch(path.name)) and found["name"] in names:
            path.unlink(missing_ok=True)


def _unnamed_file(folder: Path) -> BinaryIO | None:
    """Only Linux has them, and not on every file system."""
    if hasattr(os, "O_TMPFILE") and _DESCRIPTORS.is_dir():
        with contextlib.suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None
