"""Reading and adding to a branch of a remote repository, without a clone of it.

The work is done in a scratch repository that holds only the branch's last commit, its trees and the files that were
asked for. So other people's pages never enter the user's clone, and the address is written nowhere.
"""

import contextlib
import os
import re
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from urllib.parse import unquote

from provenance.files.git import GitError, commit_tree, git, git_text, remote_head
from provenance.text.redaction import REDACTED, redacted

Settings = Sequence[tuple[str, str]]
_REMOTE = "store"
_TIP = "refs/heads/tip"
# The files are compressed already, and the repository is about to be deleted.
_SCRATCH = (("core.compression", "0"), ("pack.window", "0"), ("gc.auto", "0"), ("maintenance.auto", "false"))
# Given only to `git fetch`. Any other command would quietly download each file that it found missing.
_PARTIAL = (
    (f"remote.{_REMOTE}.promisor", "true"),
    (f"remote.{_REMOTE}.partialclonefilter", "blob:none"),
    ("fetch.negotiationAlgorithm", "noop"),
)
_HOW_TO_CONNECT = r"^(http|credential|ssh)\.|^core\.(sshcommand|askpass)$"


class RemoteBranch:
    """A branch as it was at the last `refresh`."""

    def __init__(self, address: str, branch: str, folder: str) -> None:
        self.tip = ""  # empty while there is no such branch
        self.blobs: dict[str, str] = {}  # by path
        self._address = address
        self._branch = branch
        self._folder = folder
        self._connection = _connection(address)
        self._git("init", "--quiet", "--bare", "--template=")

    def refresh(self) -> None:
        """Learns what the branch holds. A server that has no filters sends the files too."""
        with self._discreetly():
            self.tip = remote_head(_REMOTE, self._branch, self._environment(self._connection))
        self.blobs = {}
        if not self.tip:
            return
        self._fetch([f"+refs/heads/{self._branch}:{_TIP}"], "--depth=1")
        self.tip = self._git("rev-parse", _TIP).decode().strip()
        for line in os.fsdecode(self._git("ls-tree", "-rz", self.tip)).split("\0")[:-1]:
            described, _, path = line.partition("\t")
            self.blobs[path] = described.split()[2]

    def download(self, paths: Collection[str]) -> None:
        """Fetches, in one request, those of these files that are not here yet."""
        listed = "".join(f"{self.blobs[path]}\n" for path in paths)
        answers = self._git("cat-file", "--batch-check", given=listed.encode()).decode().splitlines()
        if missing := [line.split()[0] for line in answers if line.endswith(" missing")]:
            self._fetch(missing)

    def read(self, path: str) -> bytes:
        """A file that was downloaded."""
        return self._git("cat-file", "blob", self.blobs[path])

    def stage(self, content: bytes) -> str:
        """Returns the blob, for `add`."""
        return self._git("hash-object", "-w", "--stdin", given=content).decode().strip()

    def add(self, blobs: Mapping[str, str], message: str) -> None:
        """Pushes one commit on top of the tip. It is never forced, so it fails if the branch has moved."""
        self._git("read-tree", self.tip or "--empty")
        entries = "".join(f"100644 {blob}\t{path}\0" for path, blob in blobs.items())
        self._git("update-index", "-z", "--index-info", given=os.fsencode(entries))
        tree = self._git("write-tree", "--missing-ok").decode().strip()
        commit = commit_tree(tree, message, self.tip, self._environment())
        target = f"{commit}:refs/heads/{self._branch}"
        self._git("push", "--quiet", "--no-thin", "--no-verify", _REMOTE, target, settings=self._connection)
        self.tip = commit
        self.blobs |= blobs

    def _fetch(self, wanted: Sequence[str], *options: str) -> None:
        quietly = ("--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no")
        arguments = ("fetch", *quietly, "--filter=blob:none", *options, "--stdin", _REMOTE)
        self._git(*arguments, given="\n".join(wanted).encode(), settings=[*self._connection, *_PARTIAL])

    def _git(self, *arguments: str, given: bytes = b"", settings: Settings = ()) -> bytes:
        with self._discreetly():
            return git(*arguments, given=given, environment=self._environment(settings))

    def _environment(self, settings: Settings = ()) -> dict[str, str]:
        """Settings go in variables, after any that the user gives there, and so are in no file."""
        variables = {"GIT_DIR": self._folder, "GIT_INDEX_FILE": f"{self._folder}/index"}
        count = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        for key, value in (*_SCRATCH, *settings):
            variables |= {f"GIT_CONFIG_KEY_{count}": key, f"GIT_CONFIG_VALUE_{count}": value}
            count += 1
        return {**variables, "GIT_CONFIG_COUNT": str(count)}

    @contextlib.contextmanager
    def _discreetly(self) -> Iterator[None]:
        try:
            yield
        except GitError as error:
            raise GitError(without_address(str(error), self._address)) from None


@contextlib.contextmanager
def open_branch(address: str, branch: str) -> Iterator[RemoteBranch]:
    """`address` may also be the name of one of this clone's remotes."""
    with tempfile.TemporaryDirectory(prefix="provenance-") as folder:
        opened = RemoteBranch(address, branch, folder)
        opened.refresh()
        yield opened


def without_address(message: str, address: str) -> str:
    """git repeats an address whole or in parts, such as its user or its path, and any of them may be a token."""
    parts = {address, *re.split(r"://|[@:?&=]", address), *re.split(r"[/@:?&=]", address)}
    parts |= {unquote(part) for part in parts}
    for part in sorted(parts, key=len, reverse=True):
        if len(part) > len("https"):  # shorter ones are words such as "git", which the message needs
            message = message.replace(part, REDACTED)
    return redacted(message)


def _connection(address: str) -> Settings:
    """A remote is reached with the clone's credentials, and an address without them.

    actions/checkout leaves a header for all of github.com there, which would override the token in an address.
    """
    try:
        is_remote = address in git_text("remote").splitlines()
    except GitError:
        is_remote = False
    if not is_remote:
        return [(f"remote.{_REMOTE}.url", address)]
    settings = [
        (f"remote.{_REMOTE}.url", git_text("remote", "get-url", "--", address)),
        (f"remote.{_REMOTE}.pushurl", git_text("remote", "get-url", "--push", "--", address)),
    ]
    for entry in git_text("config", "--local", "--includes", "--list", "-z").split("\0"):
        key, has_value, value = entry.partition("\n")
        if re.search(_HOW_TO_CONNECT, key):
            settings.append((key, value if has_value else "true"))
    return settings
