"""Whether an event's level and status still stand."""

from collections.abc import Iterator
from datetime import date, datetime

from provenance.checks.events.artifacts import holds_work
from provenance.checks.events.interface import EventCase, Inspected
from provenance.checks.interface import Gap
from provenance.model.codes import Code, Verdict
from provenance.model.outcomes import CitationOutcome
from provenance.model.questions import Want
from provenance.model.report import Finding
from provenance.text.words import counted, listed

REVIEW_DAYS = 30
OPEN_STATUSES = ("under_verification", "partially_verified", "disputed")


def inspect_artifacts(case: EventCase) -> Iterator[Inspected]:
    for url in _live_artifacts(case) if case.event.level == "E3" else ():
        can_tell = case.run.thorough or not case.run.repository_at(url)  # a plain check lists no files
        if can_tell and holds_work(case, url, Want.OPTIONAL_FILES):
            yield Inspected(url)


def doubt_level(case: EventCase) -> Iterator[Finding | Gap]:
    if why := _why_unsupported(case):
        yield case.finding(Code.LEVEL_UNSUPPORTED, f"It is recorded as {case.event.level}, but {why}.", why)
    elif case.event.level == "E3" and case.run.thorough:
        left = _live_artifacts(case)
        if left and not any(holds_work(case, url, Want.OPTIONAL_FILES) for url in left):
            yield Gap("the artifact's files could not be listed, so it may be only a placeholder")


def _live_artifacts(case: EventCase) -> list[str]:
    return [artifact.url for artifact in case.artifacts if artifact.result.verdict is Verdict.ALIVE]


def _why_unsupported(case: EventCase) -> str | None:
    if case.event.level == "E3":
        if not case.artifacts:
            return "it lists no artifact"
        # Where all are dead, a lower level is suggested instead.
        left = [artifact.url for artifact in case.artifacts if artifact.result.verdict is not Verdict.DEAD]
        if left and case.run.thorough and all(holds_work(case, url, Want.OPTIONAL_FILES) is False for url in left):
            return f"there is no more than a README, a licence and pictures in {', '.join(left)}"
    if case.event.level == "E4":
        independent = [source.result for source in case.sources if source.citation.type.startswith("independent")]
        if independent and all(result.verdict is Verdict.DEAD for result in independent):
            return f"every independent source is dead ({', '.join(result.url for result in independent)})"
    return None


def doubt_unseen(case: EventCase) -> Iterator[Finding]:
    """A source that was excluded, waived or confirmed has had a person's attention."""
    primary = [source.result for source in case.sources if source.citation.primary]
    unseen = [
        result.url
        for result in primary
        if result.verdict in (Verdict.UNKNOWN, Verdict.DEAD)
        and not result.waiver
        and result.address not in case.run.decisions.confirmed
    ]
    if case.event.kind == "event" and primary and len(unseen) == len(primary):
        yield case.finding(Code.UNVERIFIED, "No primary source could be read or vouched for.", " ".join(unseen))


def ask_for_review(case: EventCase) -> Iterator[Finding]:
    status, reviewed = case.event.status, case.event.last_reviewed
    if status in OPEN_STATUSES and reviewed and (case.run.today - reviewed).days > REVIEW_DAYS:
        message = f"It is {status}, and was last reviewed on {reviewed}. {_since_the_review(case, reviewed)}"
        yield case.finding(Code.REVIEW_DUE, message, str(reviewed))


def _since_the_review(case: EventCase, reviewed: date) -> str:
    happened = [f"{each.url} ({news})" for each in case.citations if (news := _news(each.outcome, reviewed))]
    unseen = sum(each.result.verdict is Verdict.UNKNOWN for each in case.citations)
    told = f"Since then: {listed(happened, '; ')}." if happened else "We have seen no change in its sources since."
    first_read = (each.outcome.first_read_at for each in case.citations)
    began = max((at.date() for at in first_read if at), default=reviewed)
    if began > reviewed:
        told += f" Not all of them were watched before {began}."
    return told + (f" {counted(unseen, 'source')} could not be seen." if unseen else "")


def _news(outcome: CitationOutcome, reviewed: date) -> str:
    """What has happened to one citation since, in a few words."""

    def is_since(at: datetime | None) -> bool:
        return at is not None and at.date() > reviewed

    result = outcome.result
    if result.verdict is Verdict.DEAD and is_since(result.since):
        return "dead"
    warnings = dict.fromkeys(finding.code.label.lower() for finding in result.warnings if is_since(finding.since))
    return ", ".join(warnings) or ("text changed" if is_since(outcome.changed_at) else "")
