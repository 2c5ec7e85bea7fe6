import subprocess
import sys

import pytest

SCRIPT = """
import os, threading
from provenance.run.background import started
parent = os.getpid()
def fails_in_a_child():
    assert os.getpid() == parent
    return "done here"
print(started(os.getpid)() != parent, started(fails_in_a_child)())
threading.Thread(target=threading.Event().wait, daemon=True).start()
print(started(os.getpid)() != parent)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it forks only on Linux")
def test_work_moves_to_a_child_only_where_that_is_safe_and_succeeds():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("True done here\nFalse\n", "")
