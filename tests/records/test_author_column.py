import pytest
from support import DOI, TITLE, URL, changes, codes, redirect, register, status

from provenance.records.author_column import authors_in
from provenance.records.entries import constant

US = [{"family": "Example", "given": "Ada"}, {"family": "Sample", "given": "Bo"}]


@pytest.mark.parametrize(
    "cell",
    [
        "Ada Example, Bo Sample",
        "Ada Example (Leeds, UK), Bo Sample2",
        "Example & Sample (2020)",
        "Ada Example, and Bo Sample",
        "Example, Ada; Sample, Bo",
        "Example, Ada Mary and Sample, Bo",
        "Example, A. M., Sample, B.",
        "Example, A., & Sample, B.",
        [constant("Example, Ada"), constant({"family": constant("Sample")})],
    ],
)
def test_names_are_parted(cell):
    assert [author.family for author in authors_in(constant(cell))] == ["Example", "Sample"]


def test_a_tables_authors_are_compared(project, site):
    register(site, author=US)
    rows = "".join(f"{n},{TITLE},{names},{DOI}\n" for n, names in enumerate(["Example A; Sample B", "Dee Stranger"]))
    (path := project.root / "papers.csv").write_text(f"id,Title,Authors,URL\n{rows}")
    assert list(map(codes, project.check(paths=[path]).citations)) == [set(), {"authors_mismatch"}]


@pytest.mark.parametrize(("leads_to", "is_offered"), [("http://journal.test/a", True), (URL, False)])
def test_a_doi_that_leads_to_the_dead_address_is_not_offered_for_it(project, site, leads_to, is_offered):
    register(site)
    site.serve(URL, status(404))
    site.serve(DOI, redirect(leads_to, 302))
    (path := project.root / "papers.csv").write_text(f"id,title,author,url\nk,{TITLE},Ada Example,{URL} {DOI}\n")
    assert bool(changes(project.check(paths=[path]), "url")) == is_offered
