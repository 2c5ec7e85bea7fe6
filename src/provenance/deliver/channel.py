"""What every place that receives digests has in common."""

import hashlib
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from provenance.errors import ProvenanceError
from provenance.report.outline import Outline
from provenance.store.runs import DELIVERED

SECONDS_A_REPLY = 30
SECONDS_A_DELIVERY = 120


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
        return DELIVERED + key.hex()[:8]

    def send_in_time(self, outline: Outline) -> None:
        """A server that drips never trips a time-out, so the sending is done in a thread that can be left behind."""
        sent: Future[None] = Future()

        def send() -> None:
            try:
                self.send(outline)
                sent.set_result(None)
            except Exception as error:
                sent.set_exception(error)

        threading.Thread(target=send, daemon=True).start()
        try:
            sent.result(SECONDS_A_DELIVERY)
        except TimeoutError:
            raise Undelivered(f"it had not finished answering after {SECONDS_A_DELIVERY} s") from None
