"""Styled lines for a terminal. Without their styles they are the plain-text report."""

from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from provenance.model.codes import NOTHING
from provenance.model.report import Finding, Words
from provenance.pages.diff import abridged
from provenance.report.commands import Command
from provenance.report.entries import MOST_STATEMENTS, AnyEntry, Entry, EventEntry
from provenance.report.escaping import one_line, unbroken
from provenance.report.outline import Outline
from provenance.report.wording import compared_values, fate_of, parts_of
from provenance.text.words import counted

TONES = {"dead": "bold red", "warning": "bold yellow", "unknown": "bold cyan", "info": "bold", "alive": "bold green"}
SHOWN_MINOR = 10
SHOWN_IN_FULL = 30  # of the new entries; the others take a line each
Span = tuple[str, str]  # text and style


def wrapped(spans: Iterable[Span], width: int | None, indent: int = 0) -> Text:
    """Breaks only at spaces, so never inside a URL, and not at all in a pipe or within a `command`."""
    text, used, in_command = Text(" " * indent), indent, False
    for content, style in spans:
        for word in one_line(content).split():
            if used > indent:
                # A line that starts with :: is a command to GitHub's runner.
                fits = not width or in_command or word.startswith("::") or used + 1 + cell_len(word) <= width
                text.append(" " if fits else "\n" + " " * indent)
                used = used + 1 if fits else indent
            elif word.startswith("::"):
                word = f"'{word}"
            text.append(word, style)
            used += cell_len(word)
            in_command ^= word.count("`") % 2 == 1
    return text


def command_line(command: Command, indent: int = 0, style: str = "") -> Text:
    """The command ends its line, which is never wrapped, so that it can be copied whatever it holds."""
    return Text(" " * indent).append(f"{command.purpose}: {unbroken(command.line)}", style)


def passage_spans(passage: Sequence[Words]) -> list[Span]:
    marks = {"same": ("{}", "dim"), "removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}
    return [(marks[words.change][0].format(words.text), marks[words.change][1]) for words in passage]


def finding_lines(finding: Finding, width: int | None, indent: int) -> Iterator[Text]:
    yield wrapped([(finding.message, "")], width, indent)
    for name, value in compared_values(finding):
        yield wrapped([(f"{name}:", "dim"), (value, "")], width, indent + 2)
    for passage in finding.diff:
        yield wrapped(passage_spans(abridged(passage)), width, indent + 2)


def render_terminal(outline: Outline, width: int | None = None) -> Iterator[Text]:
    report = outline.report
    if report.inconclusive and not report.problems:
        yield Text(one_line(outline.headline), TONES["warning"])
        return
    if outline.references:
        yield wrapped([(outline.references, "bold")], width)
        yield Text()
    for problem in report.problems:
        yield wrapped([(f"{problem.file}:{problem.line}:", TONES["dead"]), (problem.message, "")], width)
    for caution in report.cautions:
        yield wrapped([(f"{caution.file}:", TONES["warning"]), (caution.message, "")], width)
    if report.problems or report.cautions:
        yield Text()
    yield from _sections(outline, width)
    for note in outline.notes:
        yield wrapped([(note, "dim")], width)
    if outline.routine:
        yield from map(command_line, outline.commands.to_apply(outline.routine_line, ()))
    yield wrapped([(outline.headline, TONES[outline.tone]), (outline.tally, "")], width)


def _sections(outline: Outline, width: int | None) -> Iterator[Text]:
    for name, entries, in_full in (("New", outline.new, SHOWN_IN_FULL), ("Still open", outline.still_open, 0)):
        if not entries:
            continue
        yield Text(f"{name} ({len(entries):,})", "bold underline")
        is_abridged = False
        for place, entry in enumerate(entries):
            if place < in_full or outline.tags(entry) & {"failing", "fail_on"}:  # a red build has to explain itself
                yield from entry_lines(outline, entry, width)
                yield from (command_line(command, 6) for command in outline.commands_of(entry))
            else:
                is_abridged = True
                yield _first_line(outline, entry, width)
        if is_abridged and outline.commands.knows_ids:
            yield command_line(outline.commands.on_the_report("To open and answer them", "review"), 2, "dim")
        yield Text()
    for name, entries in outline.minor.items():
        yield Text(f"{name} ({len(entries):,})", "bold underline")
        for entry in entries[:SHOWN_MINOR]:
            yield from entry_lines(outline, entry, width, brief=True)
            yield from (command_line(command, 6) for command in outline.commands_of(entry))
        if more := len(entries[SHOWN_MINOR:]):
            yield wrapped([(f"… and {more:,} more in the report.", "dim")], width, 2)
        yield Text()


def entry_lines(outline: Outline, entry: AnyEntry, width: int | None, *, brief: bool = False) -> Iterator[Text]:
    yield _first_line(outline, entry, width)
    if isinstance(entry, EventEntry):
        for finding in entry.findings:
            yield from finding_lines(finding, width, 4)
        yield from (wrapped([(each.message, "")], width, 4) for each in entry.suggestions)
    elif brief:
        fates = (fate_of(statement) for statement, _ in entry.statements[:1])
        said = (*fates, entry.explanation, entry.first.waiver, *(finding.message for finding in entry.findings))
        yield wrapped([(text, "") for text in said], width, 4)
    else:
        yield from _evidence(outline, entry, width)
    if entry.next_step != NOTHING:
        yield wrapped([("Next:", "bold"), (entry.next_step, "")], width, 4)


def _first_line(outline: Outline, entry: AnyEntry, width: int | None) -> Text:
    since = (f"(since {entry.since.date()})" if entry.since and not entry.is_new else "", "dim")
    if isinstance(entry, EventEntry):
        title = outline.title_of(entry.event)
        name = (f"[{entry.event.id}]" if title != entry.event.id else "", "dim")
        place = (f"{entry.event.file}:{entry.event.line}" if entry.event.kind == "entry" else "", "dim")
        label = ("" if entry.tone == "unknown" else f"{entry.label}:", TONES[entry.tone])
        return wrapped([label, (title, ""), name, place, since], width, 2)
    label = ("" if entry.tone == "unknown" else entry.label, TONES[entry.tone])
    return wrapped([label, (entry.url, ""), since], width, 2)


def _evidence(outline: Outline, entry: Entry, width: int | None) -> Iterator[Text]:
    for statement, _ in entry.statements[:MOST_STATEMENTS]:
        yield wrapped([(fate_of(statement), "bold" if statement.is_touched else "")], width, 4)
        yield from (wrapped([(f"{name}:", "dim"), (text, "")], width, 6) for name, text in parts_of(statement))
    if more := len(entry.statements[MOST_STATEMENTS:]):
        yield wrapped([(f"… and {counted(more, 'more statement')}.", "dim")], width, 4)
    yield from (wrapped([(text, "")], width, 4) for text in (entry.explanation, entry.first.waiver) if text)
    for finding in entry.findings:
        yield from finding_lines(finding, width, 4)
        if records := entry.records_with(finding):
            yield wrapped([(records, "dim")], width, 6)
        if finding.diff_omitted:
            more_passages = f"{counted(finding.diff_omitted, 'more passage')} changed"
            yield command_line(outline.commands.plain(more_passages, "diff", entry.url), 6, "dim")
    if entry.first.capture:
        yield wrapped([("Archived at:", "dim"), (entry.first.capture, "")], width, 4)
    for result in entry.results:
        yield wrapped([(f"{result.file}:{result.line}", "dim"), (outline.cited_by(result), "dim")], width, 4)


def render_plain(outline: Outline) -> str:
    return "".join(f"{line.plain}\n" for line in render_terminal(outline))
