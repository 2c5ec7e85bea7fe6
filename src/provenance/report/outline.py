"""A report laid out for people: one entry per address, most serious first. Every format renders this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import quote

from provenance.model.codes import Code, Group, Reason, Rule, Verdict
from provenance.model.report import Digest, Finding, Report, Result, Suggestion
from provenance.report import advice
from provenance.text import counted
from provenance.urls import without_fragment


@dataclass(frozen=True, slots=True)
class ReportOptions:
    """What a report needs to know about the project."""

    language: str = "en"
    browse_url: str = ""
    json_file: str = ""


@dataclass(frozen=True, slots=True)
class Entry:
    """One address that there is something to say about, with all its citations."""

    url: str
    results: tuple[Result, ...]
    findings: tuple[Finding, ...]
    suggestions: tuple[Suggestion, ...]

    @property
    def first(self) -> Result:
        return self.results[0]

    @property
    def tone(self) -> str:
        """One of dead, warning, unknown and info."""
        if self.first.verdict is Verdict.DEAD:
            return "dead"
        if self.first.reason is Reason.BLOCKED or any(finding.needs_a_person for finding in self.findings):
            return "warning"
        return "unknown" if self.first.verdict is Verdict.UNKNOWN else "info"

    @property
    def label(self) -> str:
        if self.tone == "dead":
            sources = any(result.kind == "source" for result in self.results)
            role = "primary source" if any(r.primary for r in self.results) else "source" if sources else "artifact"
            return f"Dead {role}" + (" (waived)" if self.first.waiver else "")
        if self.tone == "unknown" or not self.findings:
            return "Can't tell" if self.first.verdict is Verdict.UNKNOWN else self.first.verdict.title()
        return self.findings[0].code.label

    @property
    def explanation(self) -> str:
        """Why it has its verdict, unless that is simply that we read it."""
        return "" if self.first.verdict is Verdict.ALIVE else f"{advice.why(self.first)}."

    @property
    def next_step(self) -> str:
        if self.tone == "dead":
            if self.first.waiver:
                return advice.WAIVED
            if all(result.kind == "artifact" for result in self.results):
                return advice.DEAD_ARTIFACT
            # A failing reason's own advice is to wait, and the wait is over.
            return advice.FIND_IT if self.first.reason.group is Group.FAILING else self.first.reason.advice
        if self.findings and self.tone != "unknown" and self.first.reason is not Reason.BLOCKED:
            finding = self.findings[0]
            expected = finding.severity == "info" and finding.code in (Code.CONTENT_CHANGED, Code.CORRECTED)
            return advice.NOTHING if expected or finding.acknowledged else finding.code.advice
        return self.first.reason.advice

    @property
    def offers(self) -> list[str]:
        """The command for each kind of edit that is ready."""
        ids: dict[Rule, list[str]] = {}
        for suggestion in self.suggestions:
            ids.setdefault(suggestion.rule, []).append(suggestion.id)
        return [f"{rule.label}: `provenance apply {' '.join(names[:20])}`" for rule, names in ids.items()]

    @property
    def problems_since(self) -> list[datetime]:
        """When each of its troubles began."""
        moments = [finding.since for finding in self.findings]
        return sorted(filter(None, [*moments, self.first.since if self.first.verdict is not Verdict.ALIVE else None]))

    @property
    def rank(self) -> tuple[int, int, bool]:
        """A dead primary source, then warnings that bear on a claim, then other dead links, then the rest."""
        code = min((f.code.rank for f in self.findings if f.needs_a_person), default=len(Code))
        if any(result.fails for result in self.results):
            tier = 0
        elif code <= Code.FIGURE_GONE.rank:
            tier = 1
        else:
            tier = 2 if self.tone == "dead" and not self.first.waiver else 3
        return tier, code if self.tone != "info" else -len(self.suggestions), not any(r.primary for r in self.results)


@dataclass(frozen=True, slots=True)
class Section:
    """Entries under one heading."""

    name: str
    entries: Sequence[Entry]
    urgent: bool = False


@dataclass(frozen=True)
class Outline:
    """A whole report in the order in which it is shown."""

    report: Report
    setting: ReportOptions
    title: str
    sections: Sequence[Section]
    for_editors: Sequence[Suggestion]
    routine: Sequence[Suggestion]
    quiet: Sequence[Result]  # nothing to say about them
    event_titles: dict[str, str] = field(default_factory=dict)

    @property
    def open_entries(self) -> list[Entry]:
        return [entry for section in self.sections if section.urgent for entry in section.entries]

    @property
    def all_clear(self) -> bool:
        return self.report.outcome == "passed" and not self.open_entries and not self.for_editors

    @property
    def tone(self) -> str:
        if self.report.outcome == "passed":
            return "warning" if self.open_entries else "alive"
        return "unknown" if self.report.outcome == "inconclusive" else "dead"

    @property
    def headline(self) -> str:
        report, entries = self.report, self.open_entries
        if report.inconclusive and not report.problems:
            return f"Inconclusive: {report.inconclusive}, so nothing is called dead."
        failing = sum(entry.rank[0] == 0 for entry in entries)
        others = len(entries) - failing
        noun = "other link" if failing else "link"
        parts = [
            (report.problems, f"{counted(len(report.problems), 'problem')} in the records"),
            (report.inconclusive, "the run was inconclusive"),
            (failing, counted(failing, "primary source is", "primary sources are") + " dead"),
            (others, counted(others, f"{noun} needs", f"{noun}s need") + " a look"),
        ]
        if said := [text for present, text in parts if present]:
            return " and ".join(filter(None, (", ".join(said[:-1]), said[-1]))) + "."
        if self.for_editors:
            waiting = counted(len(self.for_editors), "suggestion awaits", "suggestions await")
            return f"Nothing is dead; {waiting} an editor."
        unsure = any(result.verdict is Verdict.UNKNOWN for result in report.citations)
        if not report.citations:
            return "No citations to check."
        return (
            "Nothing needs you, though some links could not be checked." if unsure else "All clear: nothing needs you."
        )

    @property
    def tally(self) -> str:
        counts = Counter(result.verdict for result in self.report.citations)
        names = {Verdict.UNKNOWN: "can't tell"}
        parts = ", ".join(f"{counts[v]:,} {names.get(v, v)}" for v in Verdict if counts[v])
        total = f"{counted(len(self.report.citations), 'citation')} in {counted(len(self.report.events), 'event')}"
        return f"{total}: {parts}." if parts else ""

    @property
    def routine_line(self) -> str:
        dates = counted(len(self.routine), "accessed_at date")
        return f"{dates} can be refreshed: `provenance apply`" if self.routine else ""

    def event_title(self, event: str) -> str:
        return self.event_titles.get(event) or event

    def link(self, file: str, line: int) -> str:
        known = self.setting.browse_url and not file.startswith(("../", "/"))
        return f"{self.setting.browse_url}{quote(file)}#L{line}" if known else ""


def outline_of(subject: Report | Digest, setting: ReportOptions) -> Outline:
    digest = subject if isinstance(subject, Digest) else None
    report = subject.report if isinstance(subject, Digest) else subject
    recovered = digest.recovered if digest else frozenset()
    for_editors = [suggestion for suggestion in report.suggestions if suggestion.approval == "editor"]
    entries, quiet = _entries(report, for_editors, recovered)
    by_tone: dict[str, list[Entry]] = {"open": [], "unknown": [], "info": [], "recovered": []}
    for entry in entries:
        back = entry.tone == "info" and entry.url in recovered
        by_tone["recovered" if back else "open" if entry.tone in ("dead", "warning") else entry.tone].append(entry)
    title = f"Evidence check of {report.checked_at.date()}"
    sections = [Section("Needs a person", by_tone["open"], urgent=True)]
    if digest:
        title = f"Evidence digest, {digest.start.date()} to {digest.end.date()}"
        new = {
            entry.url for entry in by_tone["open"] if entry.problems_since and entry.problems_since[-1] > digest.start
        }
        sections = [
            Section("New", [entry for entry in by_tone["open"] if entry.url in new], urgent=True),
            Section("Still open", [entry for entry in by_tone["open"] if entry.url not in new], urgent=True),
            Section("Recovered", by_tone["recovered"]),
        ]
    sections += Section("Can't tell", by_tone["unknown"]), Section("For information", by_tone["info"])
    return Outline(
        report=report,
        setting=setting,
        title=title,
        sections=[section for section in sections if section.entries],
        for_editors=for_editors,
        routine=[suggestion for suggestion in report.suggestions if suggestion.approval == "routine"],
        quiet=quiet,
        event_titles={e.id: e.title.get(setting.language) or e.title.get("en", "") for e in report.events},
    )


def _entries(
    report: Report, suggestions: Sequence[Suggestion], recovered: frozenset[str]
) -> tuple[list[Entry], list[Result]]:
    notable = {
        without_fragment(result.url)
        for result in report.citations
        if result.findings or result.verdict is Verdict.DEAD or result.verdict is Verdict.UNKNOWN
    }
    notable = set() if report.inconclusive else notable | recovered
    grouped: dict[str, list[Result]] = {}
    quiet: list[Result] = []
    for result in report.citations:
        url = without_fragment(result.url)
        (grouped.setdefault(url, []) if url in notable else quiet).append(result)
    offered: dict[str, list[Suggestion]] = {}
    for suggestion in suggestions:
        if suggestion.rule not in (Rule.STATUS, Rule.EVIDENCE_LEVEL) or len(suggestion.urls) == 1:
            for url in suggestion.urls:
                offered.setdefault(without_fragment(url), []).append(suggestion)
    entries = [
        Entry(url, tuple(results), distinct_findings(results), tuple(offered.get(url, ())))
        for url, results in grouped.items()
    ]
    return sorted(entries, key=lambda entry: entry.rank), quiet


def distinct_findings(results: Sequence[Result]) -> tuple[Finding, ...]:
    """An address cited twice is often found to have changed twice, once as a warning and once not."""
    ordered = sorted((f for r in results for f in r.findings), key=lambda finding: finding.rank)
    distinct: dict[tuple[Code, str, str], Finding] = {}
    for finding in ordered:
        distinct.setdefault(
            (finding.code, finding.message, "" if finding.code is Code.MOVED else finding.recorded), finding
        )
    return tuple(distinct.values())


def compared_values(finding: Finding) -> list[tuple[str, str]]:
    """The recorded and the actual value, where showing both helps."""
    if finding.code in (Code.TITLE_MISMATCH, Code.RETITLED):
        return [("Recorded", finding.recorded), ("Actual", finding.actual)]
    return [("Now at", finding.actual)] if finding.code is Code.MOVED else []
