"""Words and checksums, read the same way in records, pages and abstracts."""

import hashlib
import re
import struct
import zlib
from collections.abc import Iterable, Sequence

# Scripts written without spaces, where each character counts as a word.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
# A comma, an apostrophe, a thin space, or TeX's {,} or \, between digits. It starts with a set, which is quick to find.
THOUSANDS = re.compile(r"[,'’\u00a0\u2009\u202f{\\](?<=\d.)(?:(?<=\{),\}|(?<=\\),|(?<![{\\]))(?=\d{3}(?!\d))")

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_HAS_UNSPACED = re.compile(f"[{UNSPACED}]")


def has_digit(text: str) -> bool:
    return len(raw := text.encode(errors="replace")) != len(raw.translate(None, b"0123456789"))


def count_words(text: str) -> int:
    if text.isascii() or not _HAS_UNSPACED.search(text):
        return len(text.split())
    return len(WORD.findall(text))


def plain_line(text: str) -> str:
    """Outside text as one line, with no control character."""
    return " ".join((text if text.isprintable() else _CONTROL.sub(" ", text)).split())


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], separator: str = ", ", most: int = 5) -> str:
    """The first few, and how many are left out."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(items[:most]) + rest


def cut_short(text: str, most: int) -> str:
    return text if len(text) <= most + 30 else f"{text[:most]}… ({len(text) - most:,} more characters)"


def checksum(text: str) -> int:
    """32 bits are enough: a checksum is only ever compared with those of one other page."""
    return zlib.crc32(text.encode())


def pack(checksums: Iterable[int]) -> bytes:
    distinct = sorted(set(checksums))
    return struct.pack(f"<{len(distinct)}I", *distinct)


def unpack(packed: bytes) -> frozenset[int]:
    return frozenset(struct.unpack(f"<{len(packed) // 4}I", packed))


def short_hash(*parts: str) -> str:
    """An id that people can type."""
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:10]


def text_id(packed: bytes) -> str:
    """A short name for a page's text. It goes into suggestions' ids, so it must never change."""
    return str(checksum(packed.hex()))
