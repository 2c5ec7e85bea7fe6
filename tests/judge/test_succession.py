import pytest
from support import CLAIM, URL, codes, page, redirect, status

NEW = "http://lab.test/new"


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        (redirect(NEW), page(), {"content_changed"}),
        (status(404), page(), {"content_changed"}),
        (status(404), page(title="Knots", topic="knots"), set()),
    ],
    ids=["seen-to-move", "found-by-an-editor", "another-page"],
)
def test_history_follows_a_citation_to_where_it_moved(project, site, old, new, found):
    project.cite(URL, page(CLAIM))
    project.check(-14)
    site.serve(URL, old)
    site.serve(NEW, new)
    project.check(-7)
    project.cite(NEW)
    assert [codes(project.result(day)) for day in (0, 7)] == [found, found]
