"""Getting the digest to people, and recording what each channel has received."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from provenance.config.keys import Config
from provenance.deliver.channel import Channel, Undelivered
from provenance.deliver.issue import issue_channel
from provenance.deliver.notify import apprise_channels
from provenance.errors import InputError, ProvenanceError
from provenance.evidence.snapshot_store import store_address
from provenance.model.report import Digest
from provenance.report import files as report_files
from provenance.report.outline import Outline
from provenance.report.stored import build_digest
from provenance.store.database import State, open_state
from provenance.store.runs import NEW_FOR, Mark, load_marks, set_mark

ONLY_IN_A_CACHE = (
    "The only copies of the cited pages are in a cache, which GitHub may evict. "
    "To keep them, set snapshot_store, or the secret PROVENANCE_SNAPSHOT_STORE."
)


def configured_channels(issue_repository: str) -> list[Channel]:
    channels = apprise_channels(os.environ.get("PROVENANCE_NOTIFY", ""))
    if issue_repository:
        channels.append(issue_channel(issue_repository))
    return channels


def deliver(state: State, channel: Channel, outline: Outline, through: datetime) -> str | None:
    """Returns why it failed, if it did. Only a success is recorded."""
    try:
        channel.send_in_time(outline.for_readers_elsewhere())
    except Undelivered as error:
        return f"could not deliver to {channel.name}: {error}"
    set_mark(state, channel.mark, Mark(through))
    return None


def publish_digest(
    config: Config, days: int | None, show: Callable[[Outline], None], *, send: bool, issue: str
) -> None:
    """Writes and shows the digest of the last days. With `send`, every channel gets it, whatever the others do."""
    channels = configured_channels(issue or config.issue_repository) if send else []
    if send and not channels:
        raise InputError("there is nowhere to send it: set PROVENANCE_NOTIFY or `issue_repository`")
    now = datetime.now(UTC)
    with open_state(config, write=send) as state:
        start = now - timedelta(days) if days else _last_sent(state, channels, now) or now - NEW_FOR
        digest = _with_cache_note(build_digest(state, start, now), config)
        outline = report_files.write_reports(digest, config)
        show(outline)
        failures = [deliver(state, channel, outline, now) for channel in channels]
    if any(failures):
        raise ProvenanceError("\n".join(filter(None, failures)))


def _with_cache_note(digest: Digest, config: Config) -> Digest:
    if os.environ.get("GITHUB_ACTIONS") != "true" or store_address(config):
        return digest
    return replace(digest, report=replace(digest.report, notes=(*digest.report.notes, ONLY_IN_A_CACHE)))


def _last_sent(state: State, channels: Sequence[Channel], now: datetime) -> datetime | None:
    """What was noticed since is new, however late either job ran. A channel that missed a digest sets the time."""
    marks = load_marks(state, now)
    return min((marks[channel.mark].at for channel in channels if channel.mark in marks), default=None)
