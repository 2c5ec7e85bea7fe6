import json
import os
import threading
from pathlib import Path

import pytest
from hypothesis import settings
from support import Project, Site

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith(
            ("GITHUB_", "PROVENANCE_NOTIFY", "PROVENANCE_SNAPSHOT", "WAYBACK_", "SEMANTIC_", "FORCE_")
        ):
            monkeypatch.delenv(name)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)


@pytest.fixture
def site():
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.stop()


@pytest.fixture
def project(tmp_path, site, monkeypatch):
    root = tmp_path / "chronicle"
    root.mkdir()
    monkeypatch.chdir(root)
    return Project(root, site)


@pytest.fixture
def shared():
    path = Path(__file__).parents[2] / "shared"
    if not (path / "recorded").is_dir():
        pytest.skip("the real records and recorded replies in ../shared are not here")
    return path


@pytest.fixture
def recorded(shared):
    """Reads a real JSON response by its name."""
    return lambda name: json.loads((shared / f"recorded/{name}.json").read_text())
