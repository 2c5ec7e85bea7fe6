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
