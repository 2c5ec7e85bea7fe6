"""Keeping our own files out of git, in folders that may also hold the user's."""

from pathlib import Path

from provenance.files.atomic import write_atomically
from provenance.files.git import GitError, git_text

_DAY = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"
# Every file that we write, by folder. `*` alone would hide the user's files too.
OWN_FILES = {
    "state": (
        "history.sqlite",
        "history.sqlite-*",
        ".history.sqlite.*.part",
        "receipts.json",
        ".receipts.json.*.part",
        ".history.sqlite-*.part",
        "writer.lock",
        "daemon.lock",
        "snapshots/excerpts.json",
        "snapshots/.excerpts.json.*.part",
        "snapshots/*.warc.gz",
        "snapshots/*.warc.gz*.part",
    ),
    "reports": (
        f"drift-{_DAY}.*",
        f"drift-{_DAY}-partial.*",
        f"drift-{_DAY}-inconclusive.*",
        f"digest-{_DAY}.*",
        ".drift-*.part",
        ".digest-*.part",
    ),
}
_HEADING = "# Written by provenance, and not for git."


def ignore_own_files() -> list[str]:
    """Returns what to tell the user. A .gitignore that exists is never changed."""
    said = []
    left_over = []  # patterns, from the working directory, for which their own folder has no place
    for folder, patterns in OWN_FILES.items():
        path = Path(folder, ".gitignore")
        if _create(path, [f"/{pattern}" for pattern in patterns]):
            said.append(f"wrote {path}")
            continue
        said.append(f"kept {path}, which exists")
        written = path.read_bytes().decode(errors="replace").split()
        names = [f"{folder}/{pattern}" for pattern in patterns if f"/{pattern}" not in written]
        left_over += [name for name in names if not _is_ignored(name)]
    if not left_over:
        return said
    if _create(Path(".gitignore"), [f"/{name}" for name in left_over]):
        return [*said, "wrote .gitignore"]
    exclude = _exclude_in_this_clone(left_over)
    if exclude:
        said.append(f"added our own files to {exclude}, which holds for this clone only")
    return [*said, "To keep them out of git in every clone, add to .gitignore:", *(f"  /{name}" for name in left_over)]


def _create(path: Path, patterns: list[str]) -> bool:
    if path.exists():
        return False
    write_atomically(path, _lines(patterns))
    return True


def _is_ignored(pattern: str) -> bool:
    """Whether git ignores a file with such a name already."""
    try:
        return bool(git_text("check-ignore", "--no-index", pattern.replace("[0-9]", "0").replace("*", "x")))
    except GitError:
        return False


def _exclude_in_this_clone(names: list[str]) -> Path | None:
    """Adds to git's own list, and returns its path. Outside a repository there is none."""
    try:
        exclude = Path(git_text("rev-parse", "--git-path", "info/exclude"))
        prefix = git_text("rev-parse", "--show-prefix")
    except GitError:
        return None
    before = exclude.read_bytes() + b"\n" if exclude.exists() else b""
    write_atomically(exclude.resolve(), before + _lines([f"/{prefix}{name}" for name in names]))
    return exclude


def _lines(patterns: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in (_HEADING, *patterns)).encode()
