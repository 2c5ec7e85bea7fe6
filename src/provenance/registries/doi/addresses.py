"""The DOI that an address names."""

import re
from urllib.parse import unquote

from provenance.text.urls import as_doi, is_doi_resolver, site, split

_PUBLISHER_VIEW = re.compile(r"(?:/(?:abstract|full|fulltext(?:\.html)?|e?pdf|html|meta)|\.full|\.abstract|\.pdf|/)+$")
# Publishers whose addresses imply a DOI. It is only a guess, so one that is not registered means nothing.
_IMPLIED = {
    "nature.com": ("10.1038/", r"/articles/([a-z]+\d[\w-]*)(?:\.pdf|/.*)?"),
    "ams.org": ("10.1090/", r"/(?:[\w-]+/)*?(s\d{4}-\d{3}[\dx]-[\dx-]+)(?:/.*)?"),
    "aclanthology.org": ("10.18653/v1/", r"/(\d{4}\.[\w-]+\.\d+|[a-z]\d\d-\d{4})(?:\.pdf|/)?"),
}
_NOT_PUBLISHERS = ("web.archive.org", "github.com")  # a DOI in their paths is some other page's


def short_doi_in(url: str) -> str | None:
    """Such as `10/abcd`. The resolver also takes one without its `10/`."""
    match = is_doi_resolver(url) and re.fullmatch(r"/(?:10/)?([a-z\d]{2,10})", split(url).path.lower())
    return f"10/{match[1]}" if match else None


def doi_in(url: str) -> str:
    """In lower case, from a resolver's or a publisher's address. Empty if there is none."""
    parts = split(url)
    prefix, pattern = _IMPLIED.get(site(url), ("", ""))
    if prefix and (match := re.fullmatch(pattern, parts.path.lower())):
        return prefix + match[1]
    if "10." not in url or site(url) in _NOT_PUBLISHERS:
        return ""
    doi = as_doi(unquote(parts.path))
    if is_doi_resolver(url):
        return doi
    if not doi:
        values = (unquote(item) for item in parts.query.split("&") if item.lower().startswith(("id=", "doi=")))
        doi = as_doi(next(values, ""))
    doi = _PUBLISHER_VIEW.sub("", doi[:300])
    is_biorxiv = doi.startswith("10.1101/")  # whose addresses add a version to the DOI
    return re.sub(r"v\d+$", "", doi) if is_biorxiv else doi
