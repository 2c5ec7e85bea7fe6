import pytest
from support import (
    URL,
    changes,
    codes,
    page,
    redirect,
)


@pytest.mark.parametrize(("code", "suggested"), [(301, {"/sources/0/url": "http://lab.test/new#s2"}), (302, {})])
def test_only_a_permanent_move_is_suggested(project, site, code, suggested):
    project.cite(f"{URL}#s2")
    site.serve(URL, redirect("/new", code))
    site.serve("lab.test/new", page())
    assert changes(project.check(), "url") == suggested


def test_a_takeover_is_never_a_move(project, site):
    project.cite(URL, page())
    project.check()
    site.serve(URL, redirect("http://casino.test/paper"))
    site.serve("casino.test/paper", page(title="Bonuses", topic="roulette"))
    for day in (7, 14):
        report = project.check(day)
        assert (codes(report.citations[0]), changes(report, "url")) == ({"content_replaced"}, {})
