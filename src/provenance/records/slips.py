"""Slips of the hand in records. Each is read as it was meant or named, so that none passes for a clean record."""

import re
from collections.abc import Iterator
from functools import lru_cache

from provenance.records.tree import Node, items_of
from provenance.text.urls import as_address, is_web

MAX_URL_LENGTH = 8000

# The keys that we use, by where they stand.
_EVENT = ("id", "title", "claim", "dates", "verification", "editorial", "sources", "artifacts")
_CITATION = ("id", "url", "title", "type", "kind", "tier", "primary", "published_date", "accessed_at")
_INNER = {
    "dates": ("event", "last_updated", "paper_release"),
    "verification": ("status", "evidence_level", "formal_assurance", "history"),
    "editorial": ("last_reviewed",),
}
# Those of them whose absence would switch a check off without a word.
_NEEDED_IN_EVENT = ("sources", "artifacts", "claim", "verification")
_NEEDED_IN_SOURCE = ("url", "title", "type", "primary", "published_date", "accessed_at")
_NEEDED_IN_VERIFICATION = ("status", "evidence_level")
_SCHEME = re.compile(r"([a-z][a-z0-9+-]+):(?!\d+(?:/|$))", re.I)
_LIKE_HTTP = ("ftp", "ftps", "sftp", "tftp", "smtp", "nntp", "rtp")  # real schemes that are a letter or two away

Slip = tuple[Node, str]


def fold_keys(event: Node) -> None:
    """Puts the keys that we use in lower case, for reading and for patches. The file keeps its own spelling."""
    _fold(event, _EVENT)
    for name, keys in _INNER.items():
        _fold(event.get(name), keys)
    for citation in (*items_of(event.get("sources")), *items_of(event.get("artifacts"))):
        _fold(citation, _CITATION)


def misplaced_keys(event: Node) -> Iterator[Slip]:
    """Keys that are a near miss of a missing one, or are at the wrong depth."""
    sources = items_of(event.get("sources"))
    yield from _near_misses(event, _NEEDED_IN_EVENT, _EVENT)
    yield from _near_misses(event.get("verification"), _NEEDED_IN_VERIFICATION, _INNER["verification"])
    for source in sources:
        yield from _near_misses(source, _NEEDED_IN_SOURCE, _CITATION)
    for name in ("sources", "artifacts"):
        if event.get(name) is None:
            yield from _found_in((*_children(event), *sources), name, "at the top of the event")
    for name in ("primary", "accessed_at"):
        lacking = [source for source in sources if source.get(name) is None]
        if lacking:
            inner = [child for source in lacking for child in _children(source)]
            yield from _found_in((event, *inner), name, "beside a source's `url`")


def address_slip(written: str) -> str | None:
    """What is wrong with an address, if anything."""
    if len(written) > MAX_URL_LENGTH:
        return f"is longer than the limit of {MAX_URL_LENGTH:,} characters"
    if "\0" in written:
        return "holds a NUL character"
    url = as_address(written.strip())
    if is_web(url):
        return None
    scheme = _SCHEME.match(url)
    if scheme is None:
        return "has no scheme; begin it with https://"
    name = scheme[1].lower()
    if name not in _LIKE_HTTP and (name in ("http", "https") or _is_near(name, "https") or _is_near(name, "http")):
        return "has a mistyped scheme; begin it with https://"
    return None


def _fold(node: Node | None, keys: tuple[str, ...]) -> None:
    if node and isinstance(node.value, dict):
        for written in [key for key in node.value if isinstance(key, str) and not key.islower()]:
            if written.lower() in keys and written.lower() not in node.value:
                node.value[written.lower()] = node.value.pop(written)


def _near_misses(node: Node | None, needed: tuple[str, ...], known: tuple[str, ...]) -> Iterator[Slip]:
    if node is None or not isinstance(node.value, dict):
        return
    missing = [name for name in needed if name not in node.value]
    for key, child in node.value.items():
        if not isinstance(key, str) or key in known:
            continue
        if key.lower() in known:
            yield child.key or child, f"has both `{key}` and `{key.lower()}`"
        elif meant := next((name for name in missing if _is_near(key.lower(), name)), None):
            yield child.key or child, f"has `{key}` and no `{meant}`; is it a typo?"


def _found_in(nodes: tuple[Node, ...], name: str, belongs: str) -> Iterator[Slip]:
    for node in nodes:
        for key, child in node.value.items() if isinstance(node.value, dict) else ():
            if str(key).lower() == name:
                yield child.key or child, f"`{key}` is at the wrong depth; it belongs {belongs}"


@lru_cache(maxsize=4096)
def _is_near(word: str, meant: str) -> bool:
    """Within two letters, or one for a short word, which is otherwise near too many."""
    from rapidfuzz.distance import OSA  # only a record that lacks a key needs it

    return OSA.distance(word, meant, score_cutoff=2) <= (2 if len(meant) > 5 or meant == "https" else 1)


def _children(node: Node) -> list[Node]:
    return list(node.value.values()) if isinstance(node.value, dict) else []
