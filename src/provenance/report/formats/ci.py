"""Formats for machines that run builds: GitHub's annotations, and JUnit."""

from collections.abc import Iterator
from xml.etree import ElementTree

from provenance.model.codes import Code, Verdict
from provenance.model.report import Finding, Report, Result
from provenance.report.entries import Entry, EventEntry
from provenance.report.escaping import one_line, workflow_data, workflow_property
from provenance.report.headline import references_line
from provenance.report.outline import Outline
from provenance.report.wording import compared_values, why

# JUnit's totals, and the elements that each counts.
_COUNTED = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}


def render_github(outline: Outline) -> Iterator[str]:
    """Most serious first, since GitHub shows only ten annotations of a level."""
    for problem in outline.report.problems:
        yield _annotation("error", problem.file, problem.line, "Unreadable record", problem.message)
    for caution in outline.report.cautions:
        yield _annotation("warning", caution.file, caution.line, "The check's own rules changed", caution.message)
    needing = (entry for entry in outline.entries if isinstance(entry, Entry) and entry.tone in ("dead", "warning"))
    for entry in sorted(needing, key=lambda entry: (entry.is_waived, entry.rank)):
        for result in entry.results:
            if result.verdict is not Verdict.ALIVE or result.warnings:
                message = f"{result.url}\n{_account(result)}\n{entry.next_step}"
                level = "error" if result.fails or any(each.fails for each in result.findings) else "warning"
                yield _annotation(level, result.file, result.line, entry.label, message)
    for each in (entry for entry in outline.open_entries if isinstance(entry, EventEntry)):
        for finding in each.open_findings:
            level = "error" if finding.fails else "warning"
            yield _annotation(level, each.event.file, each.event.line, finding.code.label, _told(finding))
    if outline.report.inconclusive:
        yield f"::warning title=Inconclusive::{workflow_data(outline.report.inconclusive)}"
    yield from filter(None, [outline.references])
    yield one_line(f"{outline.headline} {outline.tally}")


def render_junit(report: Report) -> str:
    """Only what fails the build is a failure. What could not be checked is skipped, and warnings are output."""
    suite = ElementTree.Element("testsuite", name="provenance", timestamp=f"{report.checked_at:%Y-%m-%dT%H:%M:%S}")

    def case(group: str, name: str, file: str, line: int) -> ElementTree.Element:
        attributes = {"classname": group, "name": name, "file": file, "line": str(line)}
        return ElementTree.SubElement(suite, "testcase", {key: one_line(value) for key, value in attributes.items()})

    for problem in report.problems:
        element = case("records", problem.file, problem.file, problem.line)
        ElementTree.SubElement(element, "error", message=one_line(problem.message))
    for result in report.citations:
        element = case(result.event, f"{result.id} {result.url}", result.file, result.line)
        account = one_line(_account(result))
        if result.fails:
            ElementTree.SubElement(element, "failure", message=account, type=result.reason).text = one_line(result.url)
        elif failing := next((each for each in result.findings if each.fails), None):
            ElementTree.SubElement(element, "failure", message=account, type=failing.code).text = one_line(result.url)
        elif result.verdict is not Verdict.ALIVE:
            ElementTree.SubElement(element, "skipped", message=f"{result.verdict}: {account}")
        elif account:
            ElementTree.SubElement(element, "system-out").text = account
    cited = {(result.file, result.event) for result in report.citations}
    for event in report.events:
        failing = next((each for each in event.findings if each.fails), None)
        if failing or (event.file, event.id) not in cited:
            element = case(event.id, event.id, event.file, event.line)
            account = one_line(" ".join(map(_told, event.findings)))
            if failing:
                ElementTree.SubElement(element, "failure", message=account, type=failing.code)
            elif event.reference in ("not_indexed", "not_looked_up"):
                ElementTree.SubElement(element, "skipped", message=account or one_line("; ".join(event.gaps)))
            elif account:
                ElementTree.SubElement(element, "system-out").text = account
    if line := references_line(report):
        ElementTree.SubElement(suite, "system-out").text = line
    root = ElementTree.Element("testsuites")
    root.append(suite)
    for name, path in _COUNTED.items():
        for element in (root, suite):
            element.set(name, str(len(suite.findall(path))))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, encoding="unicode")


def _told(finding: Finding) -> str:
    """That authors differ means little without both lists."""
    lists = compared_values(finding) if finding.code is Code.AUTHORS_MISMATCH else []
    return " ".join([finding.message, *(f"{name}: {value.rstrip('.')}." for name, value in lists)])


def _account(result: Result) -> str:
    cause = "" if result.verdict is Verdict.ALIVE else f"{why(result)}."
    parts = [cause, *map(_told, result.warnings)]
    return " ".join(filter(None, [*parts, result.waiver and f"Waived: {result.waiver}"]))


def _annotation(level: str, file: str, line: int, title: str, message: str) -> str:
    properties = f"file={workflow_property(file)},line={line},title={workflow_property(title)}"
    return f"::{level} {properties}::{workflow_data(message)}"
