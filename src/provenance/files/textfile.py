"""A file's bytes as text, and back again unchanged."""

import codecs
import json
import re
import stat
from dataclasses import dataclass
from pathlib import Path

MAX_BYTES = 16 * 2**20
# GitHub's limit on a file. Nearly all of a large notebook is images, which are skipped.
MAX_NOTEBOOK_BYTES = 100 * 2**20
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Unreadable(Exception):
    """Why a file cannot be read, and on which line."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.message, self.line = message, line


@dataclass(frozen=True, slots=True)
class TextFile:
    """A file's text, and how it was encoded."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.encoding)


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    if limit is None:
        limit = MAX_NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else MAX_BYTES
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise Unreadable("is a folder, not a file")
        with path.open("rb") as stream:
            # A pipe has no size, so the read is capped too.
            content = b"" if status.st_size > limit else stream.read((status.st_size or limit) + 1)
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from None
    if max(status.st_size, len(content)) > limit:
        raise Unreadable(f"is larger than the limit of {limit >> 20} MB")
    return content


def decode(content: bytes) -> TextFile:
    marked = ((bom, encoding) for bom, encoding in _BOMS if content.startswith(bom))
    bom, encoding = next(marked, (b"", json.detect_encoding(content)))
    content = content[len(bom) :]
    try:
        return TextFile(content.decode(encoding), encoding, bom)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        message = f"is not {encoding.upper()} text (byte 0x{content[error.start]:02x}); save it as UTF-8"
        raise Unreadable(message, line) from None


def likely_slip(text: str, line: int) -> str:
    """Advice to append to a parser's error, where the lines near it show a common slip."""
    lines = text.split("\n")[max(0, line - 2) : line]
    near, last = "".join(lines), lines[-1] if lines else ""
    slips = (
        ("\u00a0" in near, "a no-break space stands where a space should"),
        (last.startswith("```"), "remove the Markdown fence"),
        (last.lstrip().startswith(("//", "/*")), "such comments are not allowed"),
        (re.search(r",\s*[}\]]", near), "look for a comma after the last item"),
        (re.match(r' *\t\s*[^\s"]', last), "indent with spaces, not tabs"),
        (re.search("[“”]", near), "look for curly quotes"),
    )
    return next((f"; {advice}" for applies, advice in slips if applies), "")
