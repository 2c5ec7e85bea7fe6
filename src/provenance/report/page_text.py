"""A report as the database keeps it, which may be published and so holds no source's text."""

from dataclasses import replace

from provenance.model.codes import Code
from provenance.model.report import Report, Result

_QUOTING = (Code.FIGURE_GONE, Code.QUOTE_GONE, Code.NEW_VERSION)


def without_page_text(report: Report) -> Report:
    events = (replace(e, figures=tuple(replace(each, passage="") for each in e.figures)) for e in report.events)
    choices = (replace(choice, value="") if choice.kind == "quote" else choice for choice in report.choices)
    return replace(report, citations=tuple(map(_bare, report.citations)), events=tuple(events), choices=tuple(choices))


def _bare(result: Result) -> Result:
    if not (result.findings or result.passages or result.statement):
        return result
    findings = (replace(each, actual="", diff=()) if each.code in _QUOTING else each for each in result.findings)
    statement = result.statement and replace(result.statement, then="", now="")
    return replace(result, findings=tuple(findings), passages=(), passages_sought=False, statement=statement)
