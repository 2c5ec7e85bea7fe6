"""The last line of an exported page, made from its name and content. A page that was edited or renamed is not ours."""

import hashlib
from pathlib import Path

from provenance.files.textfile import Unreadable, read_bytes

_SEAL = b"<!-- written by provenance export: "
_LARGEST_PAGE = 100 * 2**20  # the index of a very large chronicle is still far below it


def sealed(name: str, page: bytes) -> bytes:
    digest = hashlib.sha256(name.encode(errors="replace") + page).hexdigest()[:16]
    return page + _SEAL + f"{digest} -->\n".encode()


def is_our_page(path: Path) -> bool:
    if path.suffix != ".html" or path.is_symlink() or not path.is_file():
        return False
    try:
        content = read_bytes(path, _LARGEST_PAGE).replace(b"\r\n", b"\n")  # as git may check it out on Windows
    except Unreadable:
        return False
    return content == sealed(path.name, content.rpartition(_SEAL)[0])
