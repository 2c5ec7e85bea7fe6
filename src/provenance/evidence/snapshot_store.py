"""The snapshot store: WARC files on a git branch that is only ever added to.

Each file lies in the folder of its month, in one of three forms:

    NAME.warc.gz          the file itself
    NAME.warc.gz.0000 …   a large file, cut into pieces
    NAME.warc.gz.kept     a file that `prune` made: a list of the records that it kept of the original
"""

import contextlib
import hashlib
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from provenance.config.keys import Config
from provenance.files.atomic import write_atomically
from provenance.files.git import GitError
from provenance.files.remote_branch import RemoteBranch, open_branch
from provenance.store.history import chunks
from provenance.store.warc import Damaged, scan
from provenance.store.warc_folder import WarcFolder, family, has_stated_size, is_pruned

BRANCH = "provenance-snapshots"
VARIABLE = "PROVENANCE_SNAPSHOT_STORE"
PIECE_BYTES = 48 * 2**20  # GitHub refuses a file over 100 MB, and warns from 50
PUSH_BYTES = 256 * 2**20  # GitHub refuses a push over 2 GB, and a broken one starts again from nothing
FILES_PER_FETCH = 32
PUSH_ATTEMPTS = 8
_KEPT = ".kept"
_PATH = re.compile(r"[^/]+/(?P<name>\w[\w.-]*\.warc\.gz)(?:\.\d{4}|\.kept)?")


class StoreError(GitError):
    """The store could not be reached, or would not take a push."""


@dataclass(slots=True)
class Moved:
    """The files that were copied, and those that were left because they are damaged."""

    files: list[str] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)


def store_address(config: Config) -> str:
    """Empty if there is no store. It may hold a token, so it is no part of the configuration's value."""
    return os.environ.get(VARIABLE, "").strip() or config.snapshot_store


def upload(config: Config, warcs: WarcFolder, names: Collection[str]) -> Moved:
    """Adds those of these files that the store lacks."""
    moved = Moved()
    with _opened(config) as branch:
        held = _held(branch)
        staged: dict[str, dict[str, str]] = {}
        size = 0
        for name in sorted(set(names) - held.keys()):
            try:
                forms = _forms(name, warcs.path(name).read_bytes(), held)
            except Damaged:  # it could never be put right there
                moved.damaged.append(name)
                continue
            staged[name] = {path: branch.stage(content) for path, content in forms.items()}
            size += sum(map(len, forms.values()))
            moved.files.append(name)
            if size > PUSH_BYTES:
                _push(branch, staged)
                staged, size = {}, 0
        _push(branch, staged)
    return moved


def download(config: Config, warcs: WarcFolder, dropped: Mapping[str, str]) -> Moved:
    """Brings the files that are missing here. Those that `prune` has dropped stay in the store, and go from here."""
    moved = Moved()
    with _opened(config) as branch:
        held = _held(branch)
        here = warcs.whole_files()
        obtainable = here | held.keys()
        needless = {name for name in held if _is_needless(name, dropped, obtainable)}
        for names in chunks(sorted(held.keys() - needless - here), FILES_PER_FETCH):
            branch.download([path for name in names for path in held[name]])
            for name in names:
                try:
                    write_atomically(warcs.path(name), _content(name, branch, held, warcs))
                    moved.files.append(name)
                except Damaged:
                    moved.damaged.append(name)
        if not moved.damaged:
            warcs.delete(needless)
    return moved


def _is_needless(name: str, dropped: Mapping[str, str], obtainable: Collection[str]) -> bool:
    """A dropped file is needed again if the one that replaced it never reached the store."""
    while name in dropped:
        name = dropped[name]
        if not name or name in obtainable:
            return True
    return False


@contextlib.contextmanager
def _opened(config: Config) -> Iterator[RemoteBranch]:
    try:
        with open_branch(store_address(config), BRANCH) as branch:
            yield branch
    except GitError as error:
        setting = VARIABLE if os.environ.get(VARIABLE, "").strip() else "`snapshot_store`"
        raise StoreError(f"the snapshot store that {setting} names cannot be used: {error}") from None


def _held(branch: RemoteBranch) -> dict[str, list[str]]:
    """Each file's paths in the store, in order. Anything else on the branch is someone else's."""
    held: dict[str, list[str]] = {}
    for path in sorted(branch.blobs):
        if match := _PATH.fullmatch(path):
            held.setdefault(match["name"], []).append(path)
    return held


def _push(branch: RemoteBranch, staged: Mapping[str, Mapping[str, str]]) -> None:
    """`staged` has each file's blobs, by path."""
    for attempt in range(1, PUSH_ATTEMPTS + 1):
        held = _held(branch)
        new = {path: blob for name, blobs in staged.items() if name not in held for path, blob in blobs.items()}
        if not new:
            return
        tip = branch.tip
        try:
            branch.add(new, "Add snapshots")
            return
        except GitError:
            branch.refresh()
            if branch.tip == tip or attempt == PUSH_ATTEMPTS:  # only a lost race is worth another try
                raise


def _forms(name: str, content: bytes, held: Collection[str]) -> dict[str, bytes]:
    """What stands for a file in the store, by path."""
    path = f"{name[:7]}/{name}"
    if not _PATH.fullmatch(path) or not has_stated_size(name, len(content)):
        raise Damaged(name)
    records = [checksum for checksum, _ in _records(content)]
    if is_pruned(name) and _original(name, held):
        return {path + _KEPT: "\n".join(records).encode()}
    if len(content) <= PIECE_BYTES:
        return {path: content}
    starts = range(0, len(content), PIECE_BYTES)
    return {f"{path}.{number:04}": content[start : start + PIECE_BYTES] for number, start in enumerate(starts)}


def _content(name: str, branch: RemoteBranch, held: Mapping[str, Sequence[str]], warcs: WarcFolder) -> bytes:
    """The file that was downloaded, put together again."""
    content = b"".join(map(branch.read, held[name]))
    if held[name][0].endswith(_KEPT):
        wanted = content.decode(errors="replace").split()
        records = _records_here(name, warcs)
        if not records.keys() >= set(wanted) and (original := _original(name, held)):
            branch.download(held[original])
            records = dict(_records(b"".join(map(branch.read, held[original]))))
        content = b"".join(records.get(checksum, b"") for checksum in wanted)
    if not has_stated_size(name, len(content)):
        raise Damaged(name)
    return content


def _original(name: str, held: Collection[str]) -> str | None:
    """The file that `prune` made this one from, in one step or several."""
    return next((other for other in held if family(other) == family(name) and not is_pruned(other)), None)


def _records_here(name: str, warcs: WarcFolder) -> dict[str, bytes]:
    """Those in this machine's earlier forms of a file, which spare it the download."""
    records: dict[str, bytes] = {}
    for path in warcs.folder.glob(f"{family(name)}*.warc.gz"):
        with contextlib.suppress(Damaged):
            records.update(_records(path.read_bytes()))
    return records


def _records(content: bytes) -> Iterator[tuple[str, bytes]]:
    """Each snapshot's bytes, with their checksum."""
    for stored in scan(content):
        record = content[stored.start : stored.end]
        yield hashlib.sha256(record).hexdigest()[:16], record
