"""What every place that receives digests has in common."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from provenance.errors import ProvenanceError
from provenance.report.outline import Outline


class Undelivered(ProvenanceError):
    """A digest did not reach a channel."""


@dataclass(frozen=True, slots=True)
class Channel:
    """One place that receives digests: a mail address, a chat room or an issue."""

    name: str  # safe to log
    address: str  # may hold a password
    send: Callable[[Outline], None]

    @property
    def mark(self) -> str:
        """Its name in the history. That may be published, so the address is hashed too slowly to be guessed."""
        key = hashlib.pbkdf2_hmac("sha256", self.address.encode(), b"provenance", 50_000)
        return f"delivered:{key.hex()[:8]}"
