"""Parsing in helper processes: it uses the other cores, and a page that hangs or crashes a parser costs only itself."""

import asyncio
import contextlib
import os
import pickle
from collections import deque
from datetime import datetime

from provenance.errors import helper_command
from provenance.model.web import Page, Response, Snapshot

SECONDS_A_PAGE = 15
MOST_HELPERS = 4
Answer = tuple[Page | None, Snapshot | None] | str  # or why there is none


class ParserPool:
    def __init__(self, now: datetime, seconds: float = SECONDS_A_PAGE) -> None:
        self._now = now
        self._helpers = [_Helper(seconds) for _ in range(min(MOST_HELPERS, max(1, (os.cpu_count() or 2) - 1)))]

    async def read(self, response: Response, digest: str = "", *, parse: bool = True) -> Answer:
        """With a digest, the reply is also packed as a snapshot."""
        helper = next((h for h in self._helpers if len(h.jobs) < 4), None) or min(
            self._helpers, key=lambda h: len(h.jobs)
        )
        return await helper.submit(pickle.dumps((response, digest, self._now, parse)))

    async def aclose(self) -> None:
        for helper in self._helpers:
            await helper.aclose()


class _Helper:
    """Jobs are answered in order, so when the process dies the oldest one is to blame."""

    def __init__(self, seconds: float) -> None:
        self.jobs: deque[tuple[bytes, asyncio.Future[Answer]]] = deque()
        self._seconds = seconds
        self._input: asyncio.StreamWriter | None = None
        self._serving: asyncio.Task[None] | None = None

    def submit(self, job: bytes) -> asyncio.Future[Answer]:
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self.jobs.append((job, answer))
        if self._serving is None or self._serving.done():
            self._serving = asyncio.create_task(self._serve())
        elif self._input and not self._input.is_closing():
            self._input.write(job)
        return answer

    async def aclose(self) -> None:
        if self._serving:
            self._serving.cancel()
            await asyncio.wait([self._serving])

    async def _serve(self) -> None:
        while self.jobs:
            try:
                await self._run_process()
            except OSError as error:
                self._answer(f"no helper process could be started: {error}")
            else:
                if self.jobs:
                    self._answer(f"parsing it crashed, or took more than {self._seconds:g} s")

    async def _run_process(self) -> None:
        command, environment = helper_command("provenance.observe.parser_process")
        process = await asyncio.create_subprocess_exec(
            *command,
            str(self._seconds),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=environment,
            limit=2**20,
        )
        assert process.stdin and process.stdout
        try:
            self._input = process.stdin
            self._input.writelines(job for job, _ in self.jobs)
            with contextlib.suppress(asyncio.IncompleteReadError):
                while True:
                    size = int.from_bytes(await process.stdout.readexactly(4))
                    self._answer(pickle.loads(await process.stdout.readexactly(size)))
        finally:
            self._input = None
            if process.returncode is None and not process.stdout.at_eof():
                process.kill()
            process.stdin.close()
            await process.communicate()

    def _answer(self, answer: Answer) -> None:
        _, future = self.jobs.popleft()
        if not future.done():
            future.set_result(answer)
