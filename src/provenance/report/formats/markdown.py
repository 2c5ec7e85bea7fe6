"""Markdown, short enough for an issue's body."""

import re
from collections.abc import Iterator, Sequence

from provenance.model.report import Words
from provenance.report import advice
from provenance.report.commands import Command, to_apply, to_choose, to_dismiss
from provenance.report.entries import MOST_STATEMENTS, Entry, compared_values
from provenance.report.escaping import markdown, markdown_code, markdown_link
from provenance.report.outline import Outline
from provenance.report.statements import fate_of, parts_of
from provenance.text.words import counted

LIMIT = 60_000  # GitHub refuses a body over 65,536 characters
SHOWN_CITATIONS = 5
# Chat services show HTML tags as they are, and each strikes through in its own way, so they get the terminal's marks.
_CHAT_MARKS = {"<del>": "[-", "</del>": "-]", "<ins>": "{+", "</ins>": "+}"}
_TAG = re.compile("|".join(_CHAT_MARKS))


def render_markdown(outline: Outline, limit: int = LIMIT, *, for_chat: bool = False) -> str:
    """What does not fit is dropped from the end, where the least serious is."""
    head = [f"# {outline.title}\n", f"**{markdown(outline.headline)}** {outline.tally}\n"]
    head += [f"**{markdown_code(each.file)}**: {each.message}\n" for each in outline.report.cautions]
    foot = [f"{_command(outline.routine_command)}\n"] if outline.routine else []
    foot += [f"> {markdown(note[:500])}\n" for note in outline.report.notes[:10]]
    room = limit - sum(len(part) + 1 for part in head + foot) - 200
    body, left_out = [], 0
    for heading, item in _items(outline):
        if for_chat:
            item = _TAG.sub(lambda tag: _CHAT_MARKS[tag[0]], item)
        text = f"## {heading}\n\n{item}" if heading else item
        if left_out or len(text) >= room:
            left_out += 1
        else:
            body.append(text)
            room -= len(text) + 1
    if left_out:
        body.append(f"*… and {counted(left_out, 'more entry', 'more entries')}; the HTML and JSON reports have all.*\n")
    return "\n".join(head + body + foot)


def _items(outline: Outline) -> Iterator[tuple[str, str]]:
    """Each item, with its section's heading if it is the first there."""

    def headed(name: str, count: int, items: Iterator[str]) -> Iterator[tuple[str, str]]:
        return ((f"{name} ({count:,})" if place == 0 else "", item) for place, item in enumerate(items))

    problems = outline.report.problems
    lines = (f"- {_place(outline, p.file, p.line)}: {markdown(p.message)}\n" for p in problems)
    yield from headed("Problems in the records", len(problems), lines)
    for section in (section for section in outline.sections if section.urgent):
        yield from headed(section.name, len(section.entries), (_entry(outline, entry) for entry in section.entries))
    doubts = (
        f"- **{finding.code.label}**: {markdown(outline.event_title(event.id)[:200])}, "
        f"{_place(outline, event.file, event.line)}. {markdown(finding.message)} "
        f"**Next:** {finding.code.advice} "
        f"{_command(to_choose([review])) + ' ' if (review := outline.review_of(event, finding)) else ''}"
        f"{_command(to_dismiss('If it is wrong', finding.id))}\n"
        for event, finding in outline.event_findings
    )
    yield from headed("Events to review", len(outline.event_findings), doubts)
    waiting = (
        f"- **{each.label}** of {markdown(outline.event_title(each.event)[:200])}. "
        f"{markdown(each.message)} {_command(to_apply('To accept it', [each.id]))} "
        f"{_command(to_dismiss('To stop offering it', each.id))}\n"
        for each in outline.for_editors
    )
    yield from headed("Awaiting an editor", len(outline.for_editors), waiting)
    for section in (section for section in outline.sections if not section.urgent):
        yield from headed(section.name, len(section.entries), map(_brief, section.entries))


def _entry(outline: Outline, entry: Entry) -> str:
    since = f", since {entry.problems_since[0].date()}" if entry.problems_since else ""
    lines = [f"- **{entry.label}**{' (new)' if outline.is_new(entry) else since}: {markdown_link(entry.url)}"]
    for statement, _ in entry.statements[:MOST_STATEMENTS]:
        lines.append(f"  - **{fate_of(statement)}**")
        lines += [f"    - {name}: {markdown(text)}" for name, text in parts_of(statement)]
    lines += [f"  - {markdown(text)}" for text in (entry.explanation, entry.first.waiver) if text]
    for finding in entry.findings:
        lines.append(f"  - {markdown(f'{finding.message} {entry.records_with(finding)}'.strip())}")
        lines += [f"    - {name}: {markdown(value)}" for name, value in compared_values(finding)]
        lines += [f"    - {_passage(passage)}" for passage in finding.diff]
        lines += [f"    - {_command(rest)}" for rest in filter(None, [entry.rest_of_diff(finding)])]
    lines += [f"  - Archived at {markdown_link(url)}" for url in filter(None, [entry.first.capture])]
    for result in entry.results[:SHOWN_CITATIONS]:
        by = filter(None, [markdown(outline.cited_by(result)[:200]), _place(outline, result.file, result.line)])
        lines.append(f"  - Cited by {', '.join(by)}")
    if more := len(entry.results[SHOWN_CITATIONS:]):
        lines.append(f"  - … and {more:,} more")
    lines += [
        f"  - **Next:** {entry.next_step}",
        *(f"    - {_command(each)}" for each in (*entry.offers, *entry.dismissals, *entry.decisions)),
    ]
    return "\n".join(lines) + "\n"


def _brief(entry: Entry) -> str:
    fates = (fate_of(statement) for statement, _ in entry.statements[:1])
    said = " ".join(filter(None, [*fates, entry.explanation, *(finding.message for finding in entry.findings)]))
    step = "" if entry.next_step == advice.NOTHING else f" **Next:** {entry.next_step}"
    commands = "".join(f" {_command(each)}" for each in (*entry.offers, *entry.decisions))
    return f"- {markdown_link(entry.url)}: {markdown(said or 'It is alive again.')}{step}{commands}\n"


def _command(command: Command) -> str:
    return f"{command.purpose}: {markdown_code(command.line)}"


def _passage(passage: Sequence[Words]) -> str:
    marks = {"same": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}
    return " ".join(marks[words.change].format(markdown(words.text)) for words in passage)


def _place(outline: Outline, file: str, line: int) -> str:
    return markdown_link(outline.link(file, line), f"{file}:{line}")
