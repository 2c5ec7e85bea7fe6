"""The helper process that parses pages and compresses snapshots. Run as a module, it serves its standard streams."""

import contextlib
import faulthandler
import gc
import os
import pickle
import signal
import sys
from datetime import datetime
from pathlib import Path

from provenance.model.web import Page, Response, Snapshot
from provenance.pages.extract import read_page
from provenance.store.warc import pack_response

MAX_MEGABYTES = 1536  # of address space


def read(response: Response, digest: str, now: datetime, parse: bool) -> tuple[Page | None, Snapshot | None]:
    return (read_page(response) if parse else None), (pack_response(response, digest, now) if digest else None)


def serve(seconds: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it ends when its input does
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEGABYTES << 20, MAX_MEGABYTES << 20))
    jobs, answers = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library that prints must not corrupt the answers
    gc.freeze()
    with Path(os.devnull).open("w") as nowhere:
        while jobs.peek(1):
            job = pickle.load(jobs)
            # Unlike a signal handler, this also ends a parser that is stuck in C.
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            try:
                answer: object = read(*job)
            except Exception as error:
                answer = f"{type(error).__name__}: {error}"[:200]
            faulthandler.cancel_dump_traceback_later()
            packed = pickle.dumps(answer)
            answers.write(len(packed).to_bytes(4) + packed)
            answers.flush()


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):  # the parent was killed
        serve(float(sys.argv[1]))
    os._exit(0)
