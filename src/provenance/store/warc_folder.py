"""The folder of WARC files. A file appears whole or not at all, and is never appended to."""

import hashlib
import os
import secrets
import zlib
from collections.abc import Iterable
from pathlib import Path

from provenance.errors import StateError
from provenance.model.web import Response

SUFFIX = ".warc.gz"


class WarcFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def files(self) -> set[str]:
        return {path.name for path in self.folder.glob(f"*{SUFFIX}")}

    def discard_unfinished(self) -> None:
        for path in self.folder.glob("*.part"):
            path.unlink()

    def write(self, day: str, records: Iterable[bytes]) -> str:
        name = f"{day}-{secrets.token_hex(6)}{SUFFIX}"
        partial = self.folder / f"{name}.part"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as stream:
                stream.writelines(records)
                stream.flush()
                os.fsync(stream.fileno())
            partial.replace(self.folder / name)
            self._sync_folder()
        except OSError as error:
            if partial.exists():
                partial.unlink()
            raise StateError(f"cannot write a snapshot in {self.folder}: {error.strerror}") from None
        return name

    def read(self, file: str, position: int, digest: str) -> Response | None:
        """None if the snapshot is missing or damaged."""
        from warcio.exceptions import ArchiveLoadFailed

        from provenance.store.warc import read_response

        try:
            with (self.folder / Path(file).name).open("rb") as stream:
                stream.seek(position)
                response = read_response(stream)
        except (OSError, ArchiveLoadFailed, zlib.error, StopIteration, AttributeError, ValueError):
            return None
        return response if hashlib.sha256(response.body).hexdigest() == digest else None

    def _sync_folder(self) -> None:
        """The new name must outlast a power cut, since the database is about to refer to it."""
        if os.name == "posix":
            descriptor = os.open(self.folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
