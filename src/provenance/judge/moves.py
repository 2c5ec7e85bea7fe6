"""Whether an address has moved for good, and where to."""

import re
from urllib.parse import unquote

from provenance.judge.drift import comparable, surviving
from provenance.judge.looks import carries_cited_title
from provenance.model.addresses import INDEX_FILE, github_path, is_doi, is_root, site, split
from provenance.model.history import Evidence, Past
from provenance.model.records import Subject
from provenance.model.registries import Repository
from provenance.model.web import Look


def new_address(subject: Subject, evidence: Evidence, past: Past) -> str:
    """Empty unless a live address redirects permanently to the same thing."""
    path, repository = github_path(subject.url), evidence.repository
    if path and isinstance(repository, Repository) and repository.full_name.lower() != path.name.lower():
        return subject.url.replace(path.name, repository.full_name, 1)
    look = evidence.looks[-1] if evidence.looks else None
    if not look or not look.hops or is_doi(subject.url) or any(hop.status not in (301, 308) for hop in look.hops):
        return ""
    if look.url.rstrip("/") == look.hops[0].url.rstrip("/"):
        return ""  # nobody wants to be asked about a slash
    return look.url if look.status < 400 and _same_thing(subject, look, past) else ""


def _same_thing(subject: Subject, look: Look, past: Past) -> bool:
    if look.page and carries_cited_title(subject, look.page):
        return True
    # Readings made at the new address would only confirm themselves.
    before = [reading.page for reading in comparable(past.readings) if reading.final_url != look.url]
    if look.page and any(page.prose for page in before):
        return any(surviving(page, look.page) >= 0.5 for page in before)
    if site(subject.url) == site(look.url):
        return is_root(subject.url) or not is_root(look.url)
    return bool(_leaf(subject.url)) and _leaf(subject.url) == _leaf(look.url)


def _leaf(url: str) -> str:
    path = re.sub(rf"/(?:{INDEX_FILE})?$|\.\w{{3,5}}$", "", unquote(split(url).path).lower())
    return path.rpartition("/")[2]
