import json
from datetime import timedelta
from pathlib import Path

import pytest
from support import NOW, TODAY, URL, as_json, codes, edition, event, page, source, status

from provenance.config.loader import load_config
from provenance.deliver import configured_channels, publish_digest
from provenance.errors import ProvenanceError
from provenance.report.outline import ReportOptions, outline_of
from provenance.store.database import open_state
from provenance.store.runs import Mark, set_mark


@pytest.fixture
def hook(site, monkeypatch):
    """The address of a webhook that takes digests."""
    address = f"127.0.0.1:{site.server_port}/hook"
    monkeypatch.setenv("PROVENANCE_NOTIFY", f"json://{address}")
    site.serve(address, as_json({}))
    return address


def send():
    shown = []
    publish_digest(load_config(), None, shown.append, send=True, issue="")
    return sections(shown[0])


def was_sent(day):
    """A digest can only be sent today, so an earlier one is written into the history."""
    with open_state(load_config(), write=True) as state:
        set_mark(state, configured_channels("")[0].mark, Mark(NOW + timedelta(day)))


def sections(outline):
    listed = {"New": outline.new, "Still open": outline.still_open, **outline.minor}
    return [name for name, entries in listed.items() if entries]


def told(project, day=0):
    return sections(outline_of(project.check(day), ReportOptions()))


def test_a_second_check_on_one_day_loses_no_news(project, site):
    lost, back = "http://lab.test/lost", "http://lab.test/back"
    project.add(event(source(), source(lost, id="lost"), source(back, id="back")))
    site.serve(URL, edition(1))
    site.serve(lost, page(topic="logic"))
    project.check(-20)
    site.serve(URL, edition(2))
    site.serve(lost, status(410))
    site.serve(back, page(topic="geometry"))
    for day in (0, 0.0001):
        outline = outline_of(project.check(day), ReportOptions())
        assert ([entry.url for entry in outline.new], sections(outline)) == ([lost, URL], ["New", "Recovered"])


def test_with_no_digest_it_is_new_for_seven_days(project):
    project.cite()
    assert [told(project, day) for day in (0, 6.9, 7.1)] == [["New"], ["New"], ["Still open"]]


def test_a_page_that_changes_again_is_new_again(project, site):
    project.cite(URL, edition(1))
    project.check(-40)
    site.serve(URL, edition(2))
    assert [told(project, day) for day in (-30, -20)] == [["New"], ["Still open"]]
    site.serve(URL, edition(3))
    assert told(project) == ["New"]
    [citation] = json.loads(Path(f"reports/drift-{TODAY}.json").read_text())["citations"]
    assert (citation["new"], citation["findings"][0]["new"]) == (True, True)


def test_a_week_in_which_it_could_not_be_seen_does_not_make_a_change_new_again(project, site):
    project.cite(URL, edition(1))
    project.check(-40)
    for day, answer in ((-30, edition(2)), (-20, status(403))):
        site.serve(URL, answer)
        project.check(day)
    site.serve(URL, edition(2))
    assert told(project) == ["Still open"]


def test_a_digest_that_is_sent_ages_it_and_one_that_is_printed_does_not(project, hook):
    project.cite()
    project.check(-2)
    publish_digest(load_config(), None, lambda _: None, send=False, issue="")
    assert (told(project, -1), send()) == (["New"], ["New"])
    assert (send(), told(project, 1)) == (["Still open"], ["Still open"])


def test_a_failed_delivery_does_not_age_it(project, site, hook):
    project.cite(URL, page())
    project.check(-30)
    was_sent(-29)
    site.serve(URL, status(410))
    project.check(-20)
    site.serve(hook, status(500))
    with pytest.raises(ProvenanceError, match="could not deliver"):
        send()
    site.serve(hook, as_json({}))
    assert (told(project, 1), send()) == (["New"], ["New"])


def test_a_late_digest_tells_of_every_check_since_the_last(project, site, hook):
    project.cite(URL, edition(1))
    project.check(-30)
    was_sent(-29)
    site.serve(URL, edition(2))
    for day in (-22, -15):
        project.check(day)
    assert send() == ["New"]


def test_a_recovery_is_told_until_a_digest_has_had_it(project, site, hook):
    project.cite()
    project.check(-30)
    was_sent(-29)
    site.serve(URL, page())
    assert [told(project, day) for day in (-20, -10)] == [["Recovered"], ["Recovered"]]
    assert (send(), send(), codes(project.result(1))) == (["Recovered"], [], set())


def test_an_events_finding_ages_too(project, site):
    site.serve(URL, page())
    project.add({**event(state="disputed"), "editorial": {"last_reviewed": "2024-01-01"}})
    assert [project.check(day).events[0].findings[0].new for day in (0, 1, 8)] == [True, True, False]


def test_a_death_dates_from_itself_and_not_from_an_earlier_warning(project, site):
    project.cite(URL, edition(1))
    project.check(-40)
    for day, answer in ((-30, edition(2)), (-20, status(410))):
        site.serve(URL, answer)
        project.check(day)
    project.check()
    for suffix in ("md", "html"):
        text = Path(f"reports/drift-{TODAY}.{suffix}").read_text()
        assert (f"since {TODAY - timedelta(20)}" in text, f"since {TODAY - timedelta(30)}" in text) == (True, False)
