import pytest
from support import DOI, as_json, codes, register


@pytest.mark.parametrize(
    ("entry", "title", "kind", "is_mismatch"),
    [
        ("misc", "lab/knots: v1.2", "Software", False),
        ("article", "lab/knots: v1.2", "Software", True),
        ("misc", "Braids", "Preprint", True),
        ("article", "(:unav)", "Text", False),
        ("article", "Knots (Short Paper)", "Text", False),
    ],
)
def test_a_title_beside_datacites(project, site, tmp_path, entry, title, kind, is_mismatch):
    register(site)
    del site.web.works["10.5555/a"]
    attributes = {"titles": [{"title": title}], "types": {"resourceTypeGeneral": kind}}
    site.serve("api.datacite.org", as_json({"data": {"attributes": attributes}}))
    (path := tmp_path / "refs.bib").write_text(f"@{entry}{{k, title = {{Knots}}, url = {{{DOI}}}}}")
    [result] = project.check(paths=[path]).citations
    assert ("title_mismatch" in codes(result)) == is_mismatch
