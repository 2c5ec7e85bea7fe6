from support import URL, page, status


def test_an_unchanged_page_is_asked_for_conditionally(project, site):
    project.cite(
        URL, lambda h: status(304) if h.headers["If-None-Match"] == '"1"' else (200, {"ETag": '"1"'}, page()[2])
    )
    project.check()
    assert project.result(7).content == "unchanged"
    assert site.log[-1].headers["If-None-Match"] == '"1"'
