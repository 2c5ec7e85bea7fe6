import json

import pytest
from support import DOI, TITLE, URL, as_json, changes, codes, page, register, status

ID = "2403.00001"
US = [{"family": "Example", "given": "Ada"}, {"family": "Sample", "given": "Bo"}]
THEM = [{"family": "Stranger", "given": "Dee"}]
SCHOLAR = "api.semanticscholar.org"
OLDER = f"Towards {TITLE}"


@pytest.fixture
def cite(project):
    def write(*entries):
        text = ""
        for number, fields in enumerate(entries):
            listed = ", ".join(f"{name} = {{{value}}}" for name, value in {"title": TITLE, **fields}.items())
            text += f"@article{{k{number}, {listed}}}\n"
        (project.root / "refs.bib").write_text(text)
        config = project.root / "config/provenance.toml"
        config.write_text(config.read_text().replace('["events"]', '["refs.bib"]'))
        return project.root / "refs.bib"

    return write


def preprint(site, name=ID, **fields):
    site.web.papers[name] = [{"title": TITLE, "day": "2024-03-04", "authors": ["Ada Example"], **fields}]


def warnings(report):
    return {finding.code for result in report.citations for finding in result.warnings}


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ({"author": "Sample, B. and others"}, set()),
        ({"author": "Dee Stranger"}, {"authors_mismatch"}),
        ({"author": "Dee Stranger", "title": "Knots"}, {"title_mismatch"}),
    ],
)
@pytest.mark.parametrize("registry", ["crossref", "datacite", "arxiv"])
def test_authors_are_compared_under_the_registrys_title(project, site, cite, fields, found, registry):
    register(site, author=US)
    preprint(site, authors=["Ada Example", "Bo Sample"])
    if registry == "datacite":
        del site.web.works["10.5555/a"]
        attributes = {"titles": [{"title": TITLE}], "creators": [{"name": "Example, Ada"}, {"name": "Bo Sample"}]}
        site.serve("api.datacite.org", as_json({"data": {"attributes": attributes}}))
    cite(fields | ({"eprint": ID} if registry == "arxiv" else {"url": DOI}))
    result = project.result(thorough=False)
    assert codes(result) == found
    if found == {"authors_mismatch"}:
        assert (result.findings[0].recorded, result.findings[0].actual) == ("Dee Stranger", "Ada Example, Bo Sample")


def test_the_authors_of_an_earlier_version_will_do(project, site, cite):
    site.web.papers[ID] = [{"title": TITLE, "day": "2024-03-04", "authors": [name]} for name in ("A One", "B Two")]
    cite({"eprint": ID, "author": "A One"})
    assert not warnings(project.check(thorough=False))


@pytest.mark.parametrize(
    ("older", "found"),
    [
        ({"title": OLDER, "day": "2015-03-04"}, set()),
        ({"title": "Knots", "doi": "10.5555/a"}, set()),
        ({"title": "Knots"}, {"title_mismatch"}),
        ({"title": OLDER, "authors": ["Dee Stranger"]}, {"title_mismatch"}),
        ({"title": OLDER, "doi": "10.5555/other"}, {"title_mismatch"}),
    ],
)
def test_only_its_own_preprint_is_spared_beside_a_doi(project, site, cite, older, found):
    register(site, author=US)
    preprint(site, **older)
    cite({"eprint": ID, "url": DOI, "year": 2024})
    report = project.check(thorough=False)
    assert (warnings(report), changes(report, "identifier")) == (found, {})


def test_a_doi_that_was_added_to_a_preprint_brings_no_warning(project, site, cite):
    register(site, author=US, title=["Knots"])
    preprint(site, doi="10.5555/a", day="2015-03-04")
    cite({"eprint": ID, "url": DOI, "year": 2015})
    assert not warnings(project.check(thorough=False))


@pytest.mark.parametrize(
    ("paper", "is_offered"),
    [({}, True), ({"type": "posted-content"}, False), ({"author": THEM}, False), ({"title": ["Knots"]}, False)],
)
def test_semantic_scholars_doi_is_offered_if_it_is_the_published_work(project, site, cite, paper, is_offered):
    register(site, **paper)
    preprint(site)
    site.serve(SCHOLAR, as_json([{"title": TITLE, "externalIds": {"DOI": "10.5555/A"}}]))
    cite({"eprint": ID})
    assert not changes(project.check(thorough=False), "identifier")
    assert not site.asked(SCHOLAR)
    assert changes(project.check(), "identifier") == ({"/doi": "10.5555/a"} if is_offered else {})


@pytest.mark.parametrize(
    ("answer", "is_gap"), [(as_json({"error": "No valid paper ids given"}, 400), False), (as_json([]), True)]
)
def test_preprints_are_asked_for_in_one_batch(project, site, cite, answer, is_gap):
    names = [f"2403.000{number}" for number in range(10, 22)]
    for name in names:
        preprint(site, name)
    site.serve(SCHOLAR, answer)
    cite(*({"eprint": name} for name in names))
    assert {bool(event.gaps) for event in project.check().events} == {is_gap}
    [request] = site.asked(SCHOLAR)
    assert json.loads(request.body) == {"ids": [f"ARXIV:{name}" for name in names]}


@pytest.mark.parametrize("fields", [{"eprint": ID}, {"doi": "10.5555/pre"}, {"doi": f"10.48550/arXiv.{ID}"}])
def test_a_published_preprint_takes_its_doi(project, site, cite, fields):
    register(site)
    register(site, "10.5555/pre", relation={"is-preprint-of": [{"id-type": "doi", "id": "10.5555/a"}]})
    preprint(site, doi="10.5555/a")
    path = cite(fields)
    [offer] = (each for each in project.check(thorough=False).suggestions if each.rule == "identifier")
    project.run("apply", offer.id)
    assert path.read_text().count("doi = ") == path.read_text().count("doi = {10.5555/a}") == 1


@pytest.mark.parametrize(
    ("answer", "title", "is_offered"),
    [
        (status(404), TITLE, True),
        (page(), TITLE, False),
        (status(404), "Knots", False),
    ],
)
def test_a_dead_address_is_offered_the_doi_beside_it(project, site, cite, answer, title, is_offered):
    register(site, title=[title])
    site.serve(URL, answer)
    cite({"url": URL, "doi": "10.5555/a"})
    assert changes(project.check(), "url") == ({"/sources/0/url": "https://doi.org/10.5555/a"} if is_offered else {})


def test_an_entry_whose_authors_are_edited_is_pending(project, site, cite):
    register(site, author=US)
    cite({"url": DOI, "author": "Ada Example"})
    project.run("check")
    cite({"url": DOI, "author": "Dee Stranger"})
    assert warnings(project.check(pending=True, thorough=False)) == {"authors_mismatch"}


@pytest.mark.parametrize("ids", [{"DOI": "10.5555/a"}, {}])
def test_what_became_of_a_preprint_is_remembered_for_a_month(project, site, cite, ids):
    register(site)
    preprint(site)
    site.serve(SCHOLAR, as_json([{"title": TITLE, "externalIds": ids}]))
    cite({"eprint": ID})
    for day, thorough, requests in ((0, True, 1), (1, False, 1), (29, True, 1), (30, True, 2)):
        is_offered = bool(changes(project.check(day, thorough=thorough), "identifier"))
        assert (is_offered, len(site.asked(SCHOLAR))) == (bool(ids), requests)


@pytest.mark.parametrize(("family", "found"), [("Example", set()), ("Stranger", {"authors_mismatch"})])
def test_the_authors_in_a_citation_file_are_compared(project, site, family, found):
    register(site, author=US)
    paper = {
        "type": "article",
        "title": TITLE,
        "doi": "10.5555/a",
        "authors": [{"family-names": family, "given-names": "A"}],
    }
    (path := project.root / "CITATION.cff").write_text(
        f"cff-version: 1.2.0\ntitle: A tool\npreferred-citation: {json.dumps(paper)}\n"
    )
    assert warnings(project.check(paths=[path], thorough=False)) == found


@pytest.mark.parametrize(
    ("fields", "can_pin"), [({"eprint": ID}, False), ({"url": f"http://arxiv.org/abs/{ID}"}, True)]
)
def test_only_an_address_that_stands_in_the_file_can_be_pinned(project, site, cite, fields, can_pin):
    site.web.papers[ID] = [{"title": TITLE, "day": day} for day in ("2024-03-04", "2025-03-04")]
    cite(fields | {"urldate": "2024-06-01"})
    report = project.check(thorough=False)
    assert warnings(report) == {"new_version"}
    assert ("pin" in [each.kind for each in report.choices]) == can_pin
    assert changes(report, "accept_change")


def test_no_edit_is_offered_for_a_title_in_two_fields(project, site, cite):
    site.web.papers[ID] = [{"title": title, "day": "2024-03-04"} for title in ("Knots: a census", TITLE)]
    cite({"eprint": ID, "title": "Knots", "subtitle": "a census"})
    report = project.check(thorough=False)
    assert (codes(report.citations[0]), changes(report, "title")) == ({"retitled"}, {})
