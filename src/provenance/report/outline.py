"""A report laid out for people: what is new, then what is still open, then the rest. Every format renders this."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import quote

from provenance.judge.news import with_news
from provenance.model.codes import RULES_OF_EVENTS, Code, Verdict
from provenance.model.records import COMMAND_LINE
from provenance.model.report import Answer, Choice, Digest, EventSummary, Report, Result, Suggestion
from provenance.report.commands import Command, Commands
from provenance.report.entries import AnyEntry, EventEntry
from provenance.report.groups import entries_of
from provenance.report.headline import (
    EXAMPLE,
    NOT_SEEN,
    VOUCHED,
    Phrase,
    coverage,
    headline_of,
    references_line,
    tally_line,
)
from provenance.text.urls import without_fragment
from provenance.text.words import counted


@dataclass(frozen=True, slots=True)
class ReportOptions:
    """What a report needs to know about the project."""

    language: str = "en"
    browse_url: str = ""
    commands: Commands = field(default_factory=Commands)


@dataclass(frozen=True)
class Outline:
    """A whole report in the order in which it is shown."""

    report: Report
    options: ReportOptions
    title: str
    new: Sequence[AnyEntry]
    still_open: Sequence[AnyEntry]
    minor: Mapping[str, Sequence[AnyEntry]]  # the entries that ask for nobody, by heading
    routine: Sequence[Suggestion]
    quiet: Sequence[Sequence[Result]]  # the citations of each address with nothing to say about it

    @property
    def commands(self) -> Commands:
        return self.options.commands

    def for_readers_elsewhere(self) -> "Outline":
        """Whoever reads a mail or an issue has none of the report's files, so its commands rely on the history."""
        return replace(self, options=replace(self.options, commands=replace(self.commands, report_file="")))

    @cached_property
    def has_events(self) -> bool:
        """As against only the entries of bibliographies, or links."""
        return any(event.kind == "event" for event in self.report.events)

    @property
    def open_entries(self) -> list[AnyEntry]:
        return [*self.new, *self.still_open]

    @property
    def entries(self) -> list[AnyEntry]:
        return [*self.open_entries, *(entry for section in self.minor.values() for entry in section)]

    # What can be answered

    def answers_to(self, entry: AnyEntry) -> list[Answer]:
        """Everything that can be said to an entry, its dismissals last."""
        ids = [*(each.id for each in entry.suggestions), *(each.id for each in entry.findings if entry.is_open)]
        return [*entry.answers, *(self.dismissals[each] for each in ids if each in self.dismissals)]

    def commands_of(self, entry: AnyEntry) -> list[Command]:
        return self.commands.to_answer(self.answers_to(entry))

    @cached_property
    def dismissals(self) -> dict[str, Choice]:
        """By the id of what they dismiss."""
        return {choice.target: choice for choice in self.report.choices if choice.kind == "dismiss"}

    @cached_property
    def suggestions_by_id(self) -> dict[str, Suggestion]:
        return {suggestion.id: suggestion for suggestion in self.report.suggestions}

    @property
    def routine_line(self) -> str:
        noun = "accessed_at date" if self.has_events else "access date"
        return f"{counted(len(self.routine), noun)} can be refreshed"

    # The headline

    def tags(self, entry: AnyEntry) -> set[str]:
        """What an entry can be filtered by. Each number in the headline counts one of these."""
        flags = {
            "new": entry.is_open and entry.is_new,
            "open": entry.is_open and not entry.is_new,
            "fail_on": any(each.fails for each in entry.findings),
            "suggested": entry.suggestions,
            "level": any(each.rule in RULES_OF_EVENTS for each in entry.suggestions)
            or any(each.code is Code.LEVEL_UNSUPPORTED for each in entry.findings),
        }
        if isinstance(entry, EventEntry):
            flags[entry.event.reference] = entry.event.reference in ("not_indexed", "not_looked_up")
            return {entry.tone, *(name for name, holds in flags.items() if holds)}
        flags |= {"failing": entry.fails, "waived": entry.is_waived}
        return {entry.tone, *self._tags_of_citations(entry.results), *(name for name, holds in flags.items() if holds)}

    def quiet_tags(self, results: Sequence[Result]) -> set[str]:
        return {results[0].verdict.value, *self._tags_of_citations(results)}

    def _tags_of_citations(self, results: Sequence[Result]) -> set[str]:
        flags = {
            "primary": self.has_events and any(result.primary for result in results),
            "unread": coverage(results[0]) in (VOUCHED, NOT_SEEN),
            "gaps": any(result.gaps for result in results),
        }
        return {name for name, holds in flags.items() if holds}

    @cached_property
    def phrases(self) -> list[Phrase]:
        counts = Counter(tag for entry in self.entries for tag in self.tags(entry))
        counts.update(tag for results in self.quiet for tag in self.quiet_tags(results))
        counts["problem"] = len(self.report.problems)
        counts["undecided"] = sum(bool(event.gaps) for event in self.report.events)
        return headline_of(self.report, counts, saw_nothing=self.saw_nothing, of_events=self.has_events)

    @property
    def headline(self) -> str:
        """Whether CI passes, and what needs a person."""
        return "".join(phrase.text for phrase in self.phrases)

    @cached_property
    def saw_nothing(self) -> bool:
        was_searched = any(event.reference not in ("", "not_looked_up") for event in self.report.events)
        return not was_searched and {NOT_SEEN, EXAMPLE}.issuperset(map(coverage, self.report.citations))

    @property
    def all_clear(self) -> bool:
        """Nothing asks for a person, and that is not for want of looking."""
        return self.report.outcome == "passed" and not (self.new or self.still_open or self.saw_nothing)

    @property
    def tone(self) -> str:
        if self.report.outcome == "passed":
            return "warning" if self.new or self.still_open else "unknown" if self.saw_nothing else "alive"
        return "unknown" if self.report.outcome == "inconclusive" else "dead"

    @property
    def tally(self) -> str:
        return tally_line(self.report)

    @property
    def references(self) -> str:
        return references_line(self.report)

    @property
    def notes(self) -> list[str]:
        confirmed = sum(each[0].verdict is Verdict.UNKNOWN and bool(each[0].confirmation) for each in self.quiet)
        walls = f"{counted(confirmed, 'page')} that we cannot see {'is' if confirmed == 1 else 'are'} confirmed."
        return [*self.report.notes, *([walls] if confirmed else [])]

    # Names and places

    def title_of(self, event: EventSummary) -> str:
        return event.title.get(self.options.language) or event.title.get("en") or event.id

    def cited_by(self, result: Result) -> str:
        """The title of its event or entry. A link has only its place."""
        return "" if result.event == result.file else self.title_of(self._event_of(result))

    def names_of(self, result: Result) -> str:
        """What a citation can be searched by."""
        return " ".join((result.title, result.event, *self._event_of(result).title.values()))

    def _event_of(self, result: Result) -> EventSummary:
        return self._events.get((result.file, result.event)) or EventSummary(result.event, result.file)

    @cached_property
    def _events(self) -> dict[tuple[str, str], EventSummary]:
        """Two bibliographies may use one key."""
        return {(event.file, event.id): event for event in self.report.events}

    def link(self, file: str, line: int) -> str:
        known = self.options.browse_url and not file.startswith(("../", "/", COMMAND_LINE))
        return f"{self.options.browse_url}{quote(file)}#L{line}" if known else ""


def outline_of(subject: Report | Digest, options: ReportOptions) -> Outline:
    if isinstance(subject, Digest):
        report, recovered = with_news(subject.report, subject.start), subject.recovered
        title = f"Evidence digest, {subject.start.date()} to {subject.end.date()}"
    else:
        report, title = subject, f"Evidence check of {subject.checked_at.date()}"
        back = (result for result in report.citations if any(each.code is Code.RECOVERED for each in result.findings))
        recovered = frozenset(without_fragment(result.url) for result in back)
    entries, quiet = entries_of(report, recovered)
    minor: dict[str, list[AnyEntry]] = {"Recovered": [], "Waived": [], "Can't tell": [], "For information": []}
    waiting = []
    for entry in entries:
        if entry.is_open:
            waiting.append(entry)
        else:
            minor.setdefault(_heading(entry, recovered), []).append(entry)
    return Outline(
        report=report,
        options=options,
        title=title,
        new=[entry for entry in waiting if entry.is_new],
        still_open=[entry for entry in waiting if not entry.is_new],
        minor={heading: listed for heading, listed in minor.items() if listed},
        routine=[suggestion for suggestion in report.suggestions if suggestion.approval == "routine"],
        quiet=quiet,
    )


def _heading(entry: AnyEntry, recovered: frozenset[str]) -> str:
    """For an entry that asks for nobody."""
    if isinstance(entry, EventEntry):
        return "For information" if entry.findings else entry.label
    if entry.is_waived:
        return "Waived"
    if entry.tone == "unknown":
        return "Can't tell"
    return "Recovered" if entry.url in recovered else "For information"
