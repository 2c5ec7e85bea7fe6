"""Markdown, short enough for an issue's body. There each answer is a box to tick, and elsewhere a command."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from provenance.model.codes import NOTHING
from provenance.model.report import Answer, Finding, Words
from provenance.pages.diff import abridged
from provenance.report.commands import Command
from provenance.report.entries import MOST_BOXES, MOST_STATEMENTS, AnyEntry, Entry, EventEntry
from provenance.report.escaping import markdown, markdown_code, markdown_link, markdown_summary
from provenance.report.outline import Outline
from provenance.report.wording import compared_values, fate_of, parts_of
from provenance.text.words import counted, cut_short

LIMIT = 60_000  # GitHub refuses a body over 65,536 characters
ROUTINE = "routine"  # the id of the one box for all routine dates
SHOWN_CITATIONS = 5
SHOWN_NOTES = 10
SHOWN_DATES = 30
Reader = Literal["file", "issue", "chat"]
_MARKS = {"same": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}
# Chat services show HTML tags as they are, and each strikes through in its own way, so they get the terminal's marks.
_CHAT_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


def render_markdown(outline: Outline, limit: int = LIMIT, reader: Reader = "file") -> str:
    """What does not fit is dropped from the end, where the least serious is."""
    page = _Page(outline, reader)
    head, foot = page.head(), page.foot()
    room = limit - sum(len(part) + 1 for part in head + foot) - 200
    body, left_out = [], 0
    for opening, items, closing in page.sections():
        shown: list[str] = []
        room -= len(opening) + len(closing) + 2
        for item in items:
            if left_out or len(item) >= room:
                left_out += 1
            else:
                shown.append(item)
                room -= len(item) + 1
        body += [opening, *shown, closing] if shown else []
    if left_out:
        body.append(f"*… and {counted(left_out, 'more entry', 'more entries')}; the JSON report has all.*\n")
    return "\n".join(filter(None, head + body + foot))


def box_line(answer_id: str, text: str) -> str:
    """GitHub draws a box as ticked if `[x]` is anywhere on its line, even in an address."""
    return f"- [ ] <!-- provenance:{answer_id} --> " + text.replace("[x]", "[\u200bx]").replace("[X]", "[\u200bX]")


def box_for(answer: Answer, longest_message: int = 700) -> str:
    return box_line(answer.id, f"**{answer.label}.** {markdown(cut_short(answer.message, longest_message))}")


@dataclass(frozen=True, slots=True)
class _Page:
    outline: Outline
    reader: Reader

    def head(self) -> list[str]:
        outline = self.outline
        lines = [f"# {outline.title}\n", f"**{markdown(outline.headline)}** {outline.tally}\n"]
        lines += [f"{outline.references}\n"] if outline.references else []
        return lines + [f"**{markdown_code(each.file)}**: {each.message}\n" for each in outline.report.cautions]

    def sections(self) -> Iterator[tuple[str, Iterator[str], str]]:
        """Each one's opening, items and closing."""
        outline, problems = self.outline, self.outline.report.problems
        lines = (f"- {self.place(each.file, each.line)}: {markdown(each.message)}\n" for each in problems)
        yield f"## Problems in the records ({len(problems):,})\n", lines, ""
        yield f"## New ({len(outline.new):,})\n", map(self.in_full, outline.new), ""
        yield f"## Still open ({len(outline.still_open):,})\n", map(self.folded, outline.still_open), ""
        for name, entries in outline.minor.items():
            heading, items = f"{name} ({len(entries):,})", map(self.in_brief, entries)
            if self.reader == "chat" or name == "Recovered":
                yield f"## {heading}\n", items, ""
            else:
                yield f"<details><summary><b>{heading}</b></summary>\n", items, "</details>\n"

    def foot(self) -> list[str]:
        outline, notes = self.outline, self.outline.notes
        lines = [self.routine()] if outline.routine else []
        if self.reader == "issue" and (outline.entries or outline.routine):
            restore = outline.commands.plain("", "history", "restore")
            review = outline.commands.plain("", "review")
            lines.append(
                "Tick what you agree with, and a pull request follows. "
                f"In a clone you can run {markdown_code(restore.line)} and then {markdown_code(review.line)}\n"
            )
        lines += [f"> {markdown(cut_short(note, 500))}\n" for note in notes[:SHOWN_NOTES]]
        if more := len(notes[SHOWN_NOTES:]):
            lines.append(f"> … and {counted(more, 'more note')}.\n")
        return lines

    def routine(self) -> str:
        outline = self.outline
        commands = outline.commands.to_apply(outline.routine_line, ())
        offer = "".join(map(_command, commands))
        if self.reader == "chat" or not commands:
            return f"{offer}\n"
        if self.reader == "issue":
            offer = box_line(ROUTINE, f"**{outline.routine_line}.** These sources were read with no warning.")
        dates = [
            f"- {markdown_code(cut_short(each.urls[0], 150))}: {markdown(str(each.patch[-2].value))} to "
            f"{markdown(str(each.patch[-1].value))}"
            for each in outline.routine[:SHOWN_DATES]
        ]
        if more := len(outline.routine[SHOWN_DATES:]):
            dates.append(f"- … and {more:,} more")
        return f"{offer}\n\n{_fold('The dates', dates)}"

    def in_full(self, entry: AnyEntry) -> str:
        lines = [f"- **{entry.label}**: {self.subject(entry)}", *(f"  {line}" for line in self.details(entry))]
        return "\n".join(lines) + "\n"

    def folded(self, entry: AnyEntry) -> str:
        since = f", since {entry.since.date()}" if entry.since else ""
        if self.reader == "chat":
            return f"- **{entry.label}**{since}: {self.subject(entry)}\n"
        name = entry.url if isinstance(entry, Entry) else self.outline.title_of(entry.event)
        touched = " (the cited passage is touched)" if isinstance(entry, Entry) and entry.is_touched else ""
        summary = f"<b>{entry.label}</b>{touched}{since}: {markdown_summary(cut_short(name, 200))}"
        return _fold(summary, [f"- {self.subject(entry)}", *self.details(entry)])

    def in_brief(self, entry: AnyEntry) -> str:
        if isinstance(entry, EventEntry):
            return self.in_full(entry) if entry.findings else f"- {self.subject(entry)}\n"
        fates = (fate_of(statement) for statement, _ in entry.statements[:1])
        said = " ".join(filter(None, [*fates, entry.explanation, *(finding.message for finding in entry.findings)]))
        step = "" if entry.next_step == NOTHING else f" **Next:** {entry.next_step}"
        line = f"- {markdown_link(entry.url)}: {markdown(said or 'It is alive again.')}{step}"
        return "\n".join([line, *(f"  {each}" for each in self.answers(entry))]) + "\n"

    def subject(self, entry: AnyEntry) -> str:
        if isinstance(entry, Entry):
            return markdown_link(entry.url)
        title = cut_short(self.outline.title_of(entry.event), 200)
        return f"{markdown(title)}, {self.place(entry.event.file, entry.event.line)}"

    def details(self, entry: AnyEntry) -> Iterator[str]:
        if isinstance(entry, EventEntry):
            for finding in entry.findings:
                yield f"- {markdown(finding.message)}"
                yield from (f"  - {line}" for line in _compared(finding))
            yield from (f"- {markdown(each.message)}" for each in entry.suggestions if self.reader != "issue")
        else:
            yield from self.evidence(entry)
        if entry.next_step != NOTHING:
            yield f"- **Next:** {entry.next_step}"
        yield from self.answers(entry)

    def evidence(self, entry: Entry) -> Iterator[str]:
        for statement, _ in entry.statements[:MOST_STATEMENTS]:
            yield f"- **{fate_of(statement)}**"
            yield from (f"  - {name}: {markdown(cut_short(text, 700))}" for name, text in parts_of(statement))
        if more := len(entry.statements[MOST_STATEMENTS:]):
            yield f"- … and {counted(more, 'more statement')}"
        yield from (f"- {markdown(text)}" for text in (entry.explanation, entry.first.waiver) if text)
        for finding in entry.findings:
            yield f"- {markdown(f'{finding.message} {entry.records_with(finding)}'.strip())}"
            yield from (f"  - {line}" for line in self.particulars(entry, finding))
        if entry.first.capture:
            yield f"- Archived at {markdown_link(entry.first.capture)}"
        for result in entry.results[:SHOWN_CITATIONS]:
            by = markdown(cut_short(self.outline.cited_by(result), 200)), self.place(result.file, result.line)
            yield f"- Cited by {', '.join(filter(None, by))}"
        if more := len(entry.results[SHOWN_CITATIONS:]):
            yield f"- … and {more:,} more"

    def particulars(self, entry: Entry, finding: Finding) -> Iterator[str]:
        yield from _compared(finding)
        yield from (self.passage(abridged(passage)) for passage in finding.diff)
        if finding.diff_omitted:
            more = f"{counted(finding.diff_omitted, 'more passage')} changed"
            if self.reader == "issue":  # `diff` needs the snapshots, which its reader may not have
                yield f"{more}; the HTML report of the run has them."
            else:
                yield _command(self.outline.commands.plain(more, "diff", entry.url))

    def answers(self, entry: AnyEntry) -> Iterator[str]:
        if self.reader != "issue":
            yield from (f"- {_command(command)}" for command in self.outline.commands_of(entry))
            return
        boxes = self.outline.answers_to(entry)
        yield from map(box_for, boxes[:MOST_BOXES])
        if more := len(boxes[MOST_BOXES:]):
            yield f"- … and {counted(more, 'more answer')}, which the JSON report has"

    def passage(self, passage: Sequence[Words]) -> str:
        marks = _CHAT_MARKS if self.reader == "chat" else _MARKS
        return " ".join(marks[words.change].format(markdown(words.text)) for words in passage)

    def place(self, file: str, line: int) -> str:
        return markdown_link(self.outline.link(file, line), f"{file}:{line}")


def _compared(finding: Finding) -> list[str]:
    return [f"{name}: {markdown(cut_short(value, 700))}" for name, value in compared_values(finding)]


def _fold(summary: str, lines: Sequence[str]) -> str:
    return "\n".join([f"<details><summary>{summary}</summary>", "", *lines, "", "</details>", ""])


def _command(command: Command) -> str:
    return f"{command.purpose}: {markdown_code(command.line)}"
