import json
import signal
from pathlib import Path

import pytest
from support import URL, page, stall, until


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
