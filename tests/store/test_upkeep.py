import shutil
from datetime import timedelta

import pytest
from support import TODAY, URL, edition, event, page, source, warc_records, warcs


def test_missing_snapshots_cost_only_the_diffs(stored, site):
    stored.cite(URL, edition(1))
    stored.check()
    shutil.rmtree("state/snapshots")
    site.serve(URL, edition(2))
    [finding] = stored.result(7).findings
    assert (finding.code, finding.diff) == ("content_changed", ())
    assert [stored.run(command).returncode for command in ("verify", "prune", "verify")] == [1, 0, 0]


@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: data[:200] + b"\0\0\0" + data[203:]])
def test_verify_sees_damage(project, damage):
    project.cite(URL, page())
    project.check()
    assert project.run("verify").returncode == 0
    warcs()[0].write_bytes(damage(warcs()[0].read_bytes()))
    done = project.run("verify")
    assert (done.returncode, URL in done.stdout) == (1, True)


def test_prune_keeps_every_former_baseline_and_the_latest(stored, site):
    site.serve(f"{URL}2", page(topic="knots"))
    stored.add(event(source(accessed_at=str(TODAY - timedelta(350))), source(f"{URL}2")))
    for number, day in enumerate((-400, -360, -300, -250, -200)):
        site.serve(URL, edition(number))
        stored.check(day)
    assert "Dropped 2 readings" in stored.run("prune").stdout
    bodies = b"".join(body for _, _, body in warc_records())
    assert [number for number in range(5) if b"edition %d" % number in bodies] == [0, 1, 4]
    assert stored.run("verify").returncode == 0
    assert "[-1,-] {+4,+}" in stored.run("diff", URL).stdout
    assert "knots" in stored.run("show", f"{URL}2", "--text").stdout
