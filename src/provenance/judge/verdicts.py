"""From the evidence about an address to what is still wanted, and in the end to its verdict."""

from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from provenance.judge.pages import assess, dead, unknown
from provenance.judge.papers import paper_ruling
from provenance.model.codes import RIPENING, Reason, Verdict
from provenance.model.history import (
    Evidence,
    Need,
    NeedCapture,
    NeedLook,
    NeedPaper,
    NeedRepository,
    NeedWork,
    UrlHistory,
    UrlVerdict,
)
from provenance.model.records import CitedUrl
from provenance.model.registries import Absent, Repository, Work
from provenance.urls import arxiv_id, doi_in, github_path, is_doi, is_web, site, split

RIPE_RUNS = 3
RIPE_DAYS = 14
# The page is closed to us, which says nothing against the thing itself.
_CLOSED = frozenset(
    {Reason.BOT_WALL, Reason.SIGN_IN, Reason.SCRIPT_SHELL, Reason.FORBIDDEN, Reason.RATE_LIMITED, Reason.TIMEOUT}
    | {Reason.REDIRECT_LOOP, Reason.CERTIFICATE, Reason.UNEXPECTED_STATUS, Reason.NOT_ASKED, Reason.BROKEN_REPLY}
    | {Reason.NO_ROUTE}
)


def decide(subject: CitedUrl, evidence: Evidence, past: UrlHistory, now: datetime) -> UrlVerdict | Need:
    if subject.excluded:
        return UrlVerdict(Verdict.SKIPPED, Reason.EXCLUDED)
    if not is_web(subject.url):
        if (scheme := split(subject.url).scheme) not in ("", "http", "https") and "." not in scheme:
            return UrlVerdict(Verdict.SKIPPED, Reason.OTHER_SCHEME)
        return unknown(Reason.INVALID_URL, "it does not start with https:// or http://")
    verdict = _of_paper(subject, evidence, past) if arxiv_id(subject.url) else _of_page(subject, evidence, past)
    if not isinstance(verdict, UrlVerdict):
        return verdict
    if verdict.reason in RIPENING:
        verdict = _ripened(verdict, past, now)
    return (verdict.verdict is Verdict.DEAD and _capture_wanted(subject, evidence)) or verdict


def _of_paper(subject: CitedUrl, evidence: Evidence, past: UrlHistory) -> UrlVerdict | Need:
    name = arxiv_id(subject.url)
    assert name
    verdict = _visited(subject, evidence, past) if name.mirrored else None
    if verdict is not None and not isinstance(verdict, UrlVerdict):
        return verdict
    if evidence.paper is None:
        return NeedPaper(name.paper)
    at_arxiv = paper_ruling(name, evidence.paper)
    if verdict:
        return (
            _vouched("arXiv", verdict) if verdict.reason in _CLOSED and at_arxiv.verdict is Verdict.ALIVE else verdict
        )
    if at_arxiv.verdict is Verdict.UNKNOWN and not name.version:
        if evidence.work is None:
            return NeedWork(f"10.48550/arxiv.{name.paper}")
        if isinstance(evidence.work, Work):
            return _vouched(evidence.work.agency, at_arxiv)
    return at_arxiv


def _of_page(subject: CitedUrl, evidence: Evidence, past: UrlHistory) -> UrlVerdict | Need:
    verdict = _visited(subject, evidence, past)
    if not isinstance(verdict, UrlVerdict) or verdict.verdict is Verdict.SKIPPED:
        return verdict
    if path := github_path(subject.url):
        if evidence.repository is None:
            return NeedRepository(path.name, urgent=verdict.verdict is not Verdict.ALIVE)
        return _with_repository(verdict, evidence, is_front_page=not path.rest)
    if evidence.work is None and (doi := _doi_of(subject, evidence, verdict)):
        return NeedWork(doi)
    return _with_work(subject, verdict, evidence)


def _visited(subject: CitedUrl, evidence: Evidence, past: UrlHistory) -> UrlVerdict | Need:
    """Nothing is dead at the first look. If the second disagrees, the second stands."""
    if not evidence.looks:
        return NeedLook()
    verdict = assess(subject, evidence.looks[-1], evidence.sibling, past)
    if isinstance(verdict, UrlVerdict) and verdict.verdict is Verdict.DEAD and len(evidence.looks) < 2:
        return NeedLook(again=True)
    return verdict


def _doi_of(subject: CitedUrl, evidence: Evidence, verdict: UrlVerdict) -> str:
    page = evidence.looks[-1].page if verdict.verdict is Verdict.ALIVE else None
    doi = doi_in(subject.url)
    if page and page.citation_doi and not is_doi(subject.url):
        doi = page.citation_doi  # exact, where a publisher's address may have more after the DOI
    # DataCite has only the latest title of an arXiv paper, which would make an earlier one look wrong.
    return "" if doi.startswith("10.48550/") else doi


def _with_work(subject: CitedUrl, verdict: UrlVerdict, evidence: Evidence) -> UrlVerdict:
    fetched, work = evidence.looks[-1], evidence.work
    at_resolver = is_doi(subject.url) and site(fetched.url).endswith("doi.org")
    if at_resolver and verdict.verdict is Verdict.DEAD:
        if isinstance(work, Work):
            return unknown(Reason.CONFLICTING, f"{work.agency} has the DOI, and doi.org answers: {verdict.detail}")
        return dead(Reason.UNREGISTERED_DOI, verdict.detail) if verdict.reason is Reason.NOT_FOUND else verdict
    if isinstance(work, Work) and (verdict.reason in _CLOSED or (at_resolver and verdict.verdict is Verdict.UNKNOWN)):
        return _vouched(work.agency, verdict)
    # doi.org redirects only what is registered.
    if is_doi(subject.url) and not at_resolver and verdict.reason in (*_CLOSED, Reason.CATCH_ALL):
        return _vouched("doi.org", verdict)
    return verdict


def _with_repository(verdict: UrlVerdict, evidence: Evidence, *, is_front_page: bool) -> UrlVerdict:
    repository = evidence.repository
    if verdict.verdict is Verdict.ALIVE:
        return verdict
    if isinstance(repository, Absent):
        return dead(Reason.NOT_FOUND, "the repository is deleted or private")
    if not isinstance(repository, Repository):
        return verdict
    if repository.blocked:
        return unknown(Reason.BLOCKED, f"GitHub has blocked the repository: {repository.blocked}")
    if not is_front_page:
        missing = verdict.reason is Reason.NOT_FOUND
        return replace(verdict, detail="the repository is there, and this path in it is not") if missing else verdict
    if verdict.verdict is Verdict.DEAD:
        return unknown(Reason.CONFLICTING, f"GitHub's API has the repository, and its page answers: {verdict.detail}")
    return _vouched("GitHub's API", verdict)


def _vouched(registry: str, closed: UrlVerdict) -> UrlVerdict:
    return UrlVerdict(
        Verdict.ALIVE, Reason.VOUCHED, f"{registry} has it; the page gave: {closed.detail or closed.reason}"
    )


def _ripened(verdict: UrlVerdict, past: UrlHistory, now: datetime) -> UrlVerdict:
    failing = list(takewhile(lambda streak: streak.reason in RIPENING, reversed(past.spells)))
    runs = 1 + sum(streak.runs for streak in failing)
    if runs < RIPE_RUNS or (now.date() - (since := failing[-1].first.date())).days < RIPE_DAYS:
        return verdict
    return dead(verdict.reason, f"{verdict.detail}, on {runs} checks in a row since {since}")


def _capture_wanted(subject: CitedUrl, evidence: Evidence) -> NeedCapture | None:
    if is_doi(subject.url) or arxiv_id(subject.url) or site(subject.url) == "web.archive.org":
        return None
    dates = (citation.accessed_at for _, citation in subject.cited_by if citation.kind == "source")
    return next((NeedCapture(near) for near in dates if near not in evidence.captures), None)
