"""A page that an editor saved from a browser, as a reading."""

import email
import email.policy
import hashlib
from datetime import datetime
from pathlib import Path

from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.files.textfile import Unreadable, read_bytes
from provenance.judge.readings import new_reading
from provenance.model.history import Additions, Origin, Reading
from provenance.model.web import Fetched, Response, Sign
from provenance.pages.extract import read_page
from provenance.store.database import open_state
from provenance.store.history import save_additions
from provenance.store.warc import pack_response

_NOT_THE_PAGE = {Sign.WALL: "a bot wall", Sign.SHELL: "an empty page that needs JavaScript"}


def store_saved_page(url: str, path: Path, config: Config, now: datetime) -> Reading:
    try:
        content_type, body = _content(path, read_bytes(path, config.network.max_megabytes << 20))
    except Unreadable as error:
        raise InputError(f"{path}: {error.message}") from None
    response = Response(url, 200, {"content-type": content_type}, body)
    page = read_page(response)
    instead = next((name for sign, name in _NOT_THE_PAGE.items() if sign in page.signs), None)
    if instead or not page.prose:
        advice = "save the page itself, as a complete web page or a PDF"
        raise InputError(f"{path}: holds {instead or 'no text that can be read'}; {advice}")
    sha256 = hashlib.sha256(body).hexdigest()
    reading = new_reading(Fetched(url, 200, page=page, sha256=sha256), now, Origin.EDITOR)
    with open_state(config, write=True) as state:
        save_additions(
            state, [Additions(readings=((url, reading),), snapshots=(pack_response(response, sha256, now),))]
        )
    return reading


def _content(path: Path, content: bytes) -> tuple[str, bytes]:
    """The type and the bytes. A PDF is known by its bytes, whatever the type says."""
    suffix = path.suffix.lower()
    if suffix in (".mhtml", ".mht"):  # a browser's "single file"
        part = email.message_from_bytes(content, policy=email.policy.default).get_body(("html",))
        body = part.get_payload(decode=True) if part else b""
        return "text/html", body if isinstance(body, bytes) else b""
    return "text/plain" if suffix in (".txt", ".md") else "text/html", content
