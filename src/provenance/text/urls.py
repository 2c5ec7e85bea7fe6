"""What can be told from a URL alone. Every function accepts any string."""

import fnmatch
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any
from urllib.parse import SplitResult, quote, unquote, urlsplit

ADDABLE_DOI = r'10\.\d{4,9}/[^\s{}\\"]+'  # with nothing that could end a field
_DOI = re.compile(r"(?:^|[/:=])(10\.\d{4,9}/\S+)")
INDEX_FILE = r"(?:index|default|home|main|welcome)(?:\.[a-z]{3,5})?"
_REGION = "at|au|be|br|ca|ch|cn|de|es|fr|gb|han[st]|hk|ie|in|it|jp|kr|mx|nl|nz|pl|pt|ru|se|sg|tw|uk|us"
_LANGUAGE = (
    "(?:ar|cn|cs|da|de|el|en|es|fi|fr|he|hu|it|ja|jp|ko|nl|no|pl|pt|ro|ru|sv|th|tr|uk|us|vi|zh)"
    f"(?:[-_](?:{_REGION})){{0,2}}"
)
_PERMANENT_RESOLVERS = frozenset({"doi.org", "dx.doi.org", "hdl.handle.net", "n2t.net", "purl.org", "w3id.org"})
_SHORTENERS = frozenset(
    {"bit.ly", "buff.ly", "cutt.ly", "git.io", "goo.gl", "goo.gle", "is.gd", "lnkd.in", "ow.ly", "rb.gy", "rebrand.ly"}
    | {"shorturl.at", "t.cn", "t.co", "t.ly", "tiny.cc", "tinyurl.com", "aka.ms", "rdcu.be", "go.nature.com"}
)
_IDENTIFIER = re.compile(r"(?:doi: ?)?(10\.\d{4,9}/\S+|(?<=[: ])10/[a-z\d]+)|arxiv: ?(\S+)", re.I)
_ROOT = re.compile(rf"/*(?:{_LANGUAGE}/*)?(?:{INDEX_FILE}/*)?", re.I)
_TRACKING = re.compile(r"(?:utm_\w+|ref|source|from|lang|hl|locale|fbclid|gclid)=", re.I)


@lru_cache(maxsize=4096)
def split(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        return SplitResult(url.partition(":")[0].lower(), "", "", "", "")


@lru_cache(maxsize=4096)
def site(url: str) -> str:
    """The host name, without `www.` or a final dot."""
    return (split(url).hostname or "").rstrip(".").removeprefix("www.")


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def is_web(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://"))


def is_root(url: str) -> bool:
    parts = split(url)
    selects_page = any(item and not _TRACKING.match(item) for item in parts.query.split("&"))
    return not selects_page and _ROOT.fullmatch(parts.path) is not None


def is_doi_resolver(url: str) -> bool:
    return site(url) in ("doi.org", "dx.doi.org")


def is_permanent_resolver(url: str) -> bool:
    """Such an address is meant to be cited, wherever it leads."""
    return site(url) in _PERMANENT_RESOLVERS


def is_resolver(url: str) -> bool:
    """Whether the site does nothing but redirect."""
    return is_permanent_resolver(url) or site(url) in _SHORTENERS


def as_address(written: str) -> str:
    """`doi:10.…`, a bare DOI and `arXiv:…` as web addresses. Anything else stays as it is."""
    match = _IDENTIFIER.fullmatch(written)
    if match is None:
        return written
    doi, paper = match.groups()
    return f"https://doi.org/{quote(doi, safe='/:;()<>[]%+,=')}" if doi else f"https://arxiv.org/abs/{paper}"


def same_page(url: str, other: str) -> bool:
    """Whether two addresses differ only in their scheme, a `www.`, a final slash or a fragment."""
    return _page(url) == _page(other)


def _page(url: str) -> tuple[str, str, str]:
    return site(url), unquote(split(url).path).rstrip("/"), split(url).query


def same_site(url: str, other: str) -> bool:
    """Whether two addresses have one owner, as blog.example.org and example.org do, and two github.io sites do not."""
    return site(url) == site(other) or registered_domain(url) == registered_domain(other)


def registered_domain(url: str) -> str:
    host = site(url)
    is_number = host.rpartition(".")[2].isdigit()
    return host if is_number else _public_suffixes().privatesuffix(host) or host


@cache
def _public_suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList  # takes 0.1 s to load, and most runs never need it

    return PublicSuffixList()


def as_doi(text: str) -> str:
    match = _DOI.search(text.strip())
    return match[1].lower() if match else ""


def matches(url: str, patterns: Sequence[str]) -> bool:
    """`*` stands for anything and the scheme is optional. A pattern also covers all that lies below it."""
    for pattern in patterns:
        glob = re.sub(r"[?\[]", r"[\g<0>]", pattern).rstrip("/")
        for spelling in (url, url.partition("://")[2]):
            if fnmatch.fnmatchcase(spelling, glob) or fnmatch.fnmatchcase(spelling, glob + "[/?#]*"):
                return True
    return False


def is_archive(url: str) -> bool:
    return site(url) in ("web.archive.org", "archive.softwareheritage.org")


def makes_capture(url: str) -> bool:
    """Whether it is the Wayback Machine's Save Page Now, which acts on a mere GET. A job's status only reads."""
    is_wayback = f".{site(url)}".endswith(".archive.org")
    return is_wayback and re.match(r"/+save(?:$|/(?!status/))", unquote(split(url).path), re.I) is not None


def last_part(url: str) -> str:
    """The name of the page in its folder, without an extension. That of an index file is the folder's."""
    path = re.sub(rf"/(?:{INDEX_FILE})?$|\.\w{{3,5}}$", "", unquote(split(url).path).lower())
    return path.rpartition("/")[2]


def other_www(url: str) -> str:
    """The same address with a `www.` if it has none, and without if it has."""
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{rest[4:] if rest.lower().startswith('www.') else f'www.{rest}'}"
