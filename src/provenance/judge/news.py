"""What is new. Each thing keeps the time at which it was first noticed as it is, from one report to the next."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from provenance.model.codes import Code, Rule, Verdict
from provenance.model.report import EventSummary, Finding, Report, Result, Suggestion

_OF_A_TEXT = (Code.CONTENT_CHANGED, Code.CONTENT_REPLACED)
_REWORDED_AS_TIME_PASSES = (Code.CHANGES_OFTEN, Code.LONG_UNCONFIRMED)
_TROUBLED = (Verdict.DEAD, Verdict.UNKNOWN)


class Noticed:
    """When earlier reports first had each thing."""

    def __init__(self, earlier: Sequence[Report] = (), *, is_partial: bool = False) -> None:
        """A digest tells of whole checks, so to a whole check, what only a partial one has found is still news."""
        known = [report for report in earlier if is_partial or not report.partial]
        self._through = max((report.checked_at for report in known), default=None)
        self._states: dict[tuple[str, str], dict[str, datetime]] = {}
        for report in reversed(known):
            for result in report.citations:
                self._note(result.address, "verdict", result.verdict, result.noticed_at)
                for finding in result.findings:
                    self._note(result.address, finding.code, _state(finding, result), finding.noticed_at)
            for suggestion in report.suggestions:
                self._note(suggestion.id, "", "", suggestion.noticed_at or report.checked_at)
            for finding in (finding for event in report.events for finding in event.findings):
                self._note(finding.id, "", "", finding.noticed_at or report.checked_at)

    def stamped(self, report: Report) -> Report:
        now = report.checked_at

        def at(subject: str, aspect: str = "", state: str = "", since: datetime | None = None) -> datetime:
            if states := self._states.get((subject, aspect)):
                return states.get(state, now)
            # A warning stays open in the history through a check that could not look for it.
            return since if since and self._through and since <= self._through else now

        def of_citation(result: Result) -> Result:
            if not result.findings and result.verdict not in _TROUBLED:
                return result
            url = result.address
            findings = tuple(
                replace(each, noticed_at=each.noticed_at or at(url, each.code, _state(each, result), each.since))
                for each in result.findings
            )
            noticed = at(url, "verdict", result.verdict, result.since) if result.verdict in _TROUBLED else None
            return replace(result, findings=findings, noticed_at=noticed)

        def of_event(event: EventSummary) -> EventSummary:
            findings = tuple(replace(each, noticed_at=at(each.id)) for each in event.findings)
            return replace(event, findings=findings) if findings else event

        citations = report.citations if report.inconclusive else tuple(map(of_citation, report.citations))
        changed_at = {
            (result.event, result.url): finding.noticed_at
            for result in citations
            for finding in result.findings
            if finding.code in _OF_A_TEXT
        }

        def of_suggestion(each: Suggestion) -> Suggestion:
            # A change cannot be accepted while its page is closed to us. That it can again is no news.
            since = changed_at.get((each.event, each.urls[0])) if each.rule is Rule.ACCEPT_CHANGE else None
            return replace(each, noticed_at=at(each.id, since=since))

        return replace(
            report,
            citations=citations,
            events=tuple(map(of_event, report.events)),
            suggestions=tuple(map(of_suggestion, report.suggestions)),
        )

    def _note(self, subject: str, aspect: str, state: str, at: datetime | None) -> None:
        if at:
            self._states.setdefault((subject, aspect), {})[state] = at


def with_news(report: Report, since: datetime | None) -> Report:
    """Sets `new` on all that was noticed after a time. A report of an earlier release has only warnings' dates."""

    def is_new(noticed: datetime | None) -> bool:
        return since is None or (noticed or report.checked_at) > since

    def marked(findings: Sequence[Finding]) -> tuple[Finding, ...]:
        return tuple(replace(each, new=is_new(each.noticed_at or each.since)) for each in findings)

    def of_citation(result: Result) -> Result:
        if report.inconclusive or (not result.findings and result.verdict not in _TROUBLED):
            return result
        findings = tuple(each for each in marked(result.findings) if each.new or each.code is not Code.RECOVERED)
        has_new_verdict = result.verdict in _TROUBLED and is_new(result.noticed_at or result.since)
        has_news = any(each.new and each.code is not Code.CHANGES_OFTEN for each in findings)
        return replace(result, findings=findings, new=has_new_verdict or has_news)

    return replace(
        report,
        citations=tuple(map(of_citation, report.citations)),
        events=tuple(
            replace(each, findings=marked(each.findings)) if each.findings else each for each in report.events
        ),
        suggestions=tuple(replace(each, new=is_new(each.noticed_at)) for each in report.suggestions),
    )


def _state(finding: Finding, result: Result) -> str:
    """What makes it news again when it changes."""
    if finding.code in _OF_A_TEXT:
        return result.text_id
    return "" if finding.code in _REWORDED_AS_TIME_PASSES else f"{finding.message} {finding.recorded}"
