"""A report laid out for people: one entry per address, most serious first. Every format renders this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote

from provenance.model.codes import Code, Reason, Verdict
from provenance.model.records import COMMAND_LINE
from provenance.model.report import Answer, Choice, Digest, EventSummary, Finding, Report, Result, Suggestion
from provenance.report.commands import Command, to_apply
from provenance.report.entries import Entry, entries_of
from provenance.report.offers import one_of_each, stances
from provenance.text.words import counted

READ, VOUCHED, NOT_SEEN, DEAD = COVERAGES = ("read", "only vouched for", "not seen", "dead")
_NOUNS = {"event": ("event", "events"), "entry": ("entry", "entries"), "file": ("file", "files")}


@dataclass(frozen=True, slots=True)
class ReportOptions:
    """What a report needs to know about the project."""

    language: str = "en"
    browse_url: str = ""
    json_file: str = ""


@dataclass(frozen=True, slots=True)
class Section:
    """Entries under one heading."""

    name: str
    entries: Sequence[Entry]
    urgent: bool = False

    @property
    def citations(self) -> int:
        """The tally counts these, and an entry may stand for several."""
        return sum(len(entry.results) for entry in self.entries)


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

    @cached_property
    def has_events(self) -> bool:
        """As against only the entries of bibliographies, or links."""
        return any(event.kind == "event" for event in self.report.events)

    @cached_property
    def dismissals(self) -> dict[str, Choice]:
        """By the id of what they dismiss."""
        return {choice.target: choice for choice in self.report.choices if choice.kind == "dismiss"}

    @cached_property
    def _reviews(self) -> dict[str, Choice]:
        return {choice.event: choice for choice in self.report.choices if choice.kind == "reviewed"}

    def review_of(self, event: EventSummary, finding: Finding) -> Choice | None:
        """The choice that settles a finding, other than dismissing it."""
        return self._reviews.get(event.id) if finding.code is Code.REVIEW_DUE else None

    @cached_property
    def _suggestions(self) -> dict[str, Suggestion]:
        return {suggestion.id: suggestion for suggestion in self.report.suggestions}

    def stances_of(self, answer: Answer) -> dict[str, str]:
        return stances(answer, self._suggestions)

    @property
    def entries(self) -> list[Entry]:
        return [entry for section in self.sections for entry in section.entries]

    @property
    def open_entries(self) -> list[Entry]:
        return [entry for section in self.sections if section.urgent for entry in section.entries]

    @property
    def waived_entries(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_waived]

    @cached_property
    def event_findings(self) -> list[tuple[EventSummary, Finding]]:
        """That a dead primary source was not seen is said in the dossier only, since its death is listed already."""
        failing = {result.event for result in self.report.citations if result.fails}
        return [
            (event, finding)
            for event in self.report.events
            for finding in event.findings
            if not (finding.code is Code.UNVERIFIED and event.id in failing)
        ]

    @cached_property
    def coverage(self) -> Counter[str]:
        """Citations by how much of them we saw."""
        return Counter(map(_coverage, self.report.citations))

    @property
    def saw_nothing(self) -> bool:
        return not self.report.citations or self.coverage[NOT_SEEN] == len(self.report.citations)

    @property
    def all_clear(self) -> bool:
        """Nothing asks for a person, and that is not for want of looking."""
        waiting = self.open_entries or self.for_editors or self.event_findings
        return self.report.outcome == "passed" and not (waiting or self.saw_nothing)

    @property
    def tone(self) -> str:
        if self.report.outcome == "passed":
            return "warning" if self.open_entries else "unknown" if self.saw_nothing else "alive"
        return "unknown" if self.report.outcome == "inconclusive" else "dead"

    @property
    def headline(self) -> str:
        """Whether CI passes, and what needs a person."""
        report = self.report
        if report.inconclusive and not report.problems:
            return f"Inconclusive: {report.inconclusive}. Nothing is called dead."
        result = "Passed" if report.outcome == "passed" else "Failed"
        if needs := self._needs():
            return f"{result}: {' and '.join(filter(None, (', '.join(needs[:-1]), needs[-1])))}."
        if not report.citations:
            return "Passed: there were no citations to check."
        if self.saw_nothing:
            return "Passed, but not one citation could be seen."
        unread = len(report.citations) - self.coverage[READ]
        reservations = (
            (self.coverage[DEAD], "dead citation is", "dead citations are", "waived"),
            (unread, "citation was", "citations were", "not read"),
            (sum(bool(each.gaps) for each in report.citations), "citation was", "citations were", "not fully checked"),
            (sum(bool(each.gaps) for each in report.events), "event was", "events were", "not fully checked"),
        )
        for count, one, many, what in reservations:
            if count:
                return f"Passed: nothing needs you, though {counted(count, one, many)} {what}."
        return "Passed. All clear: nothing needs you."

    def _needs(self) -> list[str]:
        report = self.report
        failing = sum(entry.rank[0] == 0 for entry in self.open_entries)
        others = sum(len(entry.urls) for entry in self.open_entries) - failing
        noun = "other link" if failing else "link"
        doubted = 0 if self.saw_nothing else len({(event.file, event.id) for event, _ in self.event_findings})
        parts = [
            (report.problems, f"{counted(len(report.problems), 'problem')} in the records"),
            (report.inconclusive, "the run was inconclusive"),
            (failing, counted(failing, "primary source is", "primary sources are") + " dead"),
            (others, counted(others, f"{noun} needs", f"{noun}s need") + " a look"),
            (doubted, counted(doubted, "event needs", "events need") + " a review"),
            (self.for_editors, counted(len(self.for_editors), "suggestion awaits", "suggestions await") + " an editor"),
        ]
        return [text for present, text in parts if present]

    @property
    def tally(self) -> str:
        parts = ", ".join(f"{self.coverage[name]:,} {name}" for name in COVERAGES if self.coverage[name])
        kinds = Counter(event.kind for event in self.report.events if event.file != COMMAND_LINE)
        holders = " and ".join(counted(count, *_NOUNS[kind]) for kind, count in kinds.items())
        total = counted(len(self.report.citations), "citation" if kinds.keys() - {"file"} else "link")
        return f"{total}{holders and ' in '}{holders}: {parts}." if parts else ""

    @property
    def routine_command(self) -> Command:
        dates = counted(len(self.routine), "accessed_at date" if self.has_events else "access date")
        return to_apply(f"{dates} can be refreshed", ())

    def event_title(self, event: str) -> str:
        return self.event_titles.get(event) or event

    def cited_by(self, result: Result) -> str:
        """The title of its event or entry. A link has only its place."""
        return "" if result.event == result.file else self.event_title(result.event)

    def is_new(self, entry: Entry) -> bool:
        """Since the check before, if there was one."""
        return len(self.report.trend) > 1 and self.report.checked_at in entry.problems_since

    def names_of(self, result: Result) -> str:
        """What a citation can be searched by."""
        return f"{result.title} {result.event} {self._all_titles.get(result.event, '')}"

    @cached_property
    def _all_titles(self) -> dict[str, str]:
        return {event.id: " ".join(event.title.values()) for event in self.report.events}

    def link(self, file: str, line: int) -> str:
        known = self.setting.browse_url and not file.startswith(("../", "/", COMMAND_LINE))
        return f"{self.setting.browse_url}{quote(file)}#L{line}" if known else ""


def _coverage(result: Result) -> str:
    if result.verdict is Verdict.ALIVE:
        return VOUCHED if result.reason in (Reason.VOUCHED, Reason.TRANSLATED) else READ
    return DEAD if result.verdict is Verdict.DEAD else NOT_SEEN


def outline_of(subject: Report | Digest, setting: ReportOptions) -> Outline:
    digest = subject if isinstance(subject, Digest) else None
    report = subject.report if isinstance(subject, Digest) else subject
    recovered = digest.recovered if digest else frozenset()
    for_editors = one_of_each(each for each in report.suggestions if each.approval == "editor")
    entries, quiet = entries_of(report, for_editors, recovered)
    by_tone: dict[str, list[Entry]] = {"open": [], "unknown": [], "info": [], "recovered": [], "waived": []}
    for entry in entries:
        back = entry.tone == "info" and entry.url in recovered
        is_open = entry.tone in ("dead", "warning")
        by_tone["recovered" if back else "waived" if entry.is_waived else "open" if is_open else entry.tone].append(
            entry
        )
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
    sections.append(Section("Waived", by_tone["waived"]))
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
