from pathlib import Path

from support import TODAY, URL, codes, edition


def weeks(project, site, editions):
    project.cite()
    for weeks_ago, number in zip(range(len(editions) - 1, -1, -1), editions, strict=True):
        site.serve(URL, edition(number))
        result = project.result(-7 * weeks_ago)
    return result


def test_a_page_that_changes_now_and_then_is_not_offered(project, site):
    assert codes(weeks(project, site, [1, 2, 2, 3, 3, 3, 4])) == {"content_changed"}


def test_a_page_that_changes_on_most_runs_can_be_marked_as_living(project, site):
    assert "changes_often" in codes(weeks(project, site, [1, 2, 3, 4]))
    assert f"provenance living {URL}" in Path(f"reports/drift-{TODAY}.md").read_text()
    assert "1 marked as living" in project.run("review", input="l\n").stdout
    assert [finding.severity for finding in project.result(1).findings] == ["info"]
