"""A report's citations gathered into one entry for each address that there is something to say about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from provenance.model.codes import Code, Group, Reason, Rule, Verdict
from provenance.model.report import Answer, Choice, Finding, Report, Result, Statement, Suggestion
from provenance.report import advice
from provenance.report.commands import Command, label_of, to_apply, to_choose, to_dismiss
from provenance.report.offers import rivals
from provenance.text.urls import site, without_fragment
from provenance.text.words import counted

MOST_DISMISSALS = 3
MOST_STATEMENTS = 5
_BY_ID = ("pin", "quote")  # choices that only `apply` can make
_NEW_ADDRESS = (Code.MOVED, Code.FOUND_AGAIN)
# What a finding's `recorded` and `actual` are called, where they are shown.
_COMPARED = {
    Code.TITLE_MISMATCH: ("Recorded", "Actual"),
    Code.RETITLED: ("Recorded", "Actual"),
    Code.FIGURE_GONE: ("", "Now says"),
    Code.QUOTE_GONE: ("Quote", "Now says"),
    Code.NEW_VERSION: ("", "Its comment"),
    Code.MOVED: ("", "Now at"),
    Code.FOUND_AGAIN: ("", "Now at"),
    Code.ANCHOR_MISSING: ("", "Now at"),
}
MANY_PAGES = 3  # of one site, for the same change on all of them to be one entry


@dataclass(frozen=True, slots=True)
class Entry:
    """One address that there is something to say about, with all its citations."""

    url: str
    results: tuple[Result, ...]
    findings: tuple[Finding, ...]
    suggestions: tuple[Suggestion, ...]
    choices: tuple[Choice, ...]  # about the address itself

    @property
    def first(self) -> Result:
        return self.results[0]

    @property
    def urls(self) -> list[str]:
        """More than one where the same change was made to many pages of a site."""
        return list(dict.fromkeys(without_fragment(result.url) for result in self.results))

    @property
    def statements(self) -> list[tuple[Statement, str]]:
        """What it is cited for, with the address. Those that a change touches come first."""
        found = dict.fromkeys((result.statement, result.url) for result in self.results if result.statement)
        return sorted(found, key=lambda pair: not pair[0].is_touched)

    @property
    def is_touched(self) -> bool:
        return any(statement.is_touched for statement, _ in self.statements)

    @property
    def answers(self) -> list[Answer]:
        """Those that are given by id. Where a quote or a figure has gone, pinning comes before accepting that."""
        pins, quotes = map(self.choices_of, _BY_ID)
        has_lost_something = any(each.code in (Code.QUOTE_GONE, Code.FIGURE_GONE) for each in self.findings)
        return [*pins, *self.suggestions, *quotes] if has_lost_something else [*self.suggestions, *pins, *quotes]

    def label_of(self, answer: Answer) -> str:
        if isinstance(answer, Choice):
            return label_of(answer)
        return f"Or {answer.label.lower()}" if self.is_second_choice(answer) else answer.label

    def choices_of(self, kind: str) -> list[Choice]:
        return [choice for choice in self.choices if choice.kind == kind]

    @property
    def is_waived(self) -> bool:
        return all(result.waiver for result in self.results) and not any(f.needs_a_person for f in self.findings)

    def records_with(self, finding: Finding) -> str:
        """Where a finding is, if it is not about every citation of the address."""
        having = [
            r for r in self.results if any((f.code, f.recorded) == (finding.code, finding.recorded) for f in r.findings)
        ]
        if finding.code not in (Code.TITLE_MISMATCH, Code.RETITLED, Code.DATE_MISMATCH) or len(self.results) == 1:
            return ""
        return f"In {', '.join(f'{result.file}:{result.line}' for result in having[:5])}."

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
        if others := self.urls[1:]:
            listed = ", ".join(others[:5]) + (" and others" if others[5:] else "")
            return f"The same change is on {len(others)} more pages of this site: {listed}."
        return "" if self.first.verdict is Verdict.ALIVE else f"{advice.why(self.first)}."

    @property
    def next_step(self) -> str:
        if any(finding.code is Code.FOUND_AGAIN for finding in self.findings):
            return Code.FOUND_AGAIN.advice
        if self.tone == "dead":
            if self.first.waiver:
                return advice.WAIVED
            if all(result.kind == "artifact" for result in self.results):
                return advice.DEAD_ARTIFACT
            # A failing reason's own advice is to wait, and the wait is over.
            return advice.FIND_IT if self.first.reason.group is Group.FAILING else self.first.reason.advice
        if self.findings and self.tone != "unknown" and self.first.reason is not Reason.BLOCKED:
            finding = self.findings[0]
            changes = (Code.CONTENT_CHANGED, Code.NEW_VERSION, Code.CORRECTED)
            expected = finding.severity == "info" and finding.code in changes
            return advice.NOTHING if expected or finding.acknowledged else finding.code.advice
        return self.first.reason.advice

    @property
    def offers(self) -> list[Command]:
        """The command for each kind of edit that is ready."""
        ids: dict[str, list[str]] = {}
        for answer in self.answers:
            ids.setdefault(self.label_of(answer), []).append(answer.id)
        return [to_apply(label, names) for label, names in ids.items()]

    def is_second_choice(self, suggestion: Suggestion) -> bool:
        return any(suggestion in offers[1:] for offers in rivals(self.suggestions))

    @property
    def decisions(self) -> list[Command]:
        """The command for each kind of choice that would settle it."""
        kinds = dict.fromkeys(choice.kind for choice in self.choices if choice.kind not in _BY_ID)
        return [to_choose(self.choices_of(kind)) for kind in kinds]

    @property
    def dismissals(self) -> list[Command]:
        shown = self.suggestions[:MOST_DISMISSALS]
        return [to_dismiss("To stop offering " + (f"“{each.label}”" if shown[1:] else "it"), each.id) for each in shown]

    def rest_of_diff(self, finding: Finding) -> Command | None:
        """How to see the passages that a diff leaves out."""
        more = counted(finding.diff_omitted, "more passage")
        return Command(f"{more} changed", ("diff", self.url)) if finding.diff_omitted else None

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
        elif code <= Code.FIGURE_GONE.rank or self.is_touched:
            tier = 1
        else:
            tier = 2 if self.tone == "dead" and not self.first.waiver else 3
        return tier, code if self.tone != "info" else -len(self.suggestions), not any(r.primary for r in self.results)


def entries_of(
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
        if suggestion.rule not in (Rule.STATUS, Rule.EVIDENCE_LEVEL, Rule.ARTIFACT) or len(suggestion.urls) == 1:
            for url in suggestion.urls:
                offered.setdefault(without_fragment(url), []).append(suggestion)
    choices: dict[str, list[Choice]] = {}
    for choice in (choice for choice in report.choices if choice.kind != "dismiss"):
        for url in choice.urls:
            choices.setdefault(without_fragment(url), []).append(choice)
    entries = [
        Entry(url, tuple(results), distinct_findings(results), tuple(offered.get(url, ())), tuple(choices.get(url, ())))
        for url, results in grouped.items()
    ]
    return sorted(_site_wide_changes_merged(entries), key=lambda entry: entry.rank), quiet


def _site_wide_changes_merged(entries: Sequence[Entry]) -> list[Entry]:
    """A new disclaimer on every page of a site is one thing to read. A page with any other finding stays apart."""
    groups: dict[object, list[Entry]] = {}
    for entry in entries:
        is_only_that = len(entry.findings) == 1 and not entry.explanation and not entry.is_touched
        change = entry.findings[0].change if is_only_that else ""
        groups.setdefault((site(entry.url), change, entry.tone) if change else entry.url, []).append(entry)
    merged = []
    for group in groups.values():
        if len(group) < MANY_PAGES:
            merged += group
            continue
        results = tuple(result for entry in group for result in entry.results)
        suggestions = tuple(suggestion for entry in group for suggestion in entry.suggestions)
        choices = tuple(choice for entry in group for choice in entry.choices)
        merged.append(Entry(group[0].url, results, group[0].findings, suggestions, choices))
    return merged


def distinct_findings(results: Sequence[Result]) -> tuple[Finding, ...]:
    """An address cited twice is often found to have changed twice, once as a warning and once not."""
    ordered = sorted((f for r in results for f in r.findings), key=lambda finding: finding.rank)
    distinct: dict[tuple[Code, str, str], Finding] = {}
    for finding in ordered:
        distinct.setdefault(
            (finding.code, finding.message, "" if finding.code in _NEW_ADDRESS else finding.recorded), finding
        )
    return tuple(distinct.values())


def compared_values(finding: Finding) -> list[tuple[str, str]]:
    """The recorded and the actual value, where showing both helps."""
    recorded, actual = _COMPARED.get(finding.code, ("", ""))
    return [(name, text) for name, text in ((recorded, finding.recorded), (actual, finding.actual)) if name and text]
