"""A folder of exported pages, which may also hold the user's own files.

Each page ends with a seal made from its name and content. So a page that was edited or renamed is the user's too.
"""

import hashlib
from collections.abc import Collection
from pathlib import Path

from provenance.errors import InputError
from provenance.files.atomic import discard_unfinished, whole_file

_SEAL = b"<!-- written by provenance export: "


class Folder:
    """Writes and removes only pages that we wrote."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def prepare(self, names: Collection[str]) -> None:
        """Refuses before anything is written."""
        if self._path.exists() and not self._path.is_dir():
            raise InputError(f"{self._path} is not a folder; --format html writes several pages")
        for name in sorted(names):
            path = self._path / name
            if (path.is_symlink() or path.exists()) and not is_our_page(path):
                advice = "move it away, or choose another --output"
                raise InputError(f"{path} was not written by `provenance export`, or was edited since; {advice}")
        discard_unfinished(self._path, names)

    def write(self, name: str, text: str) -> None:
        path, content = self._path / name, _sealed(name, text.encode())
        if not path.exists() or path.read_bytes() != content:
            with whole_file(path) as stream:
                stream.write(content)

    def keep_only(self, names: Collection[str]) -> None:
        for path in self._path.glob("*.html"):
            if path.name not in names and is_our_page(path):
                path.unlink()


def _sealed(name: str, page: bytes) -> bytes:
    digest = hashlib.sha256(name.encode(errors="replace") + page).hexdigest()[:16]
    return page + _SEAL + f"{digest} -->\n".encode()


def is_our_page(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    content = path.read_bytes().replace(b"\r\n", b"\n")  # as git may check it out on Windows
    return content == _sealed(path.name, content.rpartition(_SEAL)[0])
