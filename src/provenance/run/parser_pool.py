"""Parsing in helper processes: it uses the other cores, and a page that hangs or crashes a parser costs only itself.

The standard library's pools will not do. ProcessPoolExecutor cannot stop one call, and fails every waiting call when a
worker dies. Both it and multiprocessing.Pool import the caller's main module again, which a library cannot allow.
"""

import asyncio
import contextlib
import os
import pickle
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from provenance.run import parser_calls
from provenance.run.parser_process import OUT_OF_TIME, Raised, TooMuch

SECONDS_A_PAGE = 15
MOST_HELPERS = 4
QUEUE_A_HELPER = 4  # calls; a further helper is started only when the others have this many waiting
SENT_AHEAD = 20  # calls; the rest wait in a list, since the pipe's own buffer is copied whenever it grows
PIPE_BYTES = 2**20  # room for those, so that the helper has work while the event loop is busy
T = TypeVar("T")

# -P keeps the chronicle's folder off the path. Our own folder goes last, so that it cannot hide the standard library.
_START = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from provenance.run.parser_process import serve; serve(float(sys.argv[2]))"
)


class ParserError(Exception):
    """The helper failed, and the page is not to blame."""


@dataclass(slots=True)
class _Call:
    packed: bytes
    result: asyncio.Future[Any]
    was_retried: bool = False


class ParserPool:
    """Runs module-level functions in helper processes, which start when they are first needed."""

    def __init__(self, seconds: float = SECONDS_A_PAGE) -> None:
        count = min(MOST_HELPERS, max(1, (os.cpu_count() or 2) - 1))
        self._helpers = [_Helper(seconds) for _ in range(count)]
        self._is_started = False

    @property
    def never_started(self) -> bool:
        """Whether helpers were needed and none could be started."""
        return any(h.failed_to_start for h in self._helpers) and not any(h.has_started for h in self._helpers)

    async def start(self) -> None:
        """Gets the first helper ready while the first requests are on their way."""
        if not self._is_started:
            self._is_started = True
            self._helpers[0].submit(pickle.dumps((parser_calls.get_ready, ())))
            await asyncio.sleep(0)  # so that it is spawned before the first request loads the certificates

    async def run(self, function: Callable[..., T], *arguments: object) -> T | TooMuch:
        with_room = (helper for helper in self._helpers if len(helper.calls) < QUEUE_A_HELPER)
        helper = next(with_room, None) or min(self._helpers, key=lambda helper: len(helper.calls))
        result: T | TooMuch | Raised = await helper.submit(pickle.dumps((function, arguments)))
        if isinstance(result, Raised):
            raise ParserError(result.traceback)
        return result

    async def aclose(self) -> None:
        for helper in self._helpers:
            await helper.aclose()


class _Helper:
    """One process. It answers calls in order, so when it dies the oldest one is to blame."""

    def __init__(self, seconds: float) -> None:
        self.calls: deque[_Call] = deque()
        self.has_started = False
        self.failed_to_start = False
        self._seconds = seconds
        self._input: asyncio.StreamWriter | None = None
        self._serving: asyncio.Task[None] | None = None

    def submit(self, packed: bytes) -> asyncio.Future[Any]:
        call = _Call(packed, asyncio.Future())
        self.calls.append(call)
        if self._serving is None or self._serving.done():
            self._serving = asyncio.create_task(self._serve())
        elif len(self.calls) <= SENT_AHEAD:
            self._send(call)
        return call.result

    async def aclose(self) -> None:
        if self._serving:
            if not self._serving.cancelling():  # a second time would cut short its wait for the process
                self._serving.cancel()
            await asyncio.wait([self._serving])

    async def _serve(self) -> None:
        while self.calls:
            try:
                exit_code = await self._run_process()
            except (OSError, asyncio.IncompleteReadError) as error:
                self.failed_to_start = True
                while self.calls:
                    self._answer(Raised(f"the parser's process could not be started: {error!r}"))
                return
            if not self.calls:
                return
            was_killed = exit_code < 0 and exit_code != OUT_OF_TIME  # perhaps for another process's memory
            if was_killed and not self.calls[0].was_retried:
                self.calls[0].was_retried = True
            else:
                self._answer(TooMuch(f"parsing it crashed, or took more than {self._seconds:g} s"))

    async def _run_process(self) -> int:
        """Serves calls until the process dies. Raises if it does so before it is ready."""
        command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2]), str(self._seconds)]
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, limit=2**20)
        assert process.stdin and process.stdout
        try:
            _widen(process.stdin)
            await _receive(process.stdout)
            self.has_started = True
            self._input = process.stdin
            for call in islice(self.calls, SENT_AHEAD):
                self._send(call)
            with contextlib.suppress(asyncio.IncompleteReadError):
                while True:
                    await self._answer_some(process.stdout)
        finally:
            self._input = None
            if process.returncode is None and not process.stdout.at_eof():
                process.kill()
            process.stdin.close()
            await process.communicate()
        return await process.wait()

    async def _answer_some(self, output: asyncio.StreamReader) -> None:
        """With a backlog, several at once: the event loop spends less on ten pages in a row than on each alone."""
        results = []
        try:
            for _ in range(SENT_AHEAD // 2 if len(self.calls) > SENT_AHEAD else 1):
                results.append(await _receive(output))
        finally:
            for result in results:
                self._answer(result)

    def _send(self, call: _Call) -> None:
        if self._input and not self._input.is_closing():
            self._input.write(len(call.packed).to_bytes(4) + call.packed)

    def _answer(self, result: object) -> None:
        call = self.calls.popleft()
        if len(self.calls) >= SENT_AHEAD:
            self._send(self.calls[SENT_AHEAD - 1])
        if not call.result.done():
            call.result.set_result(result)


def _widen(pipe: asyncio.StreamWriter) -> None:
    with contextlib.suppress(ImportError, AttributeError, ValueError, OSError):  # only Linux can, and it may refuse
        import fcntl

        fcntl.fcntl(pipe.get_extra_info("pipe"), fcntl.F_SETPIPE_SZ, PIPE_BYTES)


async def _receive(stream: asyncio.StreamReader) -> object:
    size = int.from_bytes(await stream.readexactly(4))
    return pickle.loads(await stream.readexactly(size))
