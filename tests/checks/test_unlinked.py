import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from support import NOW, as_json, codes, commit, git, notices, page, register, status

from provenance.config.loader import load_config
from provenance.evidence.prune import prune_state
from provenance.report.stored import stored_reports
from provenance.store.database import open_state

SCHOLAR = "api.semanticscholar.org"
TITLE = "Sparse certificates for bounded model checking"
NO_MATCH = as_json({"error": "Title match not found"}, 404)


def entry(key="a", title=TITLE, author="Els Dam and Jo Reed", year=2024, kind="article"):
    return f"@{kind}{{{key}, title = {{{title}}}, author = {{{author}}}, year = {{{year}}}}}\n"


def work(doi="10.5555/a", title=TITLE, names=("Dam", "Reed"), year=2024):
    authors = [{"family": name, "given": "Kim"} for name in names]
    return {"DOI": doi, "title": [title], "author": authors, "issued": {"date-parts": [[year]]}}


@pytest.fixture
def bibliography(project, site):
    """Writes the entries, and has Crossref turn up these works."""

    def prepare(text, *works, scholar=NO_MATCH):
        Path("refs.bib").write_text(text)
        config = Path("config/provenance.toml")
        config.write_text(config.read_text().replace('["events"]', '["refs.bib"]'))
        for each in works:
            register(site, each["DOI"], **{name: value for name, value in each.items() if name != "DOI"})
        listing = as_json({"message": {"items": works}})
        site.stand_in = lambda request: listing if "query." in request.path else type(site).stand_in(site, request)
        site.serve(SCHOLAR, scholar)

    return prepare


def searches(site):
    return sum("query" in request.path for request in site.log)


def offered(report):
    return [each.patch[-1].value for each in report.suggestions]


STRANGERS = ("Moss", "Birch")


@pytest.mark.parametrize(
    ("text", "works", "reference", "found", "dois"),
    [
        (entry(), [work("10.5555/review", names=STRANGERS), work(year=2023)], "confirmed", set(), ["10.5555/a"]),
        (entry(), [work(year=2022)], "confirmed", set(), []),
        (entry(), [work(title=f"{TITLE} (Short Paper)")], "confirmed", set(), []),
        (entry(), [work(title=f"RETRACTED: {TITLE}")], "confirmed", {"retracted"}, ["10.5555/a"]),
        (entry(), [work(names=STRANGERS)], "differing", {"authors_mismatch"}, []),
        (entry(), [work(title=TITLE.replace("Sparse", "Small"))], "differing", {"title_mismatch"}, []),
        (entry(), [work(title=TITLE.replace("Sparse", "Small"), names=STRANGERS)], "not_indexed", None, []),
        (entry(), [work(title="Another paper of the same people")], "not_indexed", None, []),
        (entry(year=1999), [work()], "not_indexed", None, []),
        (entry(title=f"{TITLE}, Part II"), [work(title=f"{TITLE}, Part I")], "not_indexed", None, []),
        (entry(title="Model checking"), [work(title="Model checking", names=STRANGERS)], "not_indexed", None, []),
        (entry(title="Model checking"), [work(title="Model checking", names=())], "not_indexed", None, []),
        (entry(), [work(names=STRANGERS), work("10.5555/b", names=("Fern",))], "not_indexed", None, []),
    ],
)
def test_what_a_search_finds(project, bibliography, text, works, reference, found, dois):
    bibliography(text, *works)
    report = project.check()
    (event,) = report.events
    assert (event.reference, event.gaps, offered(report)) == (reference, (), dois)
    assert codes(event) == ({"not_indexed"} if found is None else found)
    assert any(each.needs_a_person for each in event.findings) == bool(found)


def test_only_a_thorough_check_searches_and_only_for_scholarly_entries(project, site, bibliography):
    bibliography(entry() + entry("tool", "A tool of ours", kind="software"), work())
    events = project.check(thorough=False).events
    assert [(each.reference, bool(each.gaps)) for each in events] == [("not_looked_up", True), ("", True)]
    assert not searches(site)
    project.check()
    assert searches(site) == 1


@pytest.mark.parametrize("setting", ["search = false", "time_budget = 0"])
def test_a_search_that_is_not_made_is_a_gap(project, site, bibliography, setting):
    project.configure(registries=setting)
    bibliography(entry(), work())
    (event,) = project.check().events
    assert (event.reference, bool(event.gaps), searches(site)) == ("not_looked_up", True, 0)


def test_an_answer_holds_for_a_month_or_until_an_edit(project, site, bibliography):
    bibliography(entry(), work())
    project.check()
    site.web.works["10.5555/a"] |= notices("retraction")
    assert codes(project.check(29, thorough=False).events[0]) == {"retracted"}
    assert (offered(project.check(29)), searches(site)) == (["10.5555/a"], 1)
    project.check(30)
    assert searches(site) == 2
    bibliography(entry(author="Els Dam"), work())
    project.check(31)
    assert searches(site) == 3
    prune_state([], load_config(None), NOW + timedelta(61, 60), 1)
    with closing(sqlite3.connect("state/history.sqlite")) as database:
        assert database.execute("select count(*) from memos").fetchone() == (1,)


@pytest.mark.parametrize("outage", [status(429), status(404), page()])
def test_nothing_is_concluded_or_remembered_while_an_index_is_silent(project, bibliography, outage):
    bibliography(entry(), work(names=STRANGERS), scholar=outage)
    (event,) = project.check().events
    assert (event.findings, len(event.gaps)) == ((), 1)
    paper = {"title": TITLE, "authors": [{"name": "E. Dam"}], "year": 2024, "externalIds": {"DOI": "10.48550/arXiv.1"}}
    bibliography(entry(), work(names=STRANGERS), scholar=as_json({"data": [paper]}))
    report = project.check(1)
    assert (report.events[0].reference, report.events[0].findings, offered(report)) == ("confirmed", (), [])


def test_the_key_goes_to_semantic_scholar_alone(project, site, bibliography, monkeypatch):
    monkeypatch.setenv("SEMANTIC_SCHOLAR_API_KEY", "made-up")
    bibliography(entry())
    project.check()
    assert {each.host for each in site.log if "made-up" in each.headers.values()} == {SCHOLAR}


def test_a_pending_check_takes_edited_entries_and_keeps_the_rest(project, bibliography):
    bibliography(entry() + entry("b", year=1999) + entry("gone", year=1998), work())
    project.check()
    bibliography(entry() + entry("b", year=2023), work())
    assert [each.id for each in project.check(1, pending=True).events] == ["b"]
    with open_state(load_config(None)) as state:
        whole = next(each for each in stored_reports(state) if not each.partial)
    assert [(each.id, each.reference) for each in whole.events] == [("a", "confirmed"), ("b", "confirmed")]
    assert len(whole.suggestions) == 2


def test_the_gate_takes_only_new_and_edited_entries(project, bibliography):
    bibliography(entry() + entry("b"), work())
    git("init")
    commit()
    bibliography(entry("new") + entry() + entry("b", author="Al Moss"), work())
    assert [each.id for each in project.check(changed_since="HEAD").events] == ["new", "b"]


def test_an_entry_with_a_doi_says_how_it_stands(project, site, bibliography):
    fields = {"right": ("a", TITLE), "wrong": ("a", "Something else"), "typo": ("z", TITLE)}
    text = "".join(f"@article{{{k}, title = {{{t}}}, doi = {{10.5555/{d}}}}}\n" for k, (d, t) in fields.items())
    bibliography(text, work())
    assert [each.reference for each in project.check().events] == ["confirmed", "differing", "not_indexed"]
    assert not searches(site)


def test_a_row_with_no_link_belongs_to_the_entry_of_its_id(project, site):
    site.serve("lab.test", page())
    Path("rows.csv").write_text("id,url\na,http://lab.test/a\na,\nb,\n")
    assert [each.id for each in project.check(paths="rows.csv", thorough=False).events] == ["a", "b"]


@pytest.mark.parametrize(
    ("column", "other", "is_sent"),
    [
        ("notes", "http://lab.test/a", False),
        ("Journal", "http://lab.test/a", True),
        ("notes", "https://doi.org/10.5555/a", True),
    ],
)
def test_a_row_is_searched_for_only_in_a_table_of_papers(project, site, bibliography, column, other, is_sent):
    bibliography("", work())
    site.serve("lab.test", page())
    Path("rows.csv").write_text(f"title,authors,url,{column}\nOur plans,Els Dam,,\n{TITLE},Els Dam,{other},\n")
    project.check(paths="rows.csv")
    assert any("plans" in request.path for request in site.log) == is_sent


def test_an_entry_with_no_address_is_not_told_to_correct_it(project, bibliography):
    bibliography(entry(), work(title=TITLE.replace("Sparse", "Small")))
    shown = project.run("check", "--thorough").stdout
    assert ("Title differs" in shown, "URL" in shown) == (True, False)


def test_rows_with_one_name_are_told_apart_and_offered_no_doi(project, bibliography):
    bibliography("", work())
    Path("rows.csv").write_text(f"id,title,authors,doi\na,{TITLE},Els Dam,\na,{TITLE},Al Moss,\n")
    report = project.check(paths="rows.csv")
    assert [(each.id, each.reference) for each in report.events] == [("a", "confirmed"), ("a (2)", "differing")]
    assert not report.suggestions


@pytest.mark.parametrize(
    ("doi", "gap"),
    [
        ("10.5555/unknown", "is not registered"),
        ("10.5555/other", "under another title"),
        ("10.48550/arXiv.2403.00001", "arXiv's API could not be used"),
    ],
)
def test_a_found_record_that_may_hide_a_retraction_is_a_gap(project, site, bibliography, doi, gap):
    bibliography(entry(), work(doi))
    site.web.works.clear()
    register(site, "10.5555/other", title=["Knots"])
    site.web.papers["2403.00001"] = [{"title": TITLE, "day": "2024-03-04"}]
    site.serve("export.arxiv.org", status(503))
    (event,) = project.check().events
    assert [gap in each for each in event.gaps] == [True]
