"""arXiv's identifiers, and the addresses that carry them."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from provenance.text.urls import is_doi_resolver, site, split

_ID = r"(?:(\d{4}\.\d{4,5})|([a-z]+(?:-[a-z]+)?)(?:\.[a-z-]+)?(/\d{7}))(?:v([1-9]\d{0,2}))?"
_PATH = re.compile(
    rf"/+(?:abs|pdf|html|ps|src|e-print|format|papers|overview|ftp/arxiv/papers/\d{{4}})/(?:arxiv:)?{_ID}(?:\.pdf)?/*",
    re.I | re.A,
)
_DOI_PATH = re.compile(rf"/+(?:doi:)?10\.48550/arxiv\.{_ID}", re.I | re.A)
MIRRORS = frozenset({"alphaxiv.org", "ar5iv.org", "huggingface.co"})


@dataclass(frozen=True, slots=True)
class ArxivId:
    """A paper, and one version of it. With no version it means the latest."""

    paper: str
    version: int | None = None

    def __str__(self) -> str:
        return f"{self.paper}v{self.version}" if self.version else self.paper


def arxiv_id(url: str) -> ArxivId | None:
    host = site(url)
    if host in MIRRORS or host == "arxiv.org" or host.endswith(".arxiv.org"):
        match = _PATH.fullmatch(unquote(split(url).path))
    else:
        match = _DOI_PATH.fullmatch(unquote(split(url).path)) if is_doi_resolver(url) else None
    if not match:
        return None
    modern, subject_area, number, version = match.groups()
    # The API knows math/0309136 and not math.GT/0309136.
    return ArxivId(modern or subject_area.lower() + number, int(version) if version else None)
