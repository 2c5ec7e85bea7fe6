"""A bug of ours costs only the part that failed, and a connection costs little memory."""

import asyncio.sslproto
import ssl
import tracemalloc
from pathlib import Path

import pytest
from support import DOI, URL, changes, codes, edition, event, page, register, source, status

from provenance.checks import CHECKS
from provenance.checks.events import EVENT_CHECKS
from provenance.checks.interface import FAILED


def fail(*_, **__):
    raise ZeroDivisionError


@pytest.mark.parametrize(
    "broken",
    [
        "provenance.registries.doi.Doi.lookup",
        "provenance.registries.doi.records.crossref_record",
        "provenance.checks.metadata._compare_with_versions",
        "provenance.judge.registries._vouched",
    ],
)
def test_a_bug_is_a_gap_of_one_address_and_is_logged(project, site, monkeypatch, caplog, broken):
    monkeypatch.setattr(broken, fail)
    register(site)
    site.serve(URL, page())
    project.add(event(source(DOI), source(URL)))
    failed, sound = project.check().citations
    assert FAILED.text in failed.gaps
    assert failed.reason in ("forbidden", "vouched")
    assert (sound.reason, sound.gaps) == ("read", ())
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize(
    "broken",
    [
        "provenance.run.searcher.Searcher.similar_pages",
        "provenance.checks.repair.search._lost_page",
        "provenance.checks.archive_readings.ArchiveReadings.gather",
        "provenance.judge.verdicts.ask_registries",
        "provenance.judge.verdicts.inherited",
        "provenance.checks.runner.suggest",
    ],
)
def test_a_dead_primary_source_still_fails(project, site, monkeypatch, caplog, broken):
    monkeypatch.setattr(broken, fail)
    site.web.captures[URL] = {"20260103120000": page()}
    project.cite(URL, status(404))
    report = project.check()
    assert (report.exit_code, report.citations[0].verdict) == (1, "dead")
    assert FAILED.text in report.citations[0].gaps
    assert "ZeroDivisionError" in caplog.text


def test_with_no_verdict_the_address_is_unknown(project, monkeypatch):
    monkeypatch.setattr("provenance.judge.verdicts.assess", fail)
    project.cite(URL, page())
    assert project.result().reason == "internal_error"


def test_the_checks_after_a_failed_one_still_run(project, site, monkeypatch):
    monkeypatch.setattr("provenance.checks.runner.check_citations.__defaults__", ((fail, *CHECKS),))
    project.cite(URL, edition(1))
    report = project.check(-7)
    assert not changes(report, "accessed_at")
    assert "All clear" not in Path(f"reports/{report.name}.md").read_text()
    site.serve(URL, edition(2))
    assert "content_changed" in codes(project.result())


def test_a_bug_in_an_event_check_is_a_gap_beside_the_other_findings(project, site, monkeypatch):
    monkeypatch.setattr("provenance.checks.events.check_event.__defaults__", ((fail, *EVENT_CHECKS),))
    site.serve(URL, page())
    project.add(event(level="E3"))
    (summary,) = project.check().events
    assert (summary.gaps, codes(summary)) == ((FAILED.text,), {"level_unsupported"})


def test_a_tls_connection_has_a_small_buffer(project):
    async def bytes_taken():
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        tracemalloc.start()
        asyncio.sslproto.SSLProtocol(asyncio.get_running_loop(), asyncio.Protocol(), context, None, False, "lab.test")
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak

    project.cite(URL, page())
    project.check()
    assert asyncio.run(bytes_taken()) < 100_000
