"""Working through addresses site by site, so that each site's connections stay open while it is being asked."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import UTC, datetime

from provenance.model.records import CitedUrl
from provenance.net.client import Client
from provenance.text.urls import is_doi_resolver, site

RESOLVER_FAN_OUT = 8  # a resolver answers at once, and the time is spent at many publishers


def by_host(urls: Sequence[CitedUrl], postponed: Mapping[str, datetime]) -> list[deque[CitedUrl]]:
    """The longest queues come first, since they decide when the run ends. In each, those that have waited longest."""
    queues: dict[str, deque[CitedUrl]] = {}
    never = datetime.max.replace(tzinfo=UTC)
    for cited in sorted(urls, key=lambda each: postponed.get(each.url, never)):
        queues.setdefault(site(cited.url), deque()).append(cited)
    return sorted(queues.values(), key=len, reverse=True)


async def run_hosts(
    queues: Sequence[deque[CitedUrl]], client: Client, start: Callable[[CitedUrl], Awaitable[None]]
) -> None:
    """Awaits `start` for every address, with as many at once on a site as its pace allows."""
    waiting = deque(queues)

    async def work(queue: deque[CitedUrl]) -> None:
        while queue:
            await start(queue.popleft())

    async def take_hosts() -> None:
        while waiting:
            queue = waiting.popleft()
            url = queue[0].url
            at_once = client.host(url).pace.concurrency * (RESOLVER_FAN_OUT if is_doi_resolver(url) else 1)
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(len(queue), at_once)):
                    workers.create_task(work(queue))

    # More sites are open than there are request slots, to fill the pauses that pacing leaves.
    async with asyncio.TaskGroup() as takers:
        for _ in range(min(len(waiting), 2 * client.settings.concurrency)):
            takers.create_task(take_hosts())
