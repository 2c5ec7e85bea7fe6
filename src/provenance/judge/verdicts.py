"""From the evidence about an address to what is still wanted, and in the end to its verdict."""

from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from provenance.judge.looks import assess, dead, unknown
from provenance.judge.papers import paper_ruling
from provenance.model.addresses import arxiv_id, doi_in, github_path, is_doi, is_web, site, split
from provenance.model.history import (
    Evidence,
    Need,
    NeedCapture,
    NeedLook,
    NeedPaper,
    NeedRepository,
    NeedWork,
    Past,
    Ruling,
)
from provenance.model.records import Subject
from provenance.model.registries import Absent, Repository, Work
from provenance.model.vocabulary import RIPENING, Reason, Verdict

RIPE_RUNS = 3
RIPE_DAYS = 14
# The page is closed to us, which says nothing against the thing itself.
_CLOSED = frozenset(
    {Reason.BOT_WALL, Reason.SIGN_IN, Reason.SCRIPT_SHELL, Reason.FORBIDDEN, Reason.RATE_LIMITED, Reason.TIMEOUT}
    | {Reason.REDIRECT_LOOP, Reason.CERTIFICATE, Reason.UNEXPECTED_STATUS, Reason.NOT_ASKED, Reason.BROKEN_REPLY}
    | {Reason.NO_ROUTE}
)


def decide(subject: Subject, evidence: Evidence, past: Past, now: datetime) -> Ruling | Need:
    if subject.excluded:
        return Ruling(Verdict.SKIPPED, Reason.EXCLUDED)
    if not is_web(subject.url):
        if (scheme := split(subject.url).scheme) not in ("", "http", "https") and "." not in scheme:
            return Ruling(Verdict.SKIPPED, Reason.OTHER_SCHEME)
        return unknown(Reason.INVALID_URL, "it does not start with https:// or http://")
    ruling = _of_paper(subject, evidence, past) if arxiv_id(subject.url) else _of_page(subject, evidence, past)
    if not isinstance(ruling, Ruling):
        return ruling
    if ruling.reason in RIPENING:
        ruling = _ripened(ruling, past, now)
    return (ruling.verdict is Verdict.DEAD and _capture_wanted(subject, evidence)) or ruling


def _of_paper(subject: Subject, evidence: Evidence, past: Past) -> Ruling | Need:
    name = arxiv_id(subject.url)
    assert name
    ruling = _visited(subject, evidence, past) if name.mirrored else None
    if ruling is not None and not isinstance(ruling, Ruling):
        return ruling
    if evidence.paper is None:
        return NeedPaper(name.paper)
    at_arxiv = paper_ruling(name, evidence.paper)
    if ruling:
        return _vouched("arXiv", ruling) if ruling.reason in _CLOSED and at_arxiv.verdict is Verdict.ALIVE else ruling
    if at_arxiv.verdict is Verdict.UNKNOWN and not name.version:
        if evidence.work is None:
            return NeedWork(f"10.48550/arxiv.{name.paper}")
        if isinstance(evidence.work, Work):
            return _vouched(evidence.work.agency, at_arxiv)
    return at_arxiv


def _of_page(subject: Subject, evidence: Evidence, past: Past) -> Ruling | Need:
    ruling = _visited(subject, evidence, past)
    if not isinstance(ruling, Ruling) or ruling.verdict is Verdict.SKIPPED:
        return ruling
    if path := github_path(subject.url):
        if evidence.repository is None:
            return NeedRepository(path.name, urgent=ruling.verdict is not Verdict.ALIVE)
        return _with_repository(ruling, evidence, is_front_page=not path.rest)
    if evidence.work is None and (doi := _doi_of(subject, evidence, ruling)):
        return NeedWork(doi)
    return _with_work(subject, ruling, evidence)


def _visited(subject: Subject, evidence: Evidence, past: Past) -> Ruling | Need:
    """Nothing is dead at the first look. If the second disagrees, the second stands."""
    if not evidence.looks:
        return NeedLook()
    ruling = assess(subject, evidence.looks[-1], evidence.sibling, past)
    if isinstance(ruling, Ruling) and ruling.verdict is Verdict.DEAD and len(evidence.looks) < 2:
        return NeedLook(again=True)
    return ruling


def _doi_of(subject: Subject, evidence: Evidence, ruling: Ruling) -> str:
    page = evidence.looks[-1].page if ruling.verdict is Verdict.ALIVE else None
    doi = doi_in(subject.url)
    if page and page.citation_doi and not is_doi(subject.url):
        doi = page.citation_doi  # exact, where a publisher's address may have more after the DOI
    # DataCite has only the latest title of an arXiv paper, which would make an earlier one look wrong.
    return "" if doi.startswith("10.48550/") else doi


def _with_work(subject: Subject, ruling: Ruling, evidence: Evidence) -> Ruling:
    look, work = evidence.looks[-1], evidence.work
    at_resolver = is_doi(subject.url) and site(look.url).endswith("doi.org")
    if at_resolver and ruling.verdict is Verdict.DEAD:
        if isinstance(work, Work):
            return unknown(Reason.CONFLICTING, f"{work.agency} has the DOI, and doi.org answers: {ruling.detail}")
        return dead(Reason.UNREGISTERED_DOI, ruling.detail) if ruling.reason is Reason.NOT_FOUND else ruling
    if isinstance(work, Work) and (ruling.reason in _CLOSED or (at_resolver and ruling.verdict is Verdict.UNKNOWN)):
        return _vouched(work.agency, ruling)
    # doi.org redirects only what is registered.
    if is_doi(subject.url) and not at_resolver and ruling.reason in (*_CLOSED, Reason.CATCH_ALL):
        return _vouched("doi.org", ruling)
    return ruling


def _with_repository(ruling: Ruling, evidence: Evidence, *, is_front_page: bool) -> Ruling:
    repository = evidence.repository
    if ruling.verdict is Verdict.ALIVE:
        return ruling
    if isinstance(repository, Absent):
        return dead(Reason.NOT_FOUND, "the repository is deleted or private")
    if not isinstance(repository, Repository):
        return ruling
    if repository.blocked:
        return unknown(Reason.BLOCKED, f"GitHub has blocked the repository: {repository.blocked}")
    if not is_front_page:
        missing = ruling.reason is Reason.NOT_FOUND
        return replace(ruling, detail="the repository is there, and this path in it is not") if missing else ruling
    if ruling.verdict is Verdict.DEAD:
        return unknown(Reason.CONFLICTING, f"GitHub's API has the repository, and its page answers: {ruling.detail}")
    return _vouched("GitHub's API", ruling)


def _vouched(registry: str, closed: Ruling) -> Ruling:
    return Ruling(Verdict.ALIVE, Reason.VOUCHED, f"{registry} has it; the page gave: {closed.detail or closed.reason}")


def _ripened(ruling: Ruling, past: Past, now: datetime) -> Ruling:
    failing = list(takewhile(lambda spell: spell.reason in RIPENING, reversed(past.spells)))
    runs = 1 + sum(spell.runs for spell in failing)
    if runs < RIPE_RUNS or (now.date() - (since := failing[-1].first.date())).days < RIPE_DAYS:
        return ruling
    return dead(ruling.reason, f"{ruling.detail}, on {runs} checks in a row since {since}")


def _capture_wanted(subject: Subject, evidence: Evidence) -> NeedCapture | None:
    if is_doi(subject.url) or arxiv_id(subject.url) or site(subject.url) == "web.archive.org":
        return None
    dates = (citation.accessed_at for _, citation in subject.cited_by if citation.kind == "source")
    return next((NeedCapture(near) for near in dates if near not in evidence.captures), None)
