from pathlib import Path

from support import TODAY, URL, event, page, source, status

LOST = "http://lab.test/lost"


def test_the_digest_tells_new_from_old_and_recovered(project, site):
    project.add(event(source(LOST), source(URL), source(f"{URL}-back")))
    project.add(event(source(LOST), name="b"))
    site.serve(URL, page())
    project.check(-10)
    site.serve(URL, status(410))
    site.serve(f"{URL}-back", page())
    project.check(-3)
    project.check(-1)
    project.check(-1, paths=["events/evt-2024-b.yaml"])
    requests = len(site.log)
    sections = project.run("report", "--format", "markdown").stdout.split("## ")[1:]
    assert [section.split("\n")[0] for section in sections] == ["New (1)", "Still open (1)", "Recovered (1)"]
    assert [f"({url})" in section for url, section in zip((URL, LOST, f"{URL}-back"), sections, strict=True)] == [
        True
    ] * 3
    assert sections[1].count("Cited by") == 2
    assert "1 accessed_at date can be refreshed" in sections[2]
    assert Path(f"reports/digest-{TODAY}.html").exists()
    assert len(site.log) == requests
