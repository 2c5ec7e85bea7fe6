import re
from datetime import date, timedelta

import pytest
from support import TITLE, TODAY, as_json, changes, codes, event, html, source, status

from provenance.model.web import Response
from provenance.registries.arxiv.api import search
from provenance.registries.arxiv.ids import ArxivId, arxiv_id
from provenance.registries.arxiv.pages import read_abstract_page

ID = "2403.00001"
ABS = f"http://arxiv.org/abs/{ID}"
V1 = {"title": TITLE, "day": "2024-03-04", "abstract": "It proves 8.7% more."}
V2 = {"title": "A new name", "day": "2024-06-01"}


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://arxiv.org/pdf/2403.00001v2.pdf", "2403.00001v2"),
        ("http://www.arxiv.org/abs/arXiv:2403.00001/?context=cs", ID),
        ("https://ar5iv.labs.arxiv.org/html/2403.00001", ID),
        ("https://arxiv.org/abs/math.GT/0309136v1", "math/0309136v1"),
        ("https://doi.org/10.48550/arXiv.2403.00001", ID),
        ("https://www.alphaxiv.org/abs/2403.00001", ID),
        ("https://arxiv.org/abs/2403.123", "None"),
        ("https://notarxiv.org/abs/2403.00001", "None"),
    ],
)
def test_url_forms(url, name):
    assert str(arxiv_id(url)) == name


@pytest.mark.parametrize(
    ("versions", "cited", "found", "rules"),
    [
        ([V1], {}, set(), {"accessed_at"}),
        ([V1, V2], {}, {"retitled"}, {"title", "accessed_at"}),
        ([V1, V2], {"url": f"{ABS}v1"}, set(), {"accessed_at"}),
        ([V1, V2], {"title": "Knots"}, {"title_mismatch"}, set()),
        ([V1], {"title": "Knots", "type": "other"}, set(), {"accessed_at"}),
        ([V1], {"published_date": "2024-03-03"}, set(), {"accessed_at"}),
        ([V1], {"published_date": "2024-04-03"}, {"date_mismatch"}, {"published_date"}),
        ([V1, V2], {"url": f"{ABS}v2", "published_date": "2024-06-01"}, set(), {"accessed_at"}),
        ([{**V1, "doi": "10.5555/x"}], {}, {"published"}, {"accessed_at"}),
        ([V1, {**V1, "withdrawn": True}], {"url": f"{ABS}v1"}, {"withdrawn"}, {"status"}),
        ([V1, {**V1, "withdrawn": True}, V1], {}, set(), {"accessed_at"}),
        ([{**V1, "comment": "replaces a withdrawn paper"}], {}, set(), {"accessed_at"}),
        (
            [V1, {"title": TITLE, "day": str(TODAY - timedelta(1))}],
            {},
            {"new_version", "figure_gone"},
            {"accept_change"},
        ),
    ],
)
def test_findings(project, site, versions, cited, found, rules):
    site.web.papers[ID] = versions
    project.add(event(source(**{"url": ABS, **cited}), claim="It gains 8.7%."))
    report = project.check()
    assert (report.citations[0].verdict, codes(report.citations[0])) == ("alive", found)
    assert {suggestion.rule for suggestion in report.suggestions} == rules


def test_only_the_page_can_call_a_paper_dead(project, site):
    site.web.papers[ID] = [V1]
    project.add(event(source(f"{ABS}v7"), source("http://arxiv.org/abs/2403.99999"), source(ABS)))
    assert [result.verdict for result in project.check().citations] == ["dead", "dead", "alive"]


EMPTY = '<feed xmlns="http://www.w3.org/2005/Atom"><totalResults xmlns="http://a9.com/-/spec/opensearch/1.1/">0</totalResults></feed>'


@pytest.mark.parametrize("api", [status(429), html("<h1>Maintenance</h1>"), html(EMPTY), html(EMPTY[:50])])
def test_an_outage_kills_and_mismatches_nothing(project, site, api):
    site.web.papers[ID] = [V1, V2]
    project.cite(ABS)
    site.serve("export.arxiv.org", api)
    report = project.check()
    assert (report.citations[0].verdict, report.citations[0].findings, report.suggestions) == ("alive", (), ())
    assert any("arXiv's API could not be used" in note for note in report.notes)
    site.serve("arxiv.org", status(503))
    assert project.result().verdict == "unknown"
    site.serve("api.datacite.org", as_json({"data": {"attributes": {"doi": f"10.48550/arxiv.{ID}"}}}))
    assert project.result().reason == "vouched"


def test_a_rejected_id_does_not_spoil_its_batch(project, site):
    site.web.papers[ID] = [V1]
    project.add(event(source(ABS), source("http://arxiv.org/abs/2413.00001")))
    refusal = (400, {}, "<summary>incorrect id format for 2413.00001</summary>")
    site.serve("export.arxiv.org", lambda h: refusal if "2413" in h.path else site.stand_in(h.asked))
    assert [result.reason for result in project.check().citations] == ["arxiv_record", "not_found"]


def test_batches_and_pages_are_asked_once(project, site):
    site.web.papers = {f"2403.{n:05}": [V1] for n in range(120)}
    project.add(event(*(source(f"http://arxiv.org/abs/{paper}") for paper in site.web.papers)))
    project.check()
    size = sum(path.stat().st_size for path in project.root.glob("state/snapshots/*"))
    project.check(7)
    assert (len(site.asked("export.arxiv.org")), len(site.asked("arxiv.org"))) == (4, 120)
    assert sum(path.stat().st_size for path in project.root.glob("state/snapshots/*")) == size


def test_a_withdrawal_is_remembered_and_pages_wait_for_the_budget(project, site):
    site.web.papers[ID] = [V1, {**V1, "withdrawn": True}]
    project.cite(ABS)
    project.configure(registries="time_budget = 0")
    assert any("goes on with 1 arXiv page" in note for note in project.check().notes)
    project.configure()
    project.check(1)
    assert changes(project.check(2, thorough=False), "status")["/verification/status"] == "retracted"
    assert len(site.asked("arxiv.org")) == 1


def test_recorded_replies(shared):
    def versions(name, code=200):
        body = (shared / f"recorded/arxiv/{name}.xml").read_bytes()
        return search(["1", "2"], "http://unused", lambda url: Response(url, code, body=body))[1]

    [single] = versions("single")
    assert (single.paper, single.version.number, single.version.released) == ("1605.08386", 1, date(2016, 5, 26))
    assert versions("versioned_title_zero")[0].version.titles == ("0",)
    assert versions("old_style")[0].paper == "astro-ph/0601001"
    assert versions("old_style_versioned")[0].paper == "quant-ph/0201082"
    assert [version.paper for version in versions("batch_one_missing")] == ["1707.08567"]
    assert (versions("empty"), versions("error_malformed_id", 400), versions("multi_entry")) == ([], None, None)
    page = read_abstract_page(ArxivId("1902.02534"), (shared / "recorded/arxiv/abs_1902.02534.html").read_bytes())
    assert (page.latest, page.withdrawn, page.entry.version.released) == (2, frozenset(), date(2019, 6, 21))


def test_an_entry_that_raises_costs_only_its_own_paper(project, site, caplog):
    site.web.papers = {f"2403.{n:05}": [V1] for n in range(8)}
    project.add(event(*(source(f"http://arxiv.org/abs/{paper}") for paper in site.web.papers)))

    def feed(handler):
        code, headers, body = site.stand_in(handler.asked)
        odd = re.sub(r"(00003v1.*?<published>)[^<]*", r"\g<1>0001-01-01T00:00:00+14:00", body)
        return code, headers, odd

    site.serve("export.arxiv.org", feed)
    reasons = [result.reason for result in project.check().citations]
    assert reasons == ["arxiv_record"] * 3 + ["internal_error"] + ["arxiv_record"] * 4
    assert "OverflowError" in caplog.text


def test_406_is_a_throttle(project, site):
    site.web.papers[ID] = [V1]
    project.cite(ABS)
    site.serve("export.arxiv.org", [status(406), lambda handler: site.stand_in(handler.asked)])
    assert project.result().reason == "arxiv_record"
    site.pages.update({"export.arxiv.org": status(406), "arxiv.org": status(406)})
    assert project.result().reason == "rate_limited"


def test_in_an_outage_a_plain_check_asks_datacite_and_waits_for_no_page(project, site):
    site.web.papers = {f"2403.{n:05}": [V1, V2] for n in range(5)}
    project.add(event(*(source(f"http://arxiv.org/abs/{paper}v2") for paper in site.web.papers)))
    config = project.root / "config/provenance.toml"
    config.write_text(config.read_text().replace('hosts."arxiv.org".interval = 0', ""))
    site.serve("export.arxiv.org", status(503))
    site.serve("api.datacite.org", as_json({"data": {"attributes": {"dates": [{"dateType": "Submitted"}] * 2}}}))
    assert sorted(result.reason for result in project.check(thorough=False).citations) == ["read"] + ["vouched"] * 4
    assert len(site.asked("arxiv.org")) == 1


def test_datacite_does_not_vouch_for_a_version_that_it_lacks(project, site):
    site.web.papers[ID] = [V1]
    project.cite(f"{ABS}v7")
    site.pages.update({"export.arxiv.org": status(503), "arxiv.org": status(503)})
    site.serve("api.datacite.org", as_json({"data": {"attributes": {"dates": [{"dateType": "Submitted"}]}}}))
    assert project.result(thorough=False).verdict == "unknown"
    assert len(site.asked("api.datacite.org")) == 1
