"""Setting up a chronicle: finding its records, and writing its configuration and workflows."""

import json
import os
import re
from collections.abc import Iterator
from importlib import metadata, resources
from pathlib import Path

from provenance.errors import InputError
from provenance.records.files import read_chronicle
from provenance.records.listing import SUFFIXES
from provenance.textfile import write_atomically

_NOT_RECORDS = frozenset({"node_modules", "state", "reports", "dist", "build", "venv", "provenance-demo"})
_SOURCE_VARIABLE = "${{ vars.PROVENANCE_SOURCE }}"


def find_records() -> list[str]:
    """The folder that holds the most events, or its parent where they are split up by year or the like."""
    counts: dict[Path, int] = {}
    for folder, folders, files in os.walk("."):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _NOT_RECORDS]
        if paths := [Path(folder, name) for name in files if name.lower().endswith(SUFFIXES)]:
            counts[Path(folder)] = len({event.file for event in read_chronicle(paths).events})
    if not any(counts.values()):
        raise InputError("found no event records under this folder; name theirs with --records")
    best = max(counts, key=lambda folder: counts[folder])
    if best == Path():  # beside other files, which would be problems
        return sorted({event.file for event in read_chronicle(list(best.glob("*.*"))).events})
    has_siblings = any(count and folder.parent == best.parent and folder != best for folder, count in counts.items())
    use_parent = has_siblings and best.parent != Path() and not read_chronicle([best.parent]).problems
    return [(best.parent if use_parent else best).as_posix()]


def installed_from() -> str:
    """The public git address that this copy was installed from, pinned to its commit, if there is one."""
    try:
        origin = json.loads(metadata.distribution("provenance").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return ""
    public = re.fullmatch(r"https://[^@]+", origin.get("url", "")) and "vcs_info" in origin
    return f"git+{origin['url']}@{origin['vcs_info']['commit_id']}" if public else ""


def write_files(records: list[str], source: str) -> Iterator[tuple[Path, bool]]:
    """Yields each file, and whether it was written. One that exists is never touched."""
    if source and not re.fullmatch(r"[\w+:/@.#=~-]+", source):
        raise InputError(f"--source {source!r} is not an address that pip can install from")
    listed = json.dumps(records, ensure_ascii=False)
    files = {
        "config/provenance.toml": _template("provenance.toml").replace('["data/events"]', listed, 1),
        "state/.gitignore": "*\n!.gitignore\n",
        "reports/.gitignore": "*\n!.gitignore\n",
    }
    for name in ("provenance-pull-request.yml", "provenance-weekly.yml"):
        files[f".github/workflows/{name}"] = _template(name).replace(_SOURCE_VARIABLE, source or _SOURCE_VARIABLE)
    for name, text in files.items():
        if fresh := not (path := Path(name)).exists():
            write_atomically(path, text.encode())
        yield path, fresh


def _template(name: str) -> str:
    return (resources.files(__name__) / name).read_text(encoding="utf-8")
