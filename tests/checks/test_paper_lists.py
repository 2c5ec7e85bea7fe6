import pytest
from support import codes

TITLES = ["Counting lattice walks", "Sheaves & logics", "Quill: Elaboration of records", "Spectral gaps revisited"]
LAYOUTS = [
    "- [{title}]({url})\n",
    "1. **{title}.** Example et al.\n\n   [[paper]]({url})\n",
    "- {title}\n  - [paper]({url})\n",
    "| {title} | {url} |\n",
    '<tr><td>{title}</td><td><a href="{url}">pdf</a></td></tr>\n',
]


def flagged(project, site, path, layout, labels, more=""):
    rows = ["| a | b |\n|-|-|\n"] if layout.startswith("|") else []
    for number, (title, label) in enumerate(zip(TITLES, labels, strict=True)):
        site.web.papers[f"2403.0000{number}"] = [{"title": title, "day": "2024-03-04"}]
        rows.append(layout.format(title=label, url=f"http://arxiv.org/abs/2403.0000{number}"))
    (path / "list.md").write_text("".join(rows) + more)
    results = project.check(paths=[path / "list.md"], thorough=False).citations
    return [number for number, result in enumerate(results) if "title_mismatch" in codes(result)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_link_that_lacks_its_title_is_named(project, site, tmp_path, layout):
    labels = [TITLES[0].upper(), TITLES[1], "Quill", "Sorting networks"]
    assert flagged(project, site, tmp_path, layout, labels) == [3]


def test_a_list_of_remarks_is_spared(project, site, tmp_path):
    assert not flagged(project, site, tmp_path, LAYOUTS[0], [*TITLES[:2], "this", "that"])


@pytest.mark.parametrize("before", ["  (see also ", "\nStart with "])
def test_prose_and_an_items_further_link_are_spared(project, site, tmp_path, before):
    more = f"{before}[this](http://arxiv.org/abs/2403.00000))\n"
    assert not flagged(project, site, tmp_path, LAYOUTS[0], TITLES, more)
