from pathlib import Path

from support import URL, page, redirect


def test_a_bad_record_outranks_an_inconclusive_run(project, site):
    project.cite()
    Path("events/bad.yaml").write_text("[")
    site.stop()
    report = project.check()
    assert (bool(report.inconclusive), report.exit_code) == (True, 2)


def test_a_run_with_a_wrong_clock_suggests_nothing(project, site):
    def dated(answer):
        code, headers, body = answer
        return code, {**headers, "Date": "Mon, 01 Jan 2024 00:00:00 GMT"}, body

    project.cite(URL, redirect("/new"))
    site.serve("lab.test/new", page())
    assert project.check(thorough=False).suggestions
    site.serve(URL, dated(redirect("/new")))
    for place in ("lab.test/new", "canary.example"):
        site.serve(place, dated(page()))
    report = project.check(thorough=False)
    assert ("clock" in report.inconclusive, report.suggestions) == (True, ())
