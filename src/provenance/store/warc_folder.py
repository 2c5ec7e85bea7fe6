"""The folder of WARC files. A file appears whole or not at all, and is never appended to."""

import hashlib
import re
import secrets
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from warcio.exceptions import ArchiveLoadFailed

from provenance.errors import StateError
from provenance.files.atomic import write_atomically
from provenance.model.web import Response
from provenance.store.warc import Stored, read_response, read_taken, scan

SUFFIX = ".warc.gz"
_STATED_SIZE = re.compile(r"-(\d+)B\.")
_FAMILY_LENGTH = len("2026-01-05-0123456789ab")
_PRUNED = "-pruned"


def family(name: str) -> str:
    """The day and the random part, which a file shares with those that `prune` makes from it."""
    return name[:_FAMILY_LENGTH]


def is_pruned(name: str) -> bool:
    return name.startswith(_PRUNED, _FAMILY_LENGTH)


def has_stated_size(name: str, size: int) -> bool:
    """The first release's names state none."""
    stated = _STATED_SIZE.search(name)
    return not stated or int(stated[1]) == size


class WarcFolder:
    """Where snapshots are written and read."""

    def __init__(self, state_dir: Path) -> None:
        self.folder = state_dir / "snapshots"

    def path(self, name: str) -> Path:
        """Never outside the folder, whatever the database says."""
        return self.folder / Path(name).name

    def files(self) -> set[str]:
        return {path.name for path in self.folder.glob(f"*{SUFFIX}")}

    def whole_files(self) -> set[str]:
        return set(filter(self.is_whole, self.files()))

    def is_whole(self, name: str) -> bool:
        """Whether the file is there, with the size that its name states."""
        try:
            size = self.path(name).stat().st_size
        except FileNotFoundError:
            return False
        return has_stated_size(name, size)

    def delete(self, files: Iterable[str]) -> None:
        for name in files:
            self.path(name).unlink(missing_ok=True)

    def write(self, day: str, records: Sequence[bytes], label: str = "") -> str:
        return self._write("-".join(filter(None, (day, secrets.token_hex(6), label))), records)

    def write_pruned(self, original: str, records: Sequence[bytes]) -> str:
        """Some of another file's records, under a name from which the snapshot store knows that it has them."""
        return self._write(f"{family(original)}{_PRUNED}{secrets.token_hex(3)}", records)

    def _write(self, stem: str, records: Sequence[bytes]) -> str:
        """The name states the size, so that a check sees a file that was cut off without reading it."""
        name = f"{stem}-{sum(map(len, records))}B{SUFFIX}"
        try:
            write_atomically(self.path(name), records)
        except OSError as error:
            raise StateError(f"cannot write a snapshot in {self.folder}: {error.strerror}") from None
        return name

    def scan(self, name: str) -> Iterator[Stored]:
        """Raises `Damaged` where the file can be read no further."""
        return scan(self.path(name).read_bytes())

    def taken(self, file: str, position: int) -> tuple[str, str]:
        """The address and the time of a snapshot."""
        with self.path(file).open("rb") as stream:
            stream.seek(position)
            return read_taken(stream)

    def read(self, file: str, position: int, sha256: str) -> Response | None:
        """None if the snapshot is missing or damaged."""
        try:
            with self.path(file).open("rb") as stream:
                stream.seek(position)
                response = read_response(stream)
        except (OSError, ArchiveLoadFailed, zlib.error, StopIteration, AttributeError, ValueError):
            return None
        return response if hashlib.sha256(response.body).hexdigest() == sha256 else None
