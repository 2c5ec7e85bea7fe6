import asyncio

from support import URL, event, page, source, status

from provenance.net import client
from provenance.run.fetcher import Fetcher


def test_an_unchanged_page_is_asked_for_conditionally(project, site):
    project.cite(
        URL, lambda h: status(304) if h.headers["If-None-Match"] == '"1"' else (200, {"ETag": '"1"'}, page()[2])
    )
    project.check()
    assert project.result(7).content == "unchanged"
    assert site.log[-1].headers["If-None-Match"] == '"1"'


def test_large_bodies_take_turns_and_the_wait_is_not_the_sites_fault(project, site, monkeypatch):
    reading, most = set(), []
    read = Fetcher._read

    async def slow_read(self, response, known, *, keep):
        reading.add(response.url)
        most.append(len(reading))
        await asyncio.sleep(0.6)
        fetched = await read(self, response, known, keep=keep)
        reading.remove(response.url)
        return fetched

    monkeypatch.setattr(Fetcher, "_read", slow_read)
    monkeypatch.setattr(client, "BYTES_IN_FLIGHT", 5 * 2**20)
    project.configure(network="timeout = 2\nretries = 0")
    urls = [f"http://s{n}.test/data.bin" for n in range(10)]
    for url in urls:
        site.serve(url, (200, {"Content-Type": "application/octet-stream"}, bytes(2 * 2**20)))
    project.add(event(*map(source, urls)))
    assert {result.verdict for result in project.check(thorough=False).citations} == {"alive"}
    assert max(most) <= 2
