"""The verdict on one address, from its page, its registries and its history."""

from dataclasses import replace
from functools import partial, reduce
from itertools import takewhile

from provenance.judge.additions import including, last_response, take_reading, with_additions, with_current_extractor
from provenance.judge.evidence import Evidence
from provenance.judge.pages import assess
from provenance.judge.registries import ask_registries, from_registry, with_registry
from provenance.judge.statuses import because, dead
from provenance.judge.succession import inherited
from provenance.judge.visit import Visit
from provenance.model.codes import Group, Reason, Verdict
from provenance.model.history import Additions, UrlHistory
from provenance.model.outcomes import Observation, RunContext, UrlVerdict
from provenance.model.questions import Fetch, Lookup, MostSitesUnreached
from provenance.model.records import CitedUrl
from provenance.model.web import Fetched
from provenance.text.urls import is_web, split

RIPE_RUNS = 3
RIPE_DAYS = 14


def judge_url(
    cited: CitedUrl, history: UrlHistory, run: RunContext, evidence: Evidence
) -> tuple[Observation, list[Additions]]:
    """The verdict with what it rests on, and what there is to store."""
    if verdict := _without_asking(cited):
        return Observation(cited, history, verdict), []
    for ref in run.identify(cited.url):
        if ref.replaces_page:
            answer = evidence[Lookup(ref)]
            verdict = _unless_not_meant(_ripened(from_registry(answer), history, run), cited)
            return Observation(cited, history, verdict, answers=((ref, answer),)), []

    upgraded = partial(with_current_extractor, history, evidence)
    history, reparsed = evidence.attempt(upgraded, (history, Additions()))
    seen_moves = evidence.attempt(partial(inherited, cited, history, None, evidence), ())
    history = reduce(with_additions, seen_moves, history)
    verdict, fetched = _from_page(cited, history, run, evidence)
    other_moves = evidence.attempt(partial(inherited, cited, history, fetched.page, evidence), ())
    history = reduce(with_additions, other_moves, history)
    additions = [reparsed, *seen_moves, *other_moves]

    answers = evidence.attempt(partial(ask_registries, cited, history, verdict, fetched, run, evidence), ())
    for ref, answer in answers:
        verdict = evidence.attempt(partial(with_registry, verdict, fetched, ref, answer, run), verdict)
    verdict = _unless_not_meant(_ripened(verdict, history, run), cited)

    reading = None
    # A wall, an error or a cut-off body is never a reading.
    if verdict.reason in (Reason.READ, Reason.DOWNLOAD) and fetched.page and not fetched.capped:
        reading, taken = take_reading(cited, history, fetched, run)
        history = including(with_additions(history, taken), reading)
        additions.append(taken)
    if fetched.snapshot:  # too large to keep; the additions have it if it is new
        fetched = replace(fetched, snapshot=None)
    return Observation(cited, history, verdict, fetched, answers, reading, met_a_bug=bool(evidence.bugs)), additions


def _without_asking(cited: CitedUrl) -> UrlVerdict | None:
    if cited.excluded:
        return because(Reason.EXCLUDED)
    if cited.is_only("example"):
        return because(Reason.EXAMPLE)
    if is_web(cited.url):
        return None
    scheme = split(cited.url).scheme
    if scheme not in ("", "http", "https") and "." not in scheme:
        return because(Reason.OTHER_SCHEME)
    return because(Reason.INVALID_URL, "it does not start with https:// or http://")


def _from_page(cited: CitedUrl, history: UrlHistory, run: RunContext, evidence: Evidence) -> tuple[UrlVerdict, Fetched]:
    """Nothing is dead at the first look. If the second disagrees, the second stands."""
    fetched = evidence[Fetch(cited.url, known=last_response(cited, history, run))]
    verdict = assess(Visit(cited, fetched, history, run, evidence))
    if verdict.verdict is Verdict.DEAD:
        fetched = evidence[Fetch(cited.url, again=True)]
        verdict = assess(Visit(cited, fetched, history, run, evidence))
    was_dead = bool(history.streaks) and history.streaks[-1].verdict is Verdict.DEAD
    if verdict.reason is Reason.NO_SUCH_HOST and evidence[MostSitesUnreached()] and not was_dead:
        verdict = because(Reason.UNRESOLVABLE, f"{verdict.detail}, but most other sites could not be reached either")
    return verdict, fetched


def _unless_not_meant(verdict: UrlVerdict, cited: CitedUrl) -> UrlVerdict:
    """Perhaps nobody meant such an address to be opened as it stands."""
    if verdict.verdict is Verdict.DEAD and cited.is_only("template"):
        return because(Reason.TEMPLATE, verdict.detail)
    if verdict.verdict is Verdict.DEAD and cited.is_only("run_on"):
        return because(Reason.RUN_ON, verdict.detail)
    return verdict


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
