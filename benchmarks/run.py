"""Usage: python benchmarks/run.py [NAME]... Linux only; see docs/performance.md."""

import contextlib
import hashlib
import itertools
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from web import PORT, address, serving

import provenance
from provenance.config.loader import load_config
from provenance.evidence.prune import prune_state
from provenance.evidence.transfer import Transfer
from provenance.judge.additions import new_reading
from provenance.model.codes import Reason, Verdict
from provenance.model.excerpts import FindPassages, SourceText
from provenance.model.history import Additions, Origin
from provenance.model.report import Health, Report, Result
from provenance.model.web import Fetched, Response
from provenance.pages.excerpts import excerpt
from provenance.pages.extract import read_page
from provenance.records.files import read_chronicle, read_configured
from provenance.report.formats.json import compressed
from provenance.store.database import open_state
from provenance.store.history import chunks, save_additions
from provenance.store.runs import save_run
from provenance.store.warc import pack_response

BIN = Path(sys.executable).parent
PROVENANCE = os.environ.get("PROVENANCE", BIN / "provenance")  # to measure another version
# Canaries and the archive are pointed away from the Internet, in case a page fails.
CONFIG = f"""records = ["events"]
[network]
allow = ["127.77.0.0/16"]
canaries = []
{{pacing}}
[registries]
wayback = "https://{address(0)}:{PORT}"
"""
UNPACED = "concurrency = 128\nhost_interval = 0"


def pages(count: int, hosts: int, kind: str = "page") -> list[str]:
    return [f"https://{address(n % hosts)}:{PORT}/{kind}/{n}" for n in range(count)]


def write_event(name: str, urls: Sequence[str]) -> None:
    sources = "".join(
        f"- id: s{n}\n  title: Notes\n  url: {url}\n  primary: true\n  accessed_at: '2020-01-01'\n"
        for n, url in enumerate(urls)
    )
    Path(f"events/{name}.yaml").write_text(f"id: evt-{name}\ntitle: Event {name}\nsources:\n{sources}")


@contextlib.contextmanager
def chronicle(urls: Sequence[str], pacing: str = UNPACED) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in ("config", "events"):
            Path(name).mkdir()
        Path("config/provenance.toml").write_text(CONFIG.format(pacing=pacing))
        Path("urls.txt").write_text("\n".join(urls))
        for start in range(0, len(urls), 3):
            write_event(str(start), urls[start : start + 3])
        yield


def megabytes(pid: int) -> float:
    """The peak resident size of a process, plus those of its helpers."""
    with contextlib.suppress(OSError, TypeError):
        peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])  # type: ignore[index]
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return peak / 1024 + sum(megabytes(int(child)) for child in children)
    return 0


def timed(command: Sequence[str | Path], expected: str) -> tuple[float, float]:
    """Seconds and megabytes. A run that did not find every page does not count."""
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.monotonic(), 0.0
        process = subprocess.Popen(command, stdout=output)
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep(0.01)
        seconds = time.monotonic() - started
        output.seek(0)
        if expected not in (printed := output.read()):
            raise SystemExit(f"{command[0]} did not print {expected!r}:\n{printed[-2000:]}")
    return seconds, peak


def limit_memory(peak: float) -> None:
    if peak >= 400:
        raise SystemExit("that is over the limit of 400 MB")


def check(count: int) -> tuple[float, float]:
    return timed([PROVENANCE, "check"], f" {count:,} read")


def beside_lychee(urls: Sequence[str], pacing: str) -> None:
    """lychee is given the limits that our own configuration holds."""
    rounds = []
    for _ in range(3):
        with chronicle(urls, pacing):
            network = load_config().network
            limits = {
                "max-concurrency": network.concurrency,
                "host-concurrency": network.host_concurrency,
                "host-request-interval": f"{network.host_interval * 1000:.0f}ms",
            }
            flags = [f"--{name}={value}" for name, value in limits.items()]
            command = [BIN / "lychee", "--no-progress", "--format", "json", *flags, "urls.txt"]
            all_found = json.dumps({"successful": len(urls)})[1:-1]
            rounds.append([timed(command, all_found), check(len(urls)), check(len(urls))])
    medians = [statistics.median(seconds for seconds, _ in runs) for runs in zip(*rounds, strict=True)]
    for name, seconds in zip(("lychee", "first run", "repeat run"), medians, strict=True):
        print(f"{len(urls):,} pages, {name}: {seconds:.1f} s, {seconds / medians[0]:.2f} x lychee", flush=True)


def ordinary() -> None:
    """300 citations at the default pacing. As in a real bibliography, a few sites have many and most have one."""
    hosts = random.Random(1).choices(range(200), [1 / rank for rank in range(1, 201)], k=300)
    print(f"{len(set(hosts))} hosts, of which the busiest has {max(map(hosts.count, hosts))} pages")
    beside_lychee([f"https://{address(host)}:{PORT}/page/{n}" for n, host in enumerate(hosts)], pacing="")


def lychee() -> None:
    beside_lychee(pages(3000, 150), UNPACED)


def scale() -> None:
    for count in (2000, 20_000):
        with chronicle(pages(count, 1000)):
            for name in ("first", "repeat"):
                seconds, peak = check(count)
                print(f"{count:,} URLs, {name} run: {seconds:.1f} s, {peak:.0f} MB")
                limit_memory(peak)


def gate() -> None:
    """RECORDS may name a folder of real records, which are read and never requested."""
    with chronicle(pages(345, 100)):
        if records := os.environ.get("RECORDS"):
            shutil.rmtree("events")
            shutil.copytree(records, "events")
        for command in ("init -q -b main", "add .", "-c user.name=x -c user.email=x@example.org commit -qm Start"):
            subprocess.run(["git", *command.split()], check=True)
        write_event("new", [f"https://{address(n)}:{PORT}/page/{1000 + n}" for n in range(3)])
        seconds = []
        for _ in range(15):
            started = time.monotonic()
            subprocess.run([PROVENANCE, "check", "--changed-since", "main"], check=True, stdout=subprocess.DEVNULL)
            seconds.append(time.monotonic() - started)
        print(f"the gate: {statistics.median(seconds):.2f} s")


def slow_host() -> None:
    def others_done(slow: int) -> None:
        moments = []
        with chronicle([f"https://{address(999)}:{PORT}/slow/{n}" for n in range(slow)] + pages(1000, 100)):
            started = time.monotonic()
            provenance.check(progress=lambda done, total: moments.append(time.monotonic() - started))
        print(f"with {slow} slow URLs: 1,000 done in {moments[999]:.1f} s, all in {moments[-1]:.1f} s")

    with chronicle(pages(1, 1)):
        provenance.check()  # pays for the imports
    others_done(0)
    others_done(12)


def bibliography() -> None:
    entry = (
        "@article{{key{0},\n  title = {{Notes on {{P}}roof Search, Part {0}}},\n  author = {{Lab, A and Lab, B}},\n"
        "  journal = {{arXiv preprint arXiv:2303.{0:05}}},\n  year = 2023,\n  doi = {{10.5555/a\\_{0}}},\n"
        "  url = {{https://example.org/papers/{0}}},\n  urldate = {{2024-01-02}},\n}}\n\n"
    )
    with chronicle([]):
        for count in (1, 5000, 50_000):  # the first pays for the imports
            Path("refs.bib").write_text("".join(entry.format(n) for n in range(count)))
            started = time.process_time()
            cited = len(read_chronicle(["refs.bib"]).cited)
            print(f"{count:,} entries, {cited:,} citations: {time.process_time() - started:.2f} s of CPU")


def documents() -> None:
    """Finding and reading 2,000 documents of about 5 KB and ten links each, in six formats. Nothing is requested."""
    prose = "The kernel checks each step of the proof, and the search tries one tactic after another. " * 5
    paragraphs = {
        "md": "{0}It is described in [a note]({1}).\n\n",
        "mdx": "<Tip>\n{0}It is described in [a note]({1}).\n</Tip>\n\n",
        "rst": "{0}It is described in `a note <{1}>`__.\n\n",
        "tex": "{0}It is described in \\href{{{1}}}{{a note}}.\n\n",
        "html": '<p>{0}It is described in <a href="{1}">a note</a>.</p>\n',
        "ipynb": "{0}It is described at {1} in full.\n\n",
    }
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for number, (suffix, paragraph) in zip(range(2000), itertools.cycle(paragraphs.items())):
            text = "".join(paragraph.format(prose, f"https://lab.test/{number}/{n}") for n in range(10))
            if suffix == "ipynb":
                cell = {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True)}
                text = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)
            path = Path(f"part{number % 40}", f"{number}.{suffix}")
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        subprocess.run(["git", "init", "-q"], check=True)
        started = time.monotonic()
        found = read_configured(load_config(), ["."])
        seconds = time.monotonic() - started
        assert (len(found.cited), found.problems) == (20_000, ())
        print(f"2,000 documents, 20,000 citations: {seconds:.1f} s")


def year() -> None:
    """What the weekly workflow does, 52 times. One page in ten is edited every week, and the rest only in bytes."""

    def size(folder: str, pattern: str) -> int:
        return sum(path.stat().st_size for path in Path(folder).rglob(pattern) if path.is_file())

    urls = pages(100, 50, "token")
    urls[::10] = pages(100, 50, "edited")[::10]
    with chronicle(urls):
        for command in ("init -q", "init -q --bare store.git", "init -q --bare origin.git"):
            subprocess.run(["git", *command.split()], check=True)
        subprocess.run(["git", "-C", "store.git", "config", "uploadpack.allowFilter", "true"], check=True)
        config = load_config().model_copy(update={"snapshot_store": "store.git"})
        transfer = Transfer(config, "origin.git", "provenance-history", say=lambda line: None, warn=print)
        for week in range(1, 53):
            now = datetime.now(UTC) + timedelta(weeks=week)
            transfer.restore()
            provenance.check(now=now)
            prune_state((), config, now, keep_days=180)
            transfer.save()
            if week in (1, 2, 26, 52):
                sizes = {
                    "store": size("store.git/objects", "*"),
                    "snapshots here": size("state/snapshots", "*.warc.gz"),
                    "database": size("state", "history.sqlite"),
                    "receipts": size("state", "receipts.json"),
                }
                print(f"week {week}:", ", ".join(f"{name} {count:,} bytes" for name, count in sizes.items()))


def passages() -> None:
    """A 100-page PDF of 50,000 words, with a vocabulary as uneven as a language's."""
    chance = random.Random(1)
    vocabulary = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 10))) for _ in range(8000)]
    words = chance.choices(vocabulary, [1 / rank for rank in range(1, len(vocabulary) + 1)], k=50_000)
    sentences = [" ".join(words[start : start + 20]).capitalize() + "." for start in range(0, len(words), 20)]
    response = Response("", 200, body=pdf([sentences[start : start + 25] for start in range(0, len(sentences), 25)]))
    seconds = []
    for sentence in sentences[:2]:  # the second question finds the PDF extracted
        started = time.process_time()
        found = excerpt(FindPassages(SourceText(""), (sentence,)), response)
        seconds.append(time.process_time() - started)
        assert found and found.best[0] == sentence
    print(f"passages in 100 pages: {seconds[1]:.2f} s of CPU, beside {seconds[0] - seconds[1]:.2f} s to extract them")


def export() -> None:
    """Every page has its own body, and is parsed for its passages, since no receipt is known."""
    urls, claim = pages(20_000, 1000), "The kernel accepted every proof without any help from people."
    with chronicle(urls):
        for path in Path("events").iterdir():
            path.write_text(f"{path.read_text()}claim: {claim}\n")
        store_pages(claim)
        for form in ("json", "html", "wacz"):
            seconds, peak = timed([PROVENANCE, "export", "--format", form, "--output", form], f"Wrote {len(urls):,} ")
            print(f"export of {len(urls):,} citations as {form}: {seconds:.0f} s, {peak:.0f} MB", flush=True)
            limit_memory(peak)
        assert Path("json").read_text().count(claim) == len(urls)


def store_pages(claim: str) -> None:
    """The state that a check would leave, without fetching. A page is 40 KB, most of it a script."""
    now, cited = datetime.now(UTC), read_chronicle(["events"]).cited
    prose = "".join(f"<p>Section {n} treats algebra in enough detail to repeat the work.</p>" for n in range(30))
    body = f"<title>Notes</title><main><p>{claim}</p>{prose}</main><script>{'track(1);' * 4200}</script>"
    headers = {"content-type": "text/html"}
    page = read_page(Response("", 200, headers, body.encode()))

    def additions(url: str) -> Additions:
        response = Response(url, 200, headers, f"{body}<!-- {url} -->".encode())
        sha256 = hashlib.sha256(response.body).hexdigest()
        reading = new_reading(Fetched(url, 200, page=page, sha256=sha256), now, Origin.LIVE)
        return Additions(((url, reading),), (pack_response(response, sha256, now),))

    results = tuple(
        Result(event.id, "source", each.id, True, each.url, event.file, each.line, Verdict.ALIVE, Reason.READ)
        for event, each in cited
    )
    report = Report(checked_at=now, outcome="passed", citations=results, trend=(Health(now, len(cited), 0, 0, 0),))
    with open_state(load_config(None), write=True) as state:
        for chunk in chunks(cited):
            save_additions(state, [additions(citation.url) for _, citation in chunk])
        save_run(state, "", report, (), compressed(report))


def pdf(pages: Sequence[Sequence[str]]) -> bytes:
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        text = "".join(f"({line}) Tj T* " for line in lines)
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 900 800]/Contents {len(objects) + 2} 0 R/Resources{font}>>"
        )
        objects.append(f"<<>>stream\nBT /F 8 Tf 12 TL 9 700 Td {text}ET\nendstream")
    body = "".join(f"{number} 0 obj{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode()


BENCHMARKS: dict[str, Callable[[], None]] = {
    "ordinary": ordinary,
    "lychee": lychee,
    "scale": scale,
    "gate": gate,
    "slow-host": slow_host,
    "year": year,
    "bibliography": bibliography,
    "documents": documents,
    "passages": passages,
    "export": export,
}

if __name__ == "__main__":
    if set(sys.argv[1:]) - set(BENCHMARKS):
        raise SystemExit(f"{__doc__} The names are {', '.join(BENCHMARKS)}.")
    with tempfile.TemporaryDirectory() as scratch, serving(1000, authority := Path(scratch, "authority.pem")):
        os.environ.update(SSL_CERT_FILE=str(authority), NO_PROXY="*", no_proxy="*")
        for chosen in sys.argv[1:] or BENCHMARKS:
            BENCHMARKS[chosen]()
