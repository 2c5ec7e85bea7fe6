from functools import partial
from urllib.parse import parse_qs, urlsplit

import pytest
from support import TITLE, URL, as_json, notices, page, status

from provenance.checks.events import check_event
from provenance.model.questions import Indexes, Search
from provenance.model.records import Author, Work
from provenance.model.registries import Unavailable
from provenance.registries import REGISTRIES
from provenance.registries.budget import MOST_FAILURES
from provenance.registries.interface import Registry

WORK = Work(TITLE, (Author("van Dam", "Els"),), 2024)


@pytest.fixture
def ask(project, monkeypatch):
    """Has a rule ask these questions in a real check, and returns the answers."""

    def answers_to(*questions):
        answers = []

        def rule(case):
            answers[:] = [case.evidence[question] for question in questions]
            return ()

        monkeypatch.setattr("provenance.run.loop.check_event", partial(check_event, checks=(rule,)))
        project.cite(URL, page())
        project.check(thorough=False)
        return answers

    return answers_to


def listing(*items):
    return as_json({"message": {"items": items}})


def test_a_search_gives_works_with_their_authors_and_venue(site, ask):
    authors = [{"family": "van Dam", "given": "Els"}, {"name": "The Proof Group"}, {}]
    item = {"DOI": "10.5555/A", "title": [TITLE], "author": authors, "container-title": ["Proofs"]}
    site.serve("api.crossref.org", listing({**item, **notices("retraction")}, {"DOI": "10.5555/bare"}))
    ((work, bare),) = ask(Search(WORK, "doi"))
    assert (work.doi, work.record.venue, work.record.notices[0].code) == ("10.5555/a", "Proofs", "retracted")
    assert (work.record.authors, bare.record.authors) == ((*WORK.authors, Author("The Proof Group")), ())
    query = parse_qs(urlsplit(site.asked("api.crossref.org")[0].path).query)
    assert (query["query.bibliographic"], "query.author" in query) == ([f"{TITLE} van Dam 2024"], False)


def test_errata_and_reviews_are_left_out(site, ask):
    updates = [{"DOI": doi, "update-to": [{"DOI": "10.5555/a"}]} for doi in ("10.5555/erratum", "10.5555/A")]
    site.serve("api.crossref.org", listing(*updates, {"DOI": "10.5555/letter", "type": "peer-review"}))
    assert [work.doi for work in ask(Search(WORK, "doi"))[0]] == ["10.5555/a"]


@pytest.mark.parametrize("outage", [status(404), as_json({"message": []}), page()])
def test_a_failure_is_no_empty_result_and_ends_the_searching(site, ask, outage):
    site.serve("api.crossref.org", outage)
    answers = ask(*(Search(Work(f"Part {number}"), "doi") for number in range(MOST_FAILURES + 2)))
    assert {type(answer) for answer in answers} == {Unavailable}
    assert len(site.asked("api.crossref.org")) == MOST_FAILURES


def test_no_search_starts_once_the_budget_is_spent(project, site, ask):
    project.configure(registries="time_budget = 0")
    assert ask(Search(WORK, "doi")) == [Unavailable("Crossref", "the time budget ran out")]
    assert not site.asked("api.crossref.org")


def test_a_second_index_needs_only_its_handler(site, ask, monkeypatch):
    class Shelf(Registry):
        name = "shelf"

        def handlers(self):
            return {Search: self.search}

        async def search(self, question):
            return Unavailable("The shelf", "closed")

    monkeypatch.setattr("provenance.run.sources.REGISTRIES", (*REGISTRIES, Shelf))
    site.serve("api.crossref.org", listing())
    answers = ask(Indexes(), Search(WORK, "doi"), Search(WORK, "shelf"))
    assert answers == [("doi", "semantic_scholar", "shelf"), (), Unavailable("The shelf", "closed")]
