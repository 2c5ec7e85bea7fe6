import pytest
from support import NOW, URL, page


def test_status_is_a_health_check(project):
    project.cite(URL, page())
    assert project.run("status").returncode == 1
    project.check(-3)
    done = project.run("status")
    assert (done.returncode, "overdue since" in done.stdout) == (1, True)
    project.check()
    done = project.run("status")
    assert (done.returncode, f"last {NOW:%Y-%m-%d %H:%M} UTC (passed); next" in done.stdout) == (0, True)


def test_a_check_from_the_future_is_unhealthy(project):
    project.cite(URL, page())
    project.check(365)
    done = project.run("status")
    assert (done.returncode, "clock" in done.stdout) == (1, True)


@pytest.mark.parametrize(("conclusive", "code"), [([], 1), ([-5], 1), ([-0.5], 0)])
def test_inconclusive_checks_are_unhealthy_once_they_last(project, site, conclusive, code):
    project.cite(URL, page())
    for day in conclusive:
        project.check(day)
    site.stop()
    assert project.check().outcome == "inconclusive"
    assert project.run("status").returncode == code
