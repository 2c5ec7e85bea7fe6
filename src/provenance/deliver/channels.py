"""Where digests go, and the record of what each place has received."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from provenance.errors import ProvenanceError
from provenance.report.outline import Outline
from provenance.store.database import State
from provenance.store.runs import Mark, set_mark


class Undelivered(ProvenanceError):
    pass


@dataclass(frozen=True, slots=True)
class Channel:
    name: str  # safe to log
    address: str  # may hold a password
    send: Callable[[Outline], None]

    @property
    def mark(self) -> str:
        """The history may be published, so it gets a slow digest of the address, which cannot be guessed from."""
        key = hashlib.pbkdf2_hmac("sha256", self.address.encode(), b"provenance", 50_000)
        return f"delivered:{key.hex()[:8]}"


def channels(issue_repository: str) -> list[Channel]:
    found = []
    if urls := os.environ.get("PROVENANCE_NOTIFY", "").strip():
        from provenance.deliver.notify import notifiers

        found += notifiers(urls)
    if issue_repository:
        from provenance.deliver.issue import Issue

        name = f"the issue in {issue_repository}"
        found.append(Channel(name, name, Issue(issue_repository).update))
    return found


def deliver(state: State, channel: Channel, outline: Outline, through: datetime) -> str:
    """Returns why it failed, or nothing. Only a success is recorded."""
    try:
        channel.send(outline)
    except Undelivered as error:
        return f"could not deliver to {channel.name}: {error}"
    set_mark(state, channel.mark, Mark(through))
    return ""
