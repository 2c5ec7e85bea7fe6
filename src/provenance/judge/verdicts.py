"""The verdict on one address, from its page, its registries and its history."""

from dataclasses import replace
from itertools import takewhile

from provenance.judge import readings
from provenance.judge.evidence import Evidence
from provenance.judge.pages import assess, dead, status_verdict, unknown
from provenance.model.codes import Group, Reason, Verdict
from provenance.model.history import Additions, UrlHistory
from provenance.model.outcomes import Observation, RunContext, UrlVerdict
from provenance.model.questions import Fetch, Lookup, Want
from provenance.model.records import CitedUrl
from provenance.model.registries import Absent, Answer, Record, Ref
from provenance.model.web import Fetched
from provenance.urls import is_doi_resolver, is_web, split

RIPE_RUNS = 3
RIPE_DAYS = 14


def judge_url(
    cited: CitedUrl, history: UrlHistory, run: RunContext, evidence: Evidence
) -> tuple[Observation, list[Additions]]:
    """The verdict with what it rests on, and what there is to store."""
    if verdict := _without_asking(cited):
        return Observation(cited, history, verdict), []
    for ref in run.identify(cited.url, None):
        if ref.replaces_page:
            answer = evidence[Lookup(ref)]
            return Observation(
                cited, history, _ripened(_from_registry(answer), history, run), None, ((ref, answer),)
            ), []

    history, reparsed = readings.with_current_extractor(history, evidence)
    verdict, fetched = _from_page(cited, history, run, evidence)
    answers = _ask_registries(cited, verdict, fetched, run, evidence)
    for ref, answer in answers:
        verdict = _with_registry(verdict, fetched, ref, answer, run)
    verdict = _ripened(verdict, history, run)

    # A wall, an error or a cut-off body is never a reading.
    reading, taken = None, Additions()
    if verdict.reason in (Reason.READ, Reason.DOWNLOAD) and fetched.page and not fetched.capped:
        reading, taken = readings.take_reading(cited, history, fetched, run)
        history = readings.including(history, reading)
    return Observation(cited, history, verdict, replace(fetched, snapshot=None), answers, reading), [reparsed, taken]


def _without_asking(cited: CitedUrl) -> UrlVerdict | None:
    if cited.excluded:
        return UrlVerdict(Verdict.SKIPPED, Reason.EXCLUDED)
    if is_web(cited.url):
        return None
    scheme = split(cited.url).scheme
    if scheme not in ("", "http", "https") and "." not in scheme:
        return UrlVerdict(Verdict.SKIPPED, Reason.OTHER_SCHEME)
    return unknown(Reason.INVALID_URL, "it does not start with https:// or http://")


def _from_page(cited: CitedUrl, history: UrlHistory, run: RunContext, evidence: Evidence) -> tuple[UrlVerdict, Fetched]:
    """Nothing is dead at the first look. If the second disagrees, the second stands."""
    fetched = evidence[Fetch(cited.url, known=readings.last_response(history))]
    verdict = assess(cited, fetched, history, run, evidence)
    if verdict.verdict is Verdict.DEAD:
        fetched = evidence[Fetch(cited.url, again=True)]
        verdict = assess(cited, fetched, history, run, evidence)
    return verdict, fetched


def _from_registry(answer: Answer) -> UrlVerdict:
    if isinstance(answer, Record):
        detail = f"{answer.agency} has it" if answer.basis is Reason.VOUCHED else ""
        return UrlVerdict(Verdict.ALIVE, answer.basis, detail)
    if isinstance(answer, Absent):
        return dead(answer.reason, answer.detail)
    if answer.fetched is None:
        return unknown(Reason.NOT_ASKED, f"{answer.registry}: {answer.why}")
    failure = status_verdict(answer.fetched)
    return failure if failure and failure.verdict is not Verdict.DEAD else unknown(Reason.BOT_WALL, answer.why)


def _ask_registries(
    cited: CitedUrl, verdict: UrlVerdict, fetched: Fetched, run: RunContext, evidence: Evidence
) -> tuple[tuple[Ref, Answer], ...]:
    if verdict.verdict is Verdict.SKIPPED:
        return ()
    alive = verdict.verdict is Verdict.ALIVE
    refs = run.identify(cited.url, fetched.page if alive else None)
    return tuple(
        (ref, evidence[Lookup(ref, Want.OPTIONAL if alive and not ref.is_work else Want.RECORD)]) for ref in refs
    )


def _with_registry(verdict: UrlVerdict, fetched: Fetched, ref: Ref, answer: Answer, run: RunContext) -> UrlVerdict:
    """What a registry's answer adds to a page that was not alive."""
    if verdict.verdict is Verdict.ALIVE:
        return verdict
    # The registry has the last word on its own site, and not on one that it redirected us to.
    on_its_site = ref.authoritative and any(
        other.registry == ref.registry and other.authoritative for other in run.identify(fetched.url, None)
    )
    closed = verdict.reason.group is Group.CLOSED
    if isinstance(answer, Absent) and on_its_site:
        return dead(answer.reason, answer.detail or verdict.detail)
    if isinstance(answer, Record):
        if answer.blocked:
            return unknown(Reason.BLOCKED, answer.blocked)
        if on_its_site and verdict.verdict is Verdict.DEAD:
            if ref.vouches:
                return unknown(Reason.CONFLICTING, f"{answer.agency} has it, and the page gave: {verdict.detail}")
            return replace(verdict, detail=f"{answer.agency} has {ref.id}, and this path in it is gone")
        if ref.vouches and (closed or on_its_site):
            return _vouched(answer.agency, verdict)
    resolved = ref.authoritative and not on_its_site and bool(fetched.hops) and is_doi_resolver(fetched.hops[0].url)
    if resolved and (closed or verdict.reason is Reason.CATCH_ALL):
        return _vouched("doi.org", verdict)  # it redirects only what is registered
    return verdict


def _vouched(agency: str, closed: UrlVerdict) -> UrlVerdict:
    return UrlVerdict(
        Verdict.ALIVE, Reason.VOUCHED, f"{agency} has it; the page gave: {closed.detail or closed.reason}"
    )


def _ripened(verdict: UrlVerdict, history: UrlHistory, run: RunContext) -> UrlVerdict:
    """A failure that has lasted long enough is a death."""
    if verdict.reason.group is not Group.FAILING:
        return verdict
    failing = list(takewhile(lambda streak: streak.reason.group is Group.FAILING, reversed(history.streaks)))
    runs = 1 + sum(streak.runs for streak in failing)
    if runs < RIPE_RUNS:
        return verdict
    since = failing[-1].first.date()
    if (run.today - since).days < RIPE_DAYS:
        return verdict
    return dead(verdict.reason, f"{verdict.detail}, on {runs} checks in a row since {since}")
