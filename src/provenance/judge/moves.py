"""Whether an address has moved for good, and where to."""

import re
from urllib.parse import unquote

from provenance.judge.drift import comparable, surviving
from provenance.judge.pages import carries_cited_title
from provenance.model.history import Evidence, UrlHistory
from provenance.model.records import CitedUrl
from provenance.model.registries import Repository
from provenance.model.web import Fetched
from provenance.urls import INDEX_FILE, github_path, is_doi, is_root, site, split


def new_address(subject: CitedUrl, evidence: Evidence, past: UrlHistory) -> str:
    """Empty unless a live address redirects permanently to the same thing."""
    path, repository = github_path(subject.url), evidence.repository
    if path and isinstance(repository, Repository) and repository.full_name.lower() != path.name.lower():
        return subject.url.replace(path.name, repository.full_name, 1)
    fetched = evidence.looks[-1] if evidence.looks else None
    if (
        not fetched
        or not fetched.hops
        or is_doi(subject.url)
        or any(hop.status not in (301, 308) for hop in fetched.hops)
    ):
        return ""
    if fetched.url.rstrip("/") == fetched.hops[0].url.rstrip("/"):
        return ""  # nobody wants to be asked about a slash
    return fetched.url if fetched.status < 400 and _same_thing(subject, fetched, past) else ""


def _same_thing(subject: CitedUrl, fetched: Fetched, past: UrlHistory) -> bool:
    if fetched.page and carries_cited_title(subject, fetched.page):
        return True
    # Readings made at the new address would only confirm themselves.
    before = [reading.page for reading in comparable(past.readings) if reading.final_url != fetched.url]
    if fetched.page and any(page.prose for page in before):
        return any(surviving(page, fetched.page) >= 0.5 for page in before)
    if site(subject.url) == site(fetched.url):
        return is_root(subject.url) or not is_root(fetched.url)
    return bool(_leaf(subject.url)) and _leaf(subject.url) == _leaf(fetched.url)


def _leaf(url: str) -> str:
    path = re.sub(rf"/(?:{INDEX_FILE})?$|\.\w{{3,5}}$", "", unquote(split(url).path).lower())
    return path.rpartition("/")[2]
