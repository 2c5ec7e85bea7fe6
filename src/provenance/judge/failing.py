"""Warnings that a project has chosen to fail on."""

from collections.abc import Collection
from dataclasses import replace
from typing import TypeVar

from provenance.model.codes import Code
from provenance.model.report import EventSummary, Report, Result

T = TypeVar("T", Result, EventSummary)


def with_failures(report: Report, fail_on: Collection[Code]) -> Report:
    """Marks the findings with those codes, and fails a check that had passed if one of them needs a person."""

    def marked(holder: T) -> T:
        if all(each.in_fail_on == (each.code in fail_on) for each in holder.findings):
            return holder
        findings = tuple(replace(each, in_fail_on=each.code in fail_on) for each in holder.findings)
        return replace(holder, findings=findings)

    citations, events = tuple(map(marked, report.citations)), tuple(map(marked, report.events))
    findings = [*(each.findings for each in citations), *(each.findings for each in events)]
    fails = report.outcome == "passed" and any(each.fails for own in findings for each in own)
    return replace(report, citations=citations, events=events, outcome="failed" if fails else report.outcome)
