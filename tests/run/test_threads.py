import subprocess
import sys
from pathlib import Path

from support import URL, commit, page

# A new interpreter, so that the threads also import everything at once.
PROGRAM = """
import os, threading
from concurrent.futures import ThreadPoolExecutor
import provenance

forks, together = [], threading.Barrier(4)
os.register_at_fork(before=lambda: forks.append(1))

def verdict(number):
    together.wait()
    report = provenance.check(config=f"{number}.toml", changed_since=None if number else "HEAD")
    return report.citations[0].verdict

with ThreadPoolExecutor(4) as threads:
    print(*threads.map(verdict, range(4)), len(forks))
"""


def test_threads_check_at_once_and_no_fork_handler_runs(project):
    for number in range(4):
        project.configure(top=f'state_dir = "state{number}"')
        Path("config/provenance.toml").rename(f"{number}.toml")
    commit()
    project.cite(URL, page())
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("alive alive alive alive 0\n", "")
