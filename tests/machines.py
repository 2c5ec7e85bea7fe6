"""Clones of one chronicle, with a real bare repository as their origin and another as their snapshot store."""

import contextlib
import os
import subprocess
from datetime import timedelta
from pathlib import Path

from person import command
from support import NOW, URL, commit, edition, event, git, page, source

from provenance.config.loader import load_config
from provenance.evidence.prune import prune_state
from provenance.evidence.snapshot_store import BRANCH

STEADY = "http://lab.test/notes/steady"


class Machines:
    """The working directory is the first machine. URL is edited at each check, and STEADY never."""

    def __init__(self, project, monkeypatch):
        self.project, self.top = project, project.root.parent
        self.origin, self.store = self.top / "origin.git", self.top / "store.git"
        project.site.serve(STEADY, page(topic="geometry"))
        project.add(event(source(URL), source(STEADY, id="steady")))
        commit()
        git("clone", "-q", "--bare", ".", str(self.origin))
        git("remote", "add", "origin", str(self.origin))
        git("init", "-q", "--bare", str(self.store))
        git("config", "uploadpack.allowFilter", "true", cwd=self.store)
        monkeypatch.setenv("PROVENANCE_SNAPSHOT_STORE", self.store.as_uri())

    @contextlib.contextmanager
    def on(self, name):
        if not (self.top / name).exists():
            git("clone", "-q", "--depth=1", self.origin.as_uri(), str(self.top / name))
        with contextlib.chdir(self.top / name):
            yield

    def check(self, day):
        self.project.site.serve(URL, edition(day))
        return self.project.check(day)

    def week(self, day):
        restore()
        report = self.check(day)
        save()
        return report

    def stored(self):
        """The size of each file in the store, by path."""
        lines = git("ls-tree", "-rl", BRANCH, cwd=self.store).splitlines()
        return {line.split()[4]: int(line.split()[3]) for line in lines}

    @contextlib.contextmanager
    def store_away(self):
        away = self.store.rename(self.top / "away")
        yield
        away.rename(self.store)

    @contextlib.contextmanager
    def traffic(self):
        """Afterwards, the list holds the paths of the store's files that git sent, in either direction."""
        sent, trace = [], self.top / "packs"
        before = self._blobs()
        os.environ["GIT_TRACE_PACKFILE"] = str(trace)
        try:
            yield sent
        finally:
            del os.environ["GIT_TRACE_PACKFILE"]
        received = self.top / f"received-{os.urandom(4).hex()}.git"
        git("init", "-q", "--bare", str(received))
        for pack in trace.read_bytes().split(b"PACK\0\0\0\2")[1:] if trace.exists() else ():
            # The history's pack may be thin, and then fails. The store's never is.
            subprocess.run(["git", "unpack-objects", "-q"], cwd=received, input=b"PACK\0\0\0\2" + pack, check=False)
        trace.unlink(missing_ok=True)
        fetched = git("cat-file", "--batch-all-objects", "--batch-check", cwd=received)
        sent += sorted(path for path, blob in self._blobs().items() if blob in fetched or path not in before)

    def _blobs(self):
        return {line.split()[3]: line.split()[2] for line in git("ls-tree", "-r", BRANCH, cwd=self.store).splitlines()}


def restore(*options):
    return command("history", "restore", *options)


def save():
    return command("history", "save")


def prune(day):
    prune_state((), load_config(), NOW + timedelta(day), 0)


def snapshots():
    return {path.name: path.read_bytes() for path in Path("state/snapshots").glob("*.warc.gz")}
