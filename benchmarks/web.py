"""Many sites on loopback addresses, over TLS, in a process of their own."""

import asyncio
import contextlib
import multiprocessing
import random
import resource
import secrets
import ssl
from collections.abc import Iterator
from functools import cache
from multiprocessing.synchronize import Event
from pathlib import Path

import trustme

PORT = 48443
LIFETIME = 3600  # seconds, in case the benchmark is killed
_WORDS = ["proof", "lemma", "kernel", "search", "tactic", "model", "graph", "bound", "the", "of", "checks", "finds"]


def address(host: int) -> str:
    return f"127.77.{host // 250}.{host % 250 + 1}"


@cache
def _template(variant: int) -> str:
    """About 40 KB, a sixth of it prose."""
    chosen = random.Random(variant)
    sentences = [" ".join(chosen.choices(_WORDS, k=20)).capitalize() + "." for _ in range(56)]
    story = "".join(f"<p>{' '.join(sentences[n : n + 4])}</p>" for n in range(0, 56, 4))
    script = "".join(f"window.k{n}=function(e){{return e*{chosen.getrandbits(64)}}};" for n in range(500))
    menu = "".join(f'<li class="item"><a href="/section/{n}">Section {n}</a></li>' for n in range(120))
    return f"<title>Notes</title><script>{script}</script><nav>{menu}</nav><main><h1>Notes</h1>{story}"


async def _answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """/page/N has an ETag, /token/N changes its bytes at every request, and /slow/N takes five seconds.

    /edited/N changes its text at every request.
    """
    with contextlib.closing(writer), contextlib.suppress(OSError, EOFError):
        while True:
            head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
            _, kind, number = head.split(" ")[1].split("/")
            await asyncio.sleep(5 if kind == "slow" else 0.1)
            if "if-none-match" in head:
                writer.write(b"HTTP/1.1 304 Not Modified\r\n\r\n")
                continue
            token, etag = (secrets.token_hex(), "") if kind == "token" else ("", 'ETag: "1"\r\n')
            note = f"This is note {number} of the series."
            if kind == "edited":
                note, etag = " ".join(random.choices(_WORDS, k=20)).capitalize() + ".", ""
            body = f"{_template(int(number) % 200)}<p>{note}</p></main><!--{token}-->"
            head = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n{etag}Content-Length: {len(body)}\r\n\r\n"
            writer.write((head + body).encode())


def _serve(hosts: int, authority_file: Path, ready: Event) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    authority = trustme.CA()
    authority.cert_pem.write_to_path(authority_file)

    async def listen() -> None:
        for host in map(address, range(hosts)):
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            authority.issue_cert(host).configure_cert(context)
            await asyncio.start_server(_answer, host, PORT, ssl=context)
        ready.set()
        await asyncio.sleep(LIFETIME)

    asyncio.run(listen())


@contextlib.contextmanager
def serving(hosts: int, authority_file: Path) -> Iterator[None]:
    ready = multiprocessing.Event()
    process = multiprocessing.Process(target=_serve, args=(hosts, authority_file, ready), daemon=True)
    process.start()
    try:
        if not ready.wait(120):
            raise SystemExit("the benchmark's server did not start")
        yield
    finally:
        process.kill()
        process.join()
