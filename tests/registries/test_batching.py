import asyncio

from provenance.registries.batching import Batcher


def ask(keys, size):
    """Each key's reciprocal or its exception, and the batches that were fetched."""
    batches = []

    async def fetch(batch):
        batches.append(list(batch))
        return [1 / key for key in batch]

    async def run():
        async with asyncio.TaskGroup() as tasks:
            batcher = Batcher(fetch, size, lambda: 0, tasks)
            return await asyncio.gather(*map(batcher.get, keys), return_exceptions=True)

    return asyncio.run(run()), batches


def test_keys_share_requests_and_are_asked_for_once():
    assert ask([1, 2, 1, 4], size=2) == ([1, 0.5, 1, 0.25], [[1, 2], [4]])


def test_a_key_that_raises_costs_no_other():
    (one, failure, two), _ = ask([1, 0, 2], size=3)
    assert (one, two) == (1, 0.5)
    assert isinstance(failure, ZeroDivisionError)
