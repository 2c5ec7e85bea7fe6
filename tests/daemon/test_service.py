import json
import signal
from datetime import timedelta
from pathlib import Path

import pytest
from support import NOW, URL, page, stall, until

from provenance.config.loader import load_config
from provenance.daemon.schedule import STARTED
from provenance.store import runs
from provenance.store.database import open_state


@pytest.mark.parametrize("answer", [page(), stall], ids=["idle", "mid-check"])
def test_sigterm_ends_it_cleanly_and_a_second_daemon_is_refused(project, site, answer):
    project.cite(URL, answer)
    process = project.start("daemon", "--log-format", "json")
    until(lambda: site.log if answer is stall else list(Path("reports").glob("*.json")))
    second = project.run("daemon")
    process.send_signal(signal.SIGTERM)
    _, log = process.communicate(timeout=60)
    assert (process.returncode, json.loads(log.splitlines()[-1])["message"]) == (0, "stopped")
    assert (second.returncode, "already running" in second.stderr) == (2, True)


def test_sigterm_ends_it_while_a_delivery_hangs(project, site, monkeypatch):
    host = f"127.0.0.1:{site.server_port}"
    monkeypatch.setenv("PROVENANCE_NOTIFY", f"json://{host}/hook?rto=600")
    site.serve(host, lambda handler: site.stopped.wait(600) and None)
    project.cite(URL, page())
    with open_state(load_config(), write=True) as state:
        runs.set_mark(state, STARTED, runs.Mark(NOW - timedelta(30)))
    process = project.start("daemon")
    until(lambda: site.asked(host))
    process.send_signal(signal.SIGTERM)
    try:
        _, log = process.communicate(timeout=90)
    finally:
        process.kill()
    assert (process.returncode, "abandoned" in log) == (0, True)
