"""Runs the weeks."""

import contextlib
import json
import shutil
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml

from provenance import check
from provenance.answers.carry_out import carry_out
from provenance.config.loader import DEFAULT_PATH, load_config
from provenance.demo import story
from provenance.demo.server import serving
from provenance.errors import InputError
from provenance.model.report import Choice
from provenance.registries import PACES, SERVICES
from provenance.report import files as report_files
from provenance.report.outline import Outline
from provenance.report.stored import build_digest
from provenance.store.database import open_state

_NOTICE = "MADE-UP.txt"
_APPLIED_IN_WEEKS = (1, 6)


def tour(folder: Path, say: Callable[[str], None]) -> Outline:
    """Returns the last week's report."""
    _clear(folder)
    first = datetime.now(UTC) - timedelta(weeks=story.WEEKS - 1)
    with contextlib.chdir(folder), serving() as server:
        Path(_NOTICE).write_text(
            "`provenance demo` made up everything here, and replaces this folder when run again.\n"
        )
        for name in ("config", "events"):
            Path(name).mkdir()
        DEFAULT_PATH.write_text(offline_config(server.server_port, ["events", "reading.bib"]))
        Path("reading.bib").write_text(story.BIBLIOGRAPHY)
        for event in story.events(first.date() - timedelta(story.ACCESSED_DAYS_BEFORE)):
            text = yaml.safe_dump(event, sort_keys=False, allow_unicode=True)
            Path("events", f"{event['id']}.yaml").write_text(text, encoding="utf-8")
        config = load_config()
        carry_out([Choice("", "quote", urls=(url,), value=text) for url, text in story.QUOTES.items()], None, config)
        for week in range(1, story.WEEKS + 1):
            now = first + timedelta(weeks=week - 1)
            server.web = story.web(week, now.date())
            outline = report_files.outline(check(config=config, thorough=True, now=now), config)
            news = f"Week {week}: {outline.headline}"
            if week in _APPLIED_IN_WEEKS and outline.routine:
                done = carry_out(outline.routine, outline.report, config)
                news += f" Refreshed {sum(len(edit.applied) for edit in done.edits)} accessed_at dates."
            say(news)
        with open_state(config) as state:
            report_files.write_reports(build_digest(state, now - timedelta(weeks=1), now), config)
    return outline


def offline_config(port: int, records: Sequence[str] = ("events",)) -> str:
    """Every host, the canaries included, is sent to a loopback port, so nothing can leave the machine."""
    return "\n".join(
        [
            f"records = {json.dumps(list(records))}",
            'refresh_after_days = 28\nrepository_url = "https://code.example/chronicle"\n',
            '[network]\nallow = ["127.0.0.1/32"]\nhost_interval = 0\nretry_wait = 0\ncanaries = ["http://canary.example"]',
            f'connect_to = {{ "*" = "127.0.0.1:{port}" }}',
            *(f'hosts."{host}".interval = 0' for host in PACES),
            "\n[registries]",
            *(f'{service.key} = "{service.address.replace("https:", "http:")}"' for service in SERVICES),
            "",
        ]
    )


def _clear(folder: Path) -> None:
    if (folder / _NOTICE).exists():
        for name in ("config", "events", "reports", "state"):
            shutil.rmtree(folder / name, ignore_errors=True)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not from an earlier demo; name another folder")
    folder.mkdir(parents=True, exist_ok=True)
