import asyncio
import contextlib
import os
import signal
import sysconfig

import pytest
from support import URL, page

from provenance.model.web import Response
from provenance.run import parser_calls, parser_pool
from provenance.run.parser_pool import ParserPool


def test_a_page_that_hangs_the_parser_costs_only_itself():
    async def run():
        readers = ParserPool(seconds=1)
        bodies = [b"1,2 " * 5_000_000, page()[2].encode()]  # far past the cap on a body
        answers = await asyncio.gather(
            *(readers.run(parser_calls.parse, Response(URL, 200, {"content-type": "text/html"}, b)) for b in bodies)
        )
        await readers.aclose()
        return answers

    stuck, fine = asyncio.run(run())
    assert "took more than" in stuck.why
    assert fine.prose_words


def test_a_call_that_is_stuck_in_c_is_ended_once_even_if_our_caller_shuts_out_alarms(tmp_path):
    stuck = f"open('{tmp_path}/tries', 'ab', 0).write(b'.') and sum(range(10**15))"

    async def run():
        async with contextlib.aclosing(ParserPool(seconds=1)) as pool:
            return await asyncio.wait_for(pool.run(eval, stuck), 60)

    handler = signal.signal(signal.SIGALRM, signal.SIG_IGN)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    try:
        assert "took more than" in asyncio.run(run()).why
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGALRM, handler)
    assert (tmp_path / "tries").read_text() == "."


def test_an_idle_helper_outlasts_the_time_limit():
    async def run():
        async with contextlib.aclosing(ParserPool(seconds=1)) as pool:
            first = await pool.run(os.getpid)
            await asyncio.sleep(1.5)
            return first == await pool.run(os.getpid)

    assert asyncio.run(run())


def test_a_helper_that_cannot_start_is_our_fault_and_no_pass(project, monkeypatch, caplog):
    project.cite(URL, page())
    monkeypatch.setattr(parser_pool, "_START", "raise SystemExit(1)")
    report = project.check()
    assert report.citations[0].reason == "internal_error"
    assert report.exit_code == 3
    assert "could not be started" in caplog.text


def run_in_a_helper(function, *arguments):
    async def run():
        async with contextlib.aclosing(ParserPool()) as pool:
            return await pool.run(function, *arguments)

    return asyncio.run(run())


def test_an_exception_in_a_helper_comes_back_with_its_traceback():
    with pytest.raises(parser_pool.ParserError, match="ValueError: invalid literal"):
        run_in_a_helper(int, "x")


def test_a_helper_finds_the_standard_library_first():
    path = run_in_a_helper(eval, "__import__('sys').path")
    assert path.index(sysconfig.get_path("stdlib")) < path.index(sysconfig.get_path("purelib"))


def test_a_crash_amid_a_long_backlog_costs_one_call_and_the_answers_stay_in_order():
    sums = [f"{n} + 1" for n in range(15 * parser_pool.SENT_AHEAD)]
    sums[5] = "__import__('os')._exit(1)"

    async def run():
        async with contextlib.aclosing(ParserPool()) as pool:
            return await asyncio.gather(*(pool.run(eval, text) for text in sums))

    answers = asyncio.run(run())
    assert "crashed" in answers.pop(5).why
    assert answers == [n + 1 for n in range(len(sums)) if n != 5]


def test_a_helper_that_was_killed_gets_one_more_try(tmp_path):
    once = f"test -e {tmp_path}/tried || {{ touch {tmp_path}/tried; kill -9 $PPID; }}"
    assert run_in_a_helper(os.system, once) == 0
    assert "crashed" in run_in_a_helper(os.system, "kill -9 $PPID").why


def test_a_helper_is_waited_for_when_an_interruption_has_cancelled_every_task():
    async def run():
        pool = ParserPool()
        pid = await pool.run(os.getpid)
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        await asyncio.sleep(0)
        await pool.aclose()
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)

    asyncio.run(run())
