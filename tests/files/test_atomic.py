import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import TODAY, URL, page

from provenance.answers.carry_out import Terms
from provenance.config.decisions import load_decisions, record_decisions
from provenance.files.atomic import write_atomically


def test_a_report_replaces_a_link_and_a_record_is_edited_through_one(project, tmp_path):
    record = project.cite(URL, page())
    record.rename(real := project.root / "kept-elsewhere.yaml")
    record.symlink_to(real)
    (precious := tmp_path / "precious.txt").write_text("mine")
    Path("reports").mkdir()
    Path(f"reports/drift-{TODAY}.md").symlink_to(precious)
    project.check()
    project.run("apply")
    assert precious.read_text() == "mine"
    assert record.is_symlink()
    assert str(TODAY) in real.read_text()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_file_keeps_its_owner_and_mode(tmp_path):
    (path := tmp_path / "a.yaml").write_text("old")
    path.chmod(0o640)
    try:
        os.chown(path, 1234, 5678)
    except OSError:
        pytest.skip("this namespace has no other users")
    write_atomically(path, b"new")
    status = path.stat()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (1234, 5678, 0o640)


def test_what_a_kill_left_is_cleared_and_nothing_else(project):
    project.cite(URL, page())
    Path("reports").mkdir()
    for name in ("events/.a.yaml.77.part", "reports/.drift-2026-01-01.md.77.part", "events/.download.part"):
        Path(name).write_text("half")
    project.check()
    project.run("apply")
    assert [path.name for path in Path().rglob("*.part")] == [".download.part"]


def test_decisions_made_at_once_are_all_kept(project):
    path, urls = Path("config/decisions.toml"), {f"{URL}/{n}" for n in range(24)}
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda url: record_decisions(path, {("waive", url, ""): Terms().decision("waive")}), urls))
    assert load_decisions(path, TODAY).waived.keys() == urls
