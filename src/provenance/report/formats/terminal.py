"""Styled lines for a terminal. Without their styles they are the plain-text report."""

from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from provenance.model.report import Finding, Words
from provenance.report import advice
from provenance.report.commands import Command
from provenance.report.entries import MOST_STATEMENTS, Entry, compared_values
from provenance.report.escaping import one_line
from provenance.report.outline import Outline
from provenance.report.statements import fate_of, parts_of

TONES = {"dead": "bold red", "warning": "bold yellow", "unknown": "bold cyan", "info": "bold", "alive": "bold green"}
SHOWN_MINOR = 10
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
    return wrapped([(f"{command.purpose}:", style), (command.line, style)], None, indent)


def passage_spans(passage: Sequence[Words]) -> list[Span]:
    marks = {"same": ("{}", "dim"), "removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}
    return [(marks[words.change][0].format(words.text), marks[words.change][1]) for words in passage]


def finding_lines(finding: Finding, width: int | None, indent: int) -> Iterator[Text]:
    yield wrapped([(finding.message, "")], width, indent)
    for name, value in compared_values(finding):
        yield wrapped([(f"{name}:", "dim"), (value, "")], width, indent + 2)
    for passage in finding.diff:
        yield wrapped(passage_spans(passage), width, indent + 2)


def render_terminal(outline: Outline, width: int | None = None) -> Iterator[Text]:
    report = outline.report
    if report.inconclusive and not report.problems:
        yield Text(one_line(outline.headline), TONES["warning"])
        return
    for problem in report.problems:
        yield wrapped([(f"{problem.file}:{problem.line}:", TONES["dead"]), (problem.message, "")], width)
    for caution in report.cautions:
        yield wrapped([(f"{caution.file}:", TONES["warning"]), (caution.message, "")], width)
    if report.problems or report.cautions:
        yield Text()
    for section in outline.sections:
        yield Text(f"{section.name} ({len(section.entries):,})", "bold underline")
        for entry in section.entries if section.urgent else section.entries[:SHOWN_MINOR]:
            yield from entry_lines(outline, entry, width, brief=not section.urgent)
        if not section.urgent and len(section.entries) > SHOWN_MINOR:
            yield wrapped([(f"… and {len(section.entries) - SHOWN_MINOR:,} more in the report.", "dim")], width, 2)
        yield Text()
    if outline.event_findings:
        yield Text(f"Events to review ({len(outline.event_findings):,})", "bold underline")
        for event, finding in outline.event_findings[: 2 * SHOWN_MINOR]:
            yield wrapped([(f"{event.id}:", "bold"), (finding.message, "")], width, 2)
        yield wrapped([("Next:", "bold"), ("`provenance show EVENT_ID`", "")], width, 2)
        yield Text()
    if outline.for_editors:
        yield Text(f"Awaiting an editor ({len(outline.for_editors):,})", "bold underline")
        for each in outline.for_editors[: 2 * SHOWN_MINOR]:
            about = outline.event_title(each.event)
            yield wrapped([(each.id, "bold"), (f"{each.label}:", ""), (about, "")], width, 2)
        yield wrapped([("Next:", "bold"), ("`provenance review` or `provenance apply ID`", "")], width, 2)
        yield Text()
    for note in report.notes:
        yield wrapped([(note, "dim")], width)
    if outline.routine:
        yield command_line(outline.routine_command)
    yield wrapped([(outline.headline, TONES[outline.tone]), (outline.tally, "")], width)


def entry_lines(
    outline: Outline, entry: Entry, width: int | None, *, brief: bool = False, advise: bool = True
) -> Iterator[Text]:
    yield wrapped([("" if entry.tone == "unknown" else entry.label, TONES[entry.tone]), (entry.url, "")], width, 2)
    for statement, _ in entry.statements[: 1 if brief else MOST_STATEMENTS]:
        yield wrapped([(fate_of(statement), "bold" if statement.is_touched else "")], width, 4)
        for name, text in () if brief else parts_of(statement):
            yield wrapped([(f"{name}:", "dim"), (text, "")], width, 6)
    for text in filter(None, (entry.explanation, entry.first.waiver)):
        yield wrapped([(text, "")], width, 4)
    for finding in entry.findings:
        yield from list(finding_lines(finding, width, 4))[: 1 if brief and finding.diff else None]
        if records := entry.records_with(finding):
            yield wrapped([(records, "dim")], width, 6)
        if not brief and (rest := entry.rest_of_diff(finding)):
            yield command_line(rest, 6, "dim")
    if not brief:
        yield from (
            wrapped([("Archived at:", "dim"), (url, "")], width, 4) for url in filter(None, [entry.first.capture])
        )
        since = [(f"(since {entry.problems_since[0].date()})", "dim")] if entry.problems_since else []
        for result in entry.results:
            place = f"{result.file}:{result.line}"
            yield wrapped([(place, "dim"), (outline.cited_by(result), "dim"), *since], width, 4)
    if advise and entry.next_step != advice.NOTHING:
        yield wrapped([("Next:", "bold"), (entry.next_step, "")], width, 4)
        yield from (command_line(each, 6) for each in (*entry.offers, *entry.dismissals, *entry.decisions))


def render_plain(outline: Outline) -> str:
    return "".join(f"{line.plain}\n" for line in render_terminal(outline))
