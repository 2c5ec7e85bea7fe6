import base64

import pytest
from support import TITLE, as_json, changes, event, page, source

REPOSITORY = "http://github.com/lab/code"


@pytest.mark.parametrize(
    ("path", "title", "has_paper", "readme", "offered"),
    [
        ("", "A library", True, "A library of lemmas.", False),
        ("", "A library", True, f"Code for {TITLE}.", True),
        ("", "Official code", True, "", True),
        ("", "A library", False, "", True),
        ("/pull/7", "A library", False, "", False),
    ],
)
def test_a_primary_repository_is_not_always_the_authors_own(project, site, path, title, has_paper, readme, offered):
    site.web.papers["2403.00001"] = [{"title": TITLE, "day": "2024-03-04"}]
    site.web.repositories["lab/code"] = {}
    site.serve("github.com", page(title=title))
    site.serve("api.github.com/repos/lab/code/readme", as_json({"content": base64.b64encode(readme.encode()).decode()}))
    papers = [source("http://arxiv.org/abs/2403.00001")] if has_paper else []
    project.add(event(*papers, source(REPOSITORY + path, id="code", type="repository", title=title)))
    assert ("/artifacts/-" in changes(project.check(), "artifact")) == offered


def test_a_repositorys_files_are_listed_once(project, site):
    site.web.repositories["lab/code"] = {}
    site.serve("github.com", page())
    site.serve("huggingface.co", page())
    site.serve("huggingface.co/api/models/lab/m", as_json({"id": "lab/m", "siblings": [{"rfilename": "m.bin"}]}))
    for level in ("E2", "E3"):
        project.add(event(name=f"code-{level}", level=level, artifacts=[REPOSITORY]))
        project.add(event(name=f"model-{level}", level=level, artifacts=["http://huggingface.co/lab/m"]))
    site.serve(source()["url"], page())
    project.check()
    assert sum("/git/trees" in request.path for request in site.log) == 1
    assert sum("/api/models" in request.path for request in site.log) == 2  # its record, and its files
