import pytest
from support import (
    URL,
    page,
)

from provenance.judge.reach import Reach
from provenance.model.codes import Reason, Verdict
from provenance.model.history import UrlHistory
from provenance.model.outcomes import Observation, UrlVerdict
from provenance.model.records import CitedUrl
from provenance.model.web import Fetched


def test_no_network_is_inconclusive_and_counts_toward_nothing(project, site):
    project.cite(URL, page())
    site.stop()
    for day in (0, 10, 20):
        report = project.check(day)
        assert (report.exit_code, report.citations[0].reason, report.trend) == (3, "offline", ())
    done = project.run("check")
    assert (done.returncode, len(done.stdout.splitlines())) == (3, 1)
    assert project.run("check", "--allow-inconclusive").returncode == 0


def test_a_canary_that_answers_makes_the_run_conclusive(project, site):
    project.cite(URL, lambda handler: None)
    assert project.check().outcome == "passed"
    assert site.asked("canary.example")


@pytest.mark.parametrize(("failing", "doubted"), [(5, False), (6, True)])
def test_most_of_many_hosts_failing_is_our_fault(failing, doubted):
    reach = Reach()
    for n in range(10):
        fetched = Fetched("", failure=Reason.NO_SUCH_HOST if n < failing else None)
        verdict = UrlVerdict(Verdict.UNKNOWN, Reason.TIMEOUT)
        reach.note(Observation(CitedUrl(f"http://{n}.test/", ()), UrlHistory(), verdict, fetched))
    assert bool(reach.inconclusive_reason(anyone_answered=True)) is doubted
