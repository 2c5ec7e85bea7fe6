"""The line that says whether CI passes and what needs a person, and the lines of numbers that go with it."""

from collections import Counter
from typing import NamedTuple, get_args

from provenance.model.codes import Reason, Verdict
from provenance.model.records import COMMAND_LINE
from provenance.model.report import Reference, Report, Result
from provenance.text.words import counted

_COVERAGES = ("read", "only vouched for", "not seen", "dead", "given only as an example")
READ, VOUCHED, NOT_SEEN, DEAD, EXAMPLE = _COVERAGES
_NOUNS = {"event": ("event", "events"), "entry": ("entry", "entries"), "file": ("file", "files")}


class Phrase(NamedTuple):
    """A part of the headline. One with a number has the tag of just that many things in the report."""

    text: str
    tag: str = ""


def headline_of(report: Report, counts: Counter[str], *, saw_nothing: bool, of_events: bool) -> list[Phrase]:
    """`counts` are those of the things in the report, by tag."""
    if report.inconclusive and not report.problems:
        return [Phrase(f"Inconclusive: {report.inconclusive}. Nothing is called dead.")]

    def phrase(tag: str, one: str, many: str, what: str = "") -> list[Phrase]:
        return [Phrase(f"{counted(counts[tag], one, many)} {what}".strip(), tag)] if counts[tag] else []

    source = "primary source" if of_events else "link"
    faults = phrase("problem", "problem", "problems", "in the records")
    faults += [Phrase("the run was inconclusive")] if report.inconclusive else []
    faults += phrase("failing", f"{source} is", f"{source}s are", "dead")
    faults += phrase("fail_on", "thing has", "things have", "a warning that is set to fail the check")
    waiting = phrase("new", "thing is", "things are", "new")
    if still_open := phrase("open", "is", "are", "still open"):
        waiting = (waiting or [Phrase("nothing is new")]) + still_open
    in_all = [Phrase(" In all, "), *_sentence(waiting)] if waiting else []
    if faults:
        return [Phrase("Failed: "), *_sentence(faults), *in_all]
    unseen = phrase("not_looked_up", "entry was", "entries were", "not looked up")
    if saw_nothing and NOT_SEEN not in map(coverage, report.citations):
        if unseen:
            return [Phrase("Passed, but "), *_sentence(unseen)]
        examples = ", only example addresses" if report.citations else ""
        return [Phrase(f"Passed: there were no citations to check{examples}.")]
    if saw_nothing:
        return [Phrase("Passed, but not one citation could be seen."), *in_all]
    if waiting:
        return [Phrase("Passed: "), *_sentence(waiting)]
    holder = ("event was", "events were") if of_events else ("entry was", "entries were")
    reservation = (
        phrase("waived", "dead link is", "dead links are", "waived")
        or unseen
        or phrase("not_indexed", "entry is", "entries are", "not in the indexes")
        or phrase("unread", "link was", "links were", "not read")
        or phrase("gaps", "link was", "links were", "not fully checked")
        or phrase("undecided", *holder, "not fully checked")
    )
    if reservation:
        return [Phrase("Passed: nothing needs you, though "), *_sentence(reservation)]
    return [Phrase("Passed. All clear: nothing needs you.")]


def coverage(result: Result) -> str:
    """How much of a citation we saw. An address on example.com leads to nothing that we could have missed."""
    if result.verdict is Verdict.ALIVE:
        return VOUCHED if result.reason in (Reason.VOUCHED, Reason.TRANSLATED) else READ
    if result.verdict is Verdict.DEAD:
        return DEAD
    return EXAMPLE if result.reason is Reason.EXAMPLE else NOT_SEEN


def tally_line(report: Report) -> str:
    """The citations, by how much of them we saw."""
    counts = Counter(map(coverage, report.citations))
    parts = ", ".join(f"{counts[name]:,} {name}" for name in _COVERAGES if counts[name])
    kinds = Counter(event.kind for event in report.events if event.file != COMMAND_LINE)
    holders = " and ".join(counted(count, *_NOUNS[kind]) for kind, count in kinds.items())
    total = counted(len(report.citations), "citation" if kinds.keys() - {"file"} else "link")
    return f"{total}{holders and ' in '}{holders}: {parts}." if parts else ""


def references_line(report: Report) -> str:
    """How the scholarly entries stand. Each is counted once, so the numbers add up."""
    counts = Counter(event.reference for event in report.events if event.reference)
    parts = (f"{counts[name]:,} {name.replace('_', ' ')}" for name in get_args(Reference) if name)
    return f"{counted(counts.total(), 'reference')}: {', '.join(parts)}." if counts and not report.inconclusive else ""


def _sentence(phrases: list[Phrase]) -> list[Phrase]:
    joined = [part for phrase in phrases for part in (Phrase(", and "), phrase)][1:]
    return [*joined, Phrase(".")]
