from pathlib import Path

import pytest
from support import (
    URL,
    event,
    page,
    source,
)

from provenance.judge.reach import inconclusive_reason
from provenance.model.codes import Reason
from provenance.model.web import Traffic
from provenance.net.guard import Guard, Unreachable


def test_no_network_is_inconclusive_and_counts_toward_nothing(project, site):
    project.cite(URL, page())
    site.stop()
    for day in (0, 10, 20):
        report = project.check(day)
        assert (report.exit_code, report.citations[0].reason, report.trend) == (3, "offline", ())
    done = project.run("check")
    assert (done.returncode, len(done.stdout.splitlines())) == (3, 1)
    assert project.run("check", "--allow-inconclusive").returncode == 0


def test_a_canary_that_answers_makes_the_run_conclusive(project, site):
    project.cite(URL, lambda handler: None)
    assert project.check(thorough=False).outcome == "passed"  # or the archive's answer would settle it
    assert site.asked("canary.example")


@pytest.fixture
def lost_names(monkeypatch):
    """Makes the resolver deny every name that begins with `lost`."""
    real = Guard.addresses

    async def addresses(guard, host, port):
        if host.startswith("lost"):
            raise Unreachable(Reason.NO_SUCH_HOST, f"{host} does not exist")
        return await real(guard, host, port)

    monkeypatch.setattr(Guard, "addresses", addresses)


def test_where_most_hosts_fail_only_their_failures_are_doubted_and_they_ripen(project, site, lost_names):
    site.serve("up.test", page())
    lost = [source(f"http://lost{n}.test/a", primary=False) for n in range(6)]
    project.add(event(source(URL), source("http://up.test/a"), *lost))
    first, _, third = (project.check(day) for day in (0, 7, 14))
    assert first.outcome == "failed"
    assert [result.verdict for result in first.citations[:3]] == ["dead", "alive", "unknown"]
    assert third.citations[2].verdict == "dead"


def test_one_lost_name_among_sound_ones_is_dead_at_once(project, lost_names):
    project.cite("http://lost.test/a")
    assert project.result().reason == "no_such_host"


def test_when_the_canaries_are_private_too_the_run_is_inconclusive(project):
    project.cite(URL, page())
    config = Path("config/provenance.toml")
    config.write_text(config.read_text().replace('allow = ["127.0.0.1/32"]', ""))
    report = project.check()
    assert report.exit_code == 3
    assert "add 127.0.0.1 to `network.allow`" in report.inconclusive


DAY = 86400


@pytest.mark.parametrize(
    ("traffic", "says"),
    [
        (Traffic({}, {}, {}), None),
        (Traffic({"a": None}, {"b": Reason.REFUSED}, {}), None),
        (Traffic({}, {"a": Reason.REFUSED}, {}), "no site answered"),
        (Traffic({}, {"a": Reason.CERTIFICATE}, {}), "SSL_CERT_FILE"),
        (Traffic({"a": None}, {}, {"intranet": "10.0.0.1"}), None),
        (Traffic({}, {}, {"a": "198.18.0.7", "canary": "198.18.0.8"}), "198.18.0.0/15"),
        (Traffic({"a": 365 * DAY, "b": 365 * DAY, "c": 2}, {}, {}), "365 days ahead"),
        (Traffic({"a": -9 * DAY, "b": -9 * DAY}, {}, {}), "9 days behind"),
        (Traffic({"a": 365 * DAY, "b": 2}, {}, {}), None),
    ],
)
def test_when_a_run_is_inconclusive(traffic, says):
    reason = inconclusive_reason(traffic, {"canary"})
    assert says in reason if says else not reason
