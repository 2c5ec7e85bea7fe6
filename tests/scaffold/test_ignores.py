from pathlib import Path

import pytest
from support import URL, git, page

from provenance.scaffold.ignores import ignore_own_files

THEIRS = {"reports/drift-analysis.md", "reports/digest-2025.md", "state/uv.lock", "state/snapshots/map.png"}
OURS = {
    *("state/history.sqlite-journal", "state/.history.sqlite.7.part", "state/daemon.lock"),
    *("state/snapshots/.a.warc.gz.7.part", "reports/.drift-2026-01-05.md.7.part", "reports/digest-2026-01-05.html"),
    *("reports/drift-2026-01-05-partial.md", "reports/drift-2026-01-05-inconclusive.json"),
}


@pytest.mark.parametrize("kept", [(), ("state", "reports"), ("state", "reports", ".")])
@pytest.mark.parametrize("top", [".", ".."])
def test_git_sees_the_users_files_and_none_of_ours(project, kept, top):
    git("init", "-q", top)
    ignores = [Path(folder, ".gitignore") for folder in kept]
    for path in ignores:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"*.tmp")
    said = ignore_own_files()
    project.cite(URL, page())
    project.check()
    for name in THEIRS | OURS:
        Path(name).touch()
    seen = git("ls-files", "--others", "--exclude-standard", "state", "reports").split()
    assert set(seen) == THEIRS | {"state/.gitignore", "reports/.gitignore"}
    assert all(path.read_bytes() == b"*.tmp" for path in ignores)
    assert any("every clone" in line for line in said) == ("." in kept)
    assert all(line.startswith("kept") for line in ignore_own_files())
