"""Where a link leads, no more exactly than a site or a repository, so that respelling it makes no difference."""

import re

from provenance.text.urls import same_site

HERE = ""  # where a relative link leads
_ARCHIVED = re.compile(r"(?:https?:)?//web\.archive\.org/web/\w+/(?=http)")
_ADDRESS = re.compile(r"(?:https?:)?//(?:[^/?#@]*@)?(?:www\.)?([\w.-]+)(?::\d*)?((?:/[\w.-]+){0,3})")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:|//")
_FORGES = frozenset({"github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "gitee.com", "huggingface.co"})


def place_of(href: str) -> str | None:
    """None for what is not a web page's address."""
    href = href[:500].strip().lower()
    archived = _ARCHIVED.match(href)
    address = _ADDRESS.match(href, archived.end() if archived else 0)
    if address is None:
        return None if _SCHEME.match(href) else HERE
    host, path = address[1].rstrip("."), address[2].split("/")[1:]
    if host not in _FORGES:
        return host
    depth = 3 if path[:1] in (["datasets"], ["spaces"]) else 2
    return "/".join([host, *path[:depth]]).removesuffix(".git")


def same_place(one: str, other: str) -> bool:
    if one == other or HERE in (one, other) or ("/" in one and "/" in other):
        return one == other
    return same_site(f"//{one}", f"//{other}")
