"""What can be told from a URL alone. Every function accepts any string."""

import fnmatch
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import SplitResult, unquote, urlsplit

_ARXIV_ID = r"(?:(\d{4}\.\d{4,5})|([a-z]+(?:-[a-z]+)?)(?:\.[a-z-]+)?(/\d{7}))(?:v([1-9]\d{0,2}))?"
_ARXIV_PATH = re.compile(
    rf"/+(?:abs|pdf|html|ps|src|e-print|format|papers|overview|ftp/arxiv/papers/\d{{4}})/(?:arxiv:)?{_ARXIV_ID}(?:\.pdf)?/*",
    re.I | re.A,
)
_ARXIV_DOI = re.compile(rf"10\.48550/arxiv\.{_ARXIV_ID}", re.I | re.A)
_ARXIV_MIRRORS = frozenset({"alphaxiv.org", "ar5iv.org", "huggingface.co"})
_DOI = re.compile(r"(?:^|[/:=])(10\.\d{4,9}/\S+)")
_PUBLISHER_VIEW = re.compile(r"(?:/(?:abstract|full|fulltext(?:\.html)?|e?pdf|html|meta)|\.full|\.abstract|\.pdf|/)+$")
_GITHUB_OWN_PAGES = frozenset(
    {"about", "advisories", "apps", "collections", "customer-stories", "enterprise", "events", "features", "login"}
    | {"marketplace", "orgs", "readme", "resources", "security", "settings", "site", "solutions", "sponsors"}
    | {"topics", "trending", "user-attachments", "users"}
)
INDEX_FILE = r"(?:index|default|home|main|welcome)(?:\.[a-z]{3,5})?"
_LANGUAGE = r"(?:ar|cn|cs|da|de|en|es|fi|fr|he|it|ja|jp|ko|nl|no|pl|pt|ru|sv|tr|uk|us|zh)(?:[-_][a-z]{2,4})?"
_ROOT = re.compile(rf"/*(?:{_LANGUAGE}/*)?(?:{INDEX_FILE}/*)?", re.I)
_TRACKING = re.compile(r"(?:utm_\w+|ref|source|from|lang|hl|locale|fbclid|gclid)=", re.I)


@dataclass(frozen=True, slots=True)
class ArxivId:
    paper: str
    version: int | None = None
    mirrored: bool = False  # another site's copy, which has to be visited too

    def __str__(self) -> str:
        return f"{self.paper}v{self.version}" if self.version else self.paper


@dataclass(frozen=True, slots=True)
class GithubPath:
    name: str
    rest: str


@lru_cache(maxsize=4096)
def split(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        return SplitResult(url.partition(":")[0].lower(), "", "", "", "")


@lru_cache(maxsize=4096)
def site(url: str) -> str:
    """The host, less what does not make it another site."""
    return (split(url).hostname or "").rstrip(".").removeprefix("www.")


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def is_web(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://"))


def is_root(url: str) -> bool:
    parts = split(url)
    selects_page = any(item and not _TRACKING.match(item) for item in parts.query.split("&"))
    return not selects_page and _ROOT.fullmatch(parts.path) is not None


def arxiv_id(url: str) -> ArxivId | None:
    host = site(url)
    mirrored = host in _ARXIV_MIRRORS
    if mirrored or host == "arxiv.org" or host.endswith(".arxiv.org"):
        match = _ARXIV_PATH.fullmatch(unquote(split(url).path))
    else:
        match = _ARXIV_DOI.fullmatch(doi_in(url)) if is_doi(url) else None
    if not match:
        return None
    modern, subject_area, number, version = match.groups()
    # The API knows math/0309136 and not math.GT/0309136.
    return ArxivId(modern or subject_area.lower() + number, int(version) if version else None, mirrored)


def is_doi(url: str) -> bool:
    return site(url) in ("doi.org", "dx.doi.org") and bool(doi_in(url))


def doi_in(url: str) -> str:
    """The DOI that a resolver's or a publisher's address names, in lower case."""
    if "10." not in url or site(url) in ("web.archive.org", "github.com"):
        return ""
    doi = as_doi(unquote(split(url).path))
    if site(url) in ("doi.org", "dx.doi.org"):
        return doi
    if not doi:
        values = (unquote(item) for item in split(url).query.split("&") if item.lower().startswith(("id=", "doi=")))
        doi = as_doi(next(values, ""))
    doi = _PUBLISHER_VIEW.sub("", doi[:300])
    return re.sub(r"v\d+$", "", doi) if doi.startswith("10.1101/") else doi


def as_doi(text: str) -> str:
    match = _DOI.search(text.strip())
    return match[1].lower() if match else ""


def github_path(url: str) -> GithubPath | None:
    if site(url) != "github.com":
        return None
    owner, name, rest = (*split(url).path.strip("/").split("/", 2), "", "")[:3]
    name = name.removesuffix(".git")
    if owner.lower() in _GITHUB_OWN_PAGES or not re.fullmatch(r"[\w-]+/(?!\.+$)[\w.-]+", f"{owner}/{name}", re.A):
        return None
    return GithubPath(f"{owner}/{name}", rest)


def matches(url: str, patterns: Sequence[str]) -> bool:
    """`*` stands for anything and the scheme is optional. A pattern also covers all that lies below it."""
    for pattern in patterns:
        glob = re.sub(r"[?\[]", r"[\g<0>]", pattern).rstrip("/")
        for spelling in (url, url.partition("://")[2]):
            if fnmatch.fnmatchcase(spelling, glob) or fnmatch.fnmatchcase(spelling, glob + "[/?#]*"):
                return True
    return False
