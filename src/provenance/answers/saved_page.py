"""A page that an editor saved from a browser, as a reading."""

import email
import email.policy
import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from provenance.config.keys import Config
from provenance.errors import InputError
from provenance.evidence import snapshot_store
from provenance.evidence.saved_pages import keep_saved_page
from provenance.files.textfile import Unreadable, read_bytes
from provenance.model.web import Response, Sign
from provenance.pages.extract import read_page
from provenance.store.database import open_state
from provenance.store.warc_folder import WarcFolder
from provenance.text.words import text_id

_NOT_THE_PAGE = {Sign.WALL: "a bot wall", Sign.SHELL: "an empty page that needs JavaScript"}


@dataclass(frozen=True, slots=True)
class SavedPage:
    """Its WARC file, and the names of its body and its text."""

    file: str
    sha256: str
    text_id: str


def store_saved_page(url: str, path: Path, config: Config, now: datetime) -> SavedPage:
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
    with open_state(config, write=True) as state:
        return SavedPage(keep_saved_page(state, response, sha256, now), sha256, text_id(page.prose))


def share_saved_page(saved: SavedPage, config: Config) -> str:
    """Pushes it to the snapshot store. Returns where it is now, as a sentence."""
    if not snapshot_store.store_address(config):
        return "The saved page stays on this machine, since no `snapshot_store` is set. Checks elsewhere will lack it."
    try:
        snapshot_store.upload(config, WarcFolder(config.state_dir), [saved.file])
    except snapshot_store.StoreError as error:
        way_on = "The saved page is only on this machine. Run this command again when the store can be reached."
        raise snapshot_store.StoreError(f"{error}\n{way_on}") from None
    return "The saved page is in the snapshot store, where `history restore` finds it."


def _content(path: Path, content: bytes) -> tuple[str, bytes]:
    """The type and the bytes. A PDF is known by its bytes, whatever the type says."""
    suffix = path.suffix.lower()
    if suffix in (".mhtml", ".mht"):  # a browser's "single file"
        part = email.message_from_bytes(content, policy=email.policy.default).get_body(("html",))
        body = part.get_payload(decode=True) if part else b""
        return "text/html", body if isinstance(body, bytes) else b""
    return "text/plain" if suffix in (".txt", ".md") else "text/html", content
