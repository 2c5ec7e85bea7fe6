from pathlib import Path

from support import commit, event, git, source

LOST = "http://lab.test/lost"


def test_changed_since_takes_only_what_is_new(project, site):
    project.add(event(source(LOST), source(f"{LOST}2", primary=False)))
    moved = project.add(event(source(LOST), name="moved"))
    commit()
    assert project.check(changed_since="HEAD").citations == ()
    git("switch", "-qc", "topic")
    moved.rename("events/renamed.yaml")
    project.add(event(source(LOST, title="Reworded"), source(f"{LOST}2")))
    project.add(event(source(LOST), name="untracked"))
    report = project.check(changed_since="main")
    assert [(r.event, r.url) for r in report.citations] == [("evt-2024-a", f"{LOST}2"), ("evt-2024-untracked", LOST)]
    assert not Path("state").exists()
    assert not Path("reports").exists()
    assert project.run("check", "--changed-since", "nonesuch").returncode == 2
