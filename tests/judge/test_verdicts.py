from support import (
    URL,
    codes,
    event,
    page,
    source,
    status,
)


def test_skipped_citations_are_never_requested(project, site):
    project.configure(top='exclude = ["lab.test/notes"]')
    project.add(event(source(), source("ftp://lab.test/a"), source("http://lab.test:99999/a")))
    report = project.check()
    assert [r.reason for r in report.citations] == ["excluded", "other_scheme", "invalid_url"]
    assert (report.outcome, site.log) == ("passed", [])


def test_an_address_is_fetched_once_and_we_say_who_we_are(project, site):
    site.serve(URL, page())
    project.add(event(source(), source(f"{URL}#part"), artifacts=[URL]))
    assert {result.verdict for result in project.check().citations} == {"alive"}
    [request] = site.asked("lab.test")
    assert request.headers["User-Agent"].startswith("provenance/")


def test_failures_ripen_after_three_runs_and_two_weeks(project, site):
    project.cite(URL, status(500))
    assert [project.result(day).verdict for day in (0, 1, 13, 14)] == ["unknown", "unknown", "unknown", "dead"]
    site.serve(URL, page())
    assert codes(project.result(21)) == {"recovered"}
    site.serve(URL, status(500))
    assert [project.result(day).verdict for day in (28, 60)] == ["unknown", "unknown"]


def test_a_wall_never_ripens_and_in_the_end_asks_for_a_person(project):
    project.cite(URL, (503, {}, "<title>Just a moment...</title>"))
    results = [project.result(day) for day in (0, 20, 59, 60)]
    assert {result.verdict for result in results} == {"unknown"}
    assert [codes(result) for result in results[-2:]] == [set(), {"long_unconfirmed"}]


def test_what_was_not_asked_goes_first_next_time(project, site):
    site.serve("lab.test", lambda handler: status(403 if "paid" in handler.path else 404))
    project.add(event(*(source(f"http://lab.test/paid/{n}") for n in range(14)), source(URL)))
    assert [project.check(day).citations[-1].reason for day in (0, 7)] == ["not_asked", "not_found"]
