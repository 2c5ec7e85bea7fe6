import json
from pathlib import Path

from support import ROOT, TODAY

from provenance.model.codes import Code


def test_the_demo_shows_every_finding_and_follows_the_schema(project):
    import jsonschema

    done = project.run("demo")
    assert (done.returncode, "made up" in done.stdout) == (0, True)
    report = json.loads(Path(f"provenance-demo/reports/drift-{TODAY}.json").read_text())
    jsonschema.validate(report, json.loads((ROOT / "docs/report.schema.json").read_text()))
    assert {finding["code"] for each in report["citations"] + report["events"] for finding in each["findings"]} == set(
        Code
    )
    assert {"not_found", "bot_wall", "parked"} <= {each["reason"] for each in report["citations"]}
    assert project.run("demo", "events/..").returncode == 2
