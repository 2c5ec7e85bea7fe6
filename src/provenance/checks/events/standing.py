"""Whether an event's level and status still stand."""

from collections.abc import Iterator
from datetime import date

from provenance.checks.events.artifacts import holds_work, repository_at
from provenance.checks.events.interface import EventCase, Inspected
from provenance.checks.interface import Gap
from provenance.model.codes import Code, Verdict
from provenance.model.questions import Want
from provenance.model.report import Finding
from provenance.text.urls import without_fragment
from provenance.text.words import counted, listed

REVIEW_DAYS = 30
OPEN_STATUSES = ("under_verification", "partially_verified", "disputed")


def inspect_artifacts(case: EventCase) -> Iterator[Inspected]:
    for citation, each in case.artifacts if case.event.level == "E3" else ():
        can_tell = case.run.thorough or not repository_at(case, citation.url)  # a plain check lists no files
        if each.result.verdict is Verdict.ALIVE and can_tell and holds_work(case, citation.url, Want.OPTIONAL_FILES):
            yield Inspected(citation.url)


def doubt_level(case: EventCase) -> Iterator[Finding | Gap]:
    if why := _why_unsupported(case):
        yield case.finding(Code.LEVEL_UNSUPPORTED, f"It is recorded as {case.event.level}, but {why}.", why)
    elif case.event.level == "E3" and case.run.thorough:
        left = [citation.url for citation, each in case.artifacts if each.result.verdict is Verdict.ALIVE]
        if left and not any(holds_work(case, url, Want.OPTIONAL_FILES) for url in left):
            yield Gap("the artifact's files could not be listed, so it may be only a placeholder")


def _why_unsupported(case: EventCase) -> str | None:
    if case.event.level == "E3":
        if not case.artifacts:
            return "it lists no artifact"
        # Where all are dead, a lower level is suggested instead.
        left = [citation.url for citation, each in case.artifacts if each.result.verdict is not Verdict.DEAD]
        if left and case.run.thorough and all(holds_work(case, url, Want.OPTIONAL_FILES) is False for url in left):
            return f"there is no more than a README, a licence and pictures in {', '.join(left)}"
    if case.event.level == "E4":
        independent = [each.result for citation, each in case.sources if citation.type.startswith("independent")]
        if independent and all(result.verdict is Verdict.DEAD for result in independent):
            return f"every independent source is dead ({', '.join(result.url for result in independent)})"
    return None


def doubt_unseen(case: EventCase) -> Iterator[Finding]:
    """A source that was excluded, waived or confirmed has had a person's attention."""
    primary = [each.result for citation, each in case.sources if citation.primary]
    unseen = [
        result.url
        for result in primary
        if result.verdict in (Verdict.UNKNOWN, Verdict.DEAD)
        and not result.waiver
        and without_fragment(result.url) not in case.run.decisions.confirmed
    ]
    if case.event.kind == "event" and primary and len(unseen) == len(primary):
        yield case.finding(Code.UNVERIFIED, "No primary source could be read or vouched for.", " ".join(unseen))


def ask_for_review(case: EventCase) -> Iterator[Finding]:
    status, reviewed = case.event.status, case.event.last_reviewed
    if status in OPEN_STATUSES and reviewed and (case.run.today - reviewed).days > REVIEW_DAYS:
        message = f"It is {status}, and was last reviewed on {reviewed}. {_since_the_review(case, reviewed)}"
        yield case.finding(Code.REVIEW_DUE, message, str(reviewed))


def _since_the_review(case: EventCase, reviewed: date) -> str:
    happened = []
    for citation, outcome in case.citations:
        result = outcome.result
        news = [each.code.label.lower() for each in result.warnings if each.since and each.since.date() > reviewed]
        if result.verdict is Verdict.DEAD and result.since and result.since.date() > reviewed:
            news = ["dead"]
        elif not news and outcome.changed_at and outcome.changed_at.date() > reviewed:
            news = ["text changed"]
        happened += [f"{citation.url} ({', '.join(dict.fromkeys(news))})"] if news else []
    unseen = sum(each.result.verdict is Verdict.UNKNOWN for _, each in case.citations)
    told = f"Since then: {listed(happened, '; ')}." if happened else "We have seen no change in its sources since."
    began = max((each.first_read_at.date() for _, each in case.citations if each.first_read_at), default=reviewed)
    if began > reviewed:
        told += f" Not all of them were watched before {began}."
    return told + (f" {counted(unseen, 'source')} could not be seen." if unseen else "")
