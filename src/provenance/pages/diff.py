"""What differs between two texts of a page: sentence by sentence, and within a sentence word by word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Literal

from provenance.model.report import Words
from provenance.text.sentences import Sentence, Text
from provenance.text.words import UNSPACED, counted

MAX_WORDS = 600  # that are matched one by one, which is quadratic
LONGEST_RUN = 2000  # words that are kept of one run
# Where a passage is abridged:
CONTEXT = 12  # words on each side of an edit
LONGEST_EDIT = 80  # words
MOST_RUNS = 45
LOOK_AHEAD = 20  # sentences among which a removed one's replacement is sought
ALIKE = 0.35  # the share of their words that two sentences have in common, for one to be an edit of the other
_TOKEN = re.compile(rf"[{UNSPACED}]\s*|[^\s{UNSPACED}]{{1,100}}\s*")
Passage = tuple[Words, ...]


@dataclass(frozen=True, slots=True)
class Change:
    """A sentence or row that was removed, added, or replaced by another."""

    old: str
    new: str
    is_row: bool


def changes(before: Text, after: Text) -> list[Change]:
    """In the page's order, in linear time. A sentence that only moved is no change."""
    removed = _missing_from(before, after)
    added = _missing_from(after, before)
    places = dict.fromkeys([None, *(sentence.checksum for sentence in (*after.watched, *before.watched))])
    return [change for place in places for change in _paired(removed.get(place, []), added.get(place, []))]


def word_diff(change: Change) -> Passage:
    """The whole sentence. In a very long one, all between the first and the last edit counts as one."""
    old, new = _tokens(change.old), _tokens(change.new)
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    removed, added = old[start : len(old) - end], new[start : len(new) - end]
    runs = [_run("same", old[:start])]
    if max(len(removed), len(added)) > MAX_WORDS:
        runs += _run("removed", removed), _run("added", added)
    else:
        for kind, *bounds in SequenceMatcher(None, removed, added, autojunk=False).get_opcodes():
            before, after = removed[bounds[0] : bounds[1]], added[bounds[2] : bounds[3]]
            runs += [_run("same", before)] if kind == "equal" else [_run("removed", before), _run("added", after)]
    return tuple(run for run in (*runs, _run("same", old[len(old) - end :])) if run.text)


def abridged(passage: Passage) -> Passage:
    """For a terminal or an issue. Each cut says how much it leaves out."""
    runs = []
    for place, run in enumerate(passage[:MOST_RUNS]):
        words, head, tail = _tokens(run.text), LONGEST_EDIT // 2, LONGEST_EDIT // 2
        if run.change == "same":
            head, tail = CONTEXT * (place > 0), CONTEXT * (place < len(passage) - 1)
        runs.append(Words(run.change, _shortened(words, head, tail)))
    if edits := sum(run.change != "same" for run in passage[MOST_RUNS:]):
        runs.append(Words("same", f"(… and {counted(edits, 'more edit')})"))
    return tuple(runs) if edits else (*runs, *passage[MOST_RUNS:])


def _missing_from(text: Text, other: Text) -> dict[int | None, list[Sentence]]:
    """The sentences that the other text lacks, grouped by the last sentence before them that it has."""
    groups: dict[int | None, list[Sentence]] = {}
    place = None
    for sentence in text.watched:
        if sentence.checksum in other.everywhere:
            place = sentence.checksum
        else:
            groups.setdefault(place, []).append(sentence)
    return groups


def _paired(removed: Sequence[Sentence], added: Sequence[Sentence]) -> Iterator[Change]:
    words = [set(_tokens(sentence.text)) for sentence in added]
    start = 0
    for sentence in removed:
        own = set(_tokens(sentence.text))
        nearby = range(start, min(start + LOOK_AHEAD, len(added)))
        likeness = {place: len(own & words[place]) / len(own | words[place]) for place in nearby}
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best is None or likeness[best] < ALIKE:
            yield Change(sentence.text, "", sentence.is_row)
            continue
        yield from (Change("", each.text, each.is_row) for each in added[start:best])
        yield Change(sentence.text, added[best].text, sentence.is_row)
        start = best + 1
    yield from (Change("", each.text, each.is_row) for each in added[start:])


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text + " ")


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _run(change: Literal["same", "removed", "added"], words: list[str]) -> Words:
    return Words(change, _shortened(words, LONGEST_RUN // 2, LONGEST_RUN // 2))


def _shortened(words: list[str], head: int, tail: int) -> str:
    if (left_out := len(words) - head - tail) > CONTEXT:
        words = [*words[:head], f"(… {left_out:,} words …) ", *words[len(words) - tail :]]
    return "".join(words).strip()
