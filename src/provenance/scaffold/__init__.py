"""Setting up a chronicle: writing its configuration and workflows."""

import json
import re
from collections.abc import Iterator
from importlib import metadata, resources
from pathlib import Path

from provenance.errors import InputError
from provenance.files.atomic import write_atomically

_SOURCE_VARIABLE = "${{ vars.PROVENANCE_SOURCE }}"


def installed_from() -> str:
    """The public git address that this copy was installed from, pinned to its commit, if there is one."""
    try:
        origin = json.loads(metadata.distribution("provenance-daemon").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return ""
    public = re.fullmatch(r"https://[^@]+", origin.get("url", "")) and "vcs_info" in origin
    return f"git+{origin['url']}@{origin['vcs_info']['commit_id']}" if public else ""


def write_files(records: list[str], source: str) -> Iterator[tuple[Path, bool]]:
    """Yields each file, and whether it was written. One that exists is never touched."""
    if source and not re.fullmatch(r"[\w+:/@.#=~-]+", source):
        raise InputError(f"--source {source!r} is not an address that pip can install from")
    listed = json.dumps(records, ensure_ascii=False)
    files = {"config/provenance.toml": _template("provenance.toml").replace('["data/events"]', listed, 1)}
    for name in ("provenance-pull-request.yml", "provenance-weekly.yml", "provenance-ticks.yml"):
        files[f".github/workflows/{name}"] = _template(name).replace(_SOURCE_VARIABLE, source or _SOURCE_VARIABLE)
    for name, text in files.items():
        if fresh := not (path := Path(name)).exists():
            write_atomically(path, text.encode())
        yield path, fresh


def _template(name: str) -> str:
    return (resources.files(__name__) / name).read_text(encoding="utf-8")
