"""What registries add to the verdict on an address."""

from dataclasses import replace

from provenance.judge.evidence import Evidence
from provenance.judge.statuses import because, dead, status_verdict
from provenance.model.codes import Group, Reason, Verdict
from provenance.model.history import UrlHistory
from provenance.model.outcomes import RunContext, UrlVerdict
from provenance.model.questions import Lookup, Want
from provenance.model.records import CitedUrl
from provenance.model.registries import Absent, Answer, Record, Ref, Unavailable
from provenance.model.web import Fetched
from provenance.text.urls import is_doi_resolver


def from_registry(answer: Answer) -> UrlVerdict:
    if isinstance(answer, Record):
        return because(answer.basis, f"{answer.agency} has it" if answer.basis is Reason.VOUCHED else "")
    if isinstance(answer, Absent):
        return dead(answer.reason, answer.detail)
    if answer.fetched is None:
        return because(Reason.NOT_ASKED, f"{answer.registry}: {answer.why}")
    failure = status_verdict(answer.fetched)
    return failure if failure and failure.verdict is not Verdict.DEAD else because(Reason.BOT_WALL, answer.why)


def ask_registries(
    cited: CitedUrl, history: UrlHistory, verdict: UrlVerdict, fetched: Fetched, run: RunContext, evidence: Evidence
) -> tuple[tuple[Ref, Answer], ...]:
    if verdict.verdict is Verdict.SKIPPED:
        return ()
    alive = verdict.verdict is Verdict.ALIVE
    refs = {ref.registry: ref for ref in run.identify(cited.url, fetched.page if alive else None)}
    # A work may also be named by a redirect or an earlier reading, so that a wall hides no retraction.
    elsewhere = [run.identify(url) for url in fetched.route[1:]]
    if not alive:
        elsewhere += [run.identify(cited.url, reading.page) for reading in reversed(history.readings)]
    for ref in (ref for names in elsewhere for ref in names if ref.is_work):
        named = refs.setdefault(ref.registry, replace(ref, authoritative=False, replaces_page=False))
        is_alias = ref.authoritative and not ref.replaces_page and named.is_work and named.id != ref.id
        if is_alias and not isinstance(evidence[Lookup(named)], Record):
            refs[ref.registry] = replace(ref, authoritative=named.authoritative)  # the resolver gave its full name
    wants = {ref: Want.OPTIONAL if alive and not ref.is_work else Want.RECORD for ref in refs.values()}
    return tuple((ref, evidence[Lookup(ref, want)]) for ref, want in wants.items())


def with_registry(verdict: UrlVerdict, fetched: Fetched, ref: Ref, answer: Answer, run: RunContext) -> UrlVerdict:
    """What a registry's answer adds to what the page showed."""
    if isinstance(answer, Record) and answer.blocked:
        return because(Reason.BLOCKED, answer.blocked)
    if verdict.verdict is Verdict.ALIVE:
        return verdict
    # A registry has the last word on its own site, and not on one that it redirected us to.
    at_the_end = run.identify(fetched.url)
    if ref.authoritative and any(other.registry == ref.registry and other.authoritative for other in at_the_end):
        return _on_its_own_site(verdict, fetched, ref, answer)
    is_closed = verdict.reason.group is Group.CLOSED
    if isinstance(answer, Record) and ref.vouches and is_closed:
        return _vouched(answer.agency, verdict)
    was_resolved = ref.authoritative and bool(fetched.hops) and is_doi_resolver(fetched.hops[0].url)
    if was_resolved and (is_closed or verdict.reason is Reason.CATCH_ALL):
        return _vouched("doi.org", verdict)  # it redirects only what is registered
    return verdict


def _on_its_own_site(verdict: UrlVerdict, fetched: Fetched, ref: Ref, answer: Answer) -> UrlVerdict:
    is_dead = verdict.verdict is Verdict.DEAD
    if isinstance(answer, Absent):
        agreed = answer.conclusive or fetched.status in (401, 404, 410)
        return dead(answer.reason, answer.detail or verdict.detail) if agreed else verdict
    if isinstance(answer, Unavailable):
        swapped = is_dead and ref.vouches and fetched.hops  # the error may be some other version's
        return because(Reason.LOOKS_MISSING, f"it redirects to an error: {verdict.detail}") if swapped else verdict
    if not ref.vouches:
        detail = f"{answer.agency} has {ref.id}, and this path in it is gone"
        return replace(verdict, detail=detail) if is_dead else verdict
    if is_dead:
        return because(Reason.CONFLICTING, f"{answer.agency} has it, and the page gave: {verdict.detail}")
    says_it_is_gone = verdict.reason in (Reason.LOOKS_MISSING, Reason.BLOCKED)
    return verdict if says_it_is_gone else _vouched(answer.agency, verdict)


def _vouched(agency: str, closed: UrlVerdict) -> UrlVerdict:
    return because(Reason.VOUCHED, f"{agency} has it; the page gave: {closed.detail or closed.reason}")
